#include "gate/http_request.hpp"

#include "support.hpp"

using namespace callgate;
using namespace callgate::test;

namespace {

gate::Gate httpGate(std::string_view http, std::string_view keys = "") {
  return gateWith(json::concat({R"("inputSchema": {"properties": {"a": {}, "b": {}}},)", keys,
                                R"("result": {"model": [""]}, "run": {"http": {)", http, "}}"}));
}

/// One part of the filled request, or else its problems.
std::string filled(std::string_view part, std::string_view http, std::string_view arguments,
                   std::string_view user = "null") {
  json::Problems problems;
  const json::Value request = gate::fillRequest(httpGate(http).manifest().tools[0],
                                                parse(arguments), parse(user), {}, problems);
  const json::Value& value = json::member(request, part);
  if (!problems.empty()) {
    return places(problems);
  }
  return value.is_string() ? std::string(json::textOf(value)) : json::write(value);
}

}  // namespace

TEST_CASE("a value never leaves its path segment") {
  const std::string http = R"("url": "https://a.test/x/{a}/y")";
  CHECK(filled("url", http, R"({"a": "../é ?#%2e\\"})") ==
        "https://a.test/x/..%2F%C3%A9%20%3F%23%252e%5C/y");
  CHECK(filled("url", http, R"({"a": 3.0})") == "https://a.test/x/3/y");
  CHECK(filled("url", http, R"({"a": 18446744073709551617})") ==
        "https://a.test/x/18446744073709551617/y");
  for (const char* arguments : {R"({"a": ""})", R"({"a": "."})", R"({"a": ".."})"}) {
    CHECK(filled("url", http, arguments) == "pattern /a");
  }
  CHECK(filled("url", http, "{}") == "required /a");
}

TEST_CASE("parts of a segment cannot add up to a dot segment") {
  CHECK(filled("url", R"("url": "https://a.test/{a}{b}")", R"({"a": ".", "b": "."})") ==
        "pattern /a, pattern /b");
  CHECK(filled("url", R"("url": "https://a.test/%2E{a}?q")", R"({"a": "."})") == "pattern /a");
  CHECK(filled("url", R"("url": "https://a.test/v{a}?q={b}")", R"({"a": ".", "b": ""})") ==
        "https://a.test/v.?q=");
}

TEST_CASE("arguments that no placeholder names go to the query or the body") {
  const std::string arguments = R"({"a": "1", "b": ["x&y", 2], "c=": null, "d=": true})";
  CHECK(filled("url", R"("url": "https://a.test/{a}?v=2")", arguments) ==
        "https://a.test/1?v=2&b=x%26y&b=2&d%3D=true");
  CHECK(filled("body", R"("method": "PUT", "url": "https://a.test/{a}")", arguments) ==
        R"({"b":["x&y",2],"c=":null,"d=":true})");
  CHECK(filled("url", R"("url": "https://a.test", "query": {"q": "{a}", "r": "{b}"})",
               R"({"a": "1", "c": 2})") == "https://a.test?q=1");
}

TEST_CASE("an argument cannot repeat a parameter that the site sets") {
  for (const std::string name : {"owner", "OWNER", "owner[]"}) {
    CHECK(filled("url", R"("url": "https://a.test/?owner={user.id}")", "{\"" + name + "\": 2}",
                 R"({"id": 1})") == "additionalProperties /" + name);
  }
}

TEST_CASE("a body keeps types, and takes a value's braces for text") {
  CHECK(filled("body",
               R"("method": "POST", "url": "https://a.test",
                  "body": {"n": "{a}", "gone": "{b}", "t": ["{{{a}}} {user.org.name}", 1]})",
               R"({"a": 1.50})",
               R"({"org": {"name": "\"{a}"}})") == R"({"n":1.50,"t":["{1.50} \"{a}",1]})");
}

TEST_CASE("a header's value stays on its line, and a secret stays a name") {
  CHECK(filled("headers",
               R"("url": "https://a.test",
                  "headers": {"X-A": "{a}", "x-b": "{b}", "K": {"secret": "KEY"}})",
               R"({"a": "é\r\nx: 1%"})") ==
        R"({"x-a":"%C3%A9%0D%0Ax: 1%25","k":{"secret":"KEY"}})");
}

TEST_CASE("a check denies what could not be sent") {
  const auto gate = httpGate(R"("url": "https://a.test/{a}", "query": {"u": "{user.id}"})");
  for (const char* user : {"null", "{}", R"({"id": ""})", R"({"id": null})", R"({"id": []})"}) {
    const auto context = contextOf(json::concat({R"({"user": )", user, "}"}));
    CHECK(places(gate.check("order", R"({"a": 1})", context).problems) == "rule ");
  }
  const auto known = contextOf(R"({"user": {"id": 0}})");
  CHECK(places(gate.check("order", R"({"a": 1})", known).problems).empty());
  CHECK(places(gate.check("order", R"({"a": ".."})", known).problems) == "pattern /a");
  CHECK(
      places(gate.check("order", R"({"a": ")" + std::string(20000, 'x') + "\"}", known).problems) ==
      "too_large ");

  const auto asking = httpGate(R"("url": "https://a.test/{a}")", R"("askVisitor": ["a"],)");
  CHECK(places(asking.check("order", "{}").problems).empty());
}
