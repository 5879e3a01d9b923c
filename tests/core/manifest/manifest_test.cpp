#include "manifest/describe.hpp"
#include "support.hpp"

using namespace callgate;
using namespace callgate::test;

namespace {

/// The problems of a manifest with one tool, by their place within that tool.
std::string toolProblems(std::string_view keys) {
  json::Problems problems = loadProblems(manifestOf(toolWith(keys)));
  for (json::Problem& problem : problems) {
    problem.path.erase(0, std::string_view("/tools/0").size());
  }
  return places(problems);
}

std::string httpProblems(std::string_view http) {
  return toolProblems(
      json::concat({R"("result": {"model": [""]}, "run": {"http": {)", http, "}}"}));
}

std::string resolvedKey(const manifest::Manifest& loaded, std::string_view key) {
  return json::write(json::member(loaded.tools[0].resolved, key));
}

}  // namespace

TEST_CASE("one attempt lists every problem with its place") {
  const auto problems = loadProblems(R"({"version": 2, "limts": {}, "tools": [
    {"name": "cart.add", "description": 1, "inputSchema": {"type": "object"}, "efect": "read"},
    {"name": "b"}, 3]})");
  CHECK(places(problems) ==
        "unknown_key /limts, invalid /version, unknown_key /tools/0/efect, invalid /tools/0/name, "
        "invalid /tools/0/description, required /tools/1/description, "
        "required /tools/1/inputSchema, invalid /tools/2");
  CHECK(problems[0].message == R"(Unknown key "limts". Did you mean "limits"?)");
}

TEST_CASE("a manifest is an object with tools, however an editor saved it") {
  CHECK(places(loadProblems("\xEF\xBB\xBF\r\n{\"tools\":\r\n[]}\r\n")).empty());
  CHECK(places(loadProblems("[]")) == "invalid ");
  CHECK(places(loadProblems("{}")) == "required /tools");
  CHECK(places(loadProblems(R"({"tools": [], "tools": []})")) == "malformed_json /tools");
  CHECK(loadProblems(std::string_view("\xFF\xFE{\0}\0", 6))[0].message.find("UTF-16") !=
        std::string::npos);
}

TEST_CASE("names are safe for every provider and given once") {
  for (const std::string& name : {std::string(), std::string("1a"), std::string("-a"),
                                  std::string("é"), std::string(65, 'a')}) {
    CHECK(toolProblems(R"("name": ")" + name + '"') == "invalid /name");
  }
  CHECK(toolProblems(R"("name": "_get-Stock2")").empty());
  CHECK(places(loadProblems(manifestOf(R"({"builtin": "contact"}, {"builtin": "contact"})"))) ==
        "duplicate /tools/1/name");
}

TEST_CASE("defaults follow from the effect and the name") {
  CHECK(resolvedKey(manifestWith(""), "confirm") == R"("visitor")");
  CHECK(resolvedKey(manifestWith(R"("effect": "read")"), "confirm") == R"("none")");
  CHECK(resolvedKey(manifestWith(R"("name": "book_aRepair")"), "title") == R"("Book a repair")");
  CHECK(resolvedKey(manifestWith(R"("limit": {"perDay": 5})"), "limit") ==
        R"({"perSession":1000,"perMinute":600,"perDay":5})");
}

TEST_CASE("a value of the wrong kind or range is refused") {
  CHECK(toolProblems(R"("effect": "delete")") == "invalid /effect");
  CHECK(toolProblems(R"("audiences": "staff")") == "invalid /audiences");
  CHECK(toolProblems(R"("coerce": "yes")") == "invalid /coerce");
  CHECK(toolProblems(R"("title": {"fr": 1})") == "invalid /title/fr");
  CHECK(toolProblems(R"("limit": {"perHour": 1, "perDay": 0})") ==
        "unknown_key /limit/perHour, invalid /limit/perDay");
  CHECK(toolProblems(R"("timeoutMs": 2147483648)") == "invalid /timeoutMs");
  CHECK(toolProblems(R"("result": {"model": ["sku"]})") == "invalid /result/model/0");
  CHECK(toolProblems(R"("run": {})") == "invalid /run");
  CHECK(places(loadProblems(R"({"tools": [], "limits": {"depth": 257}})")) ==
        "invalid /limits/depth");
}

TEST_CASE("what cannot be enforced is refused") {
  CHECK(toolProblems(R"("effect": "destructive")") == "conflict /audiences");
  CHECK(toolProblems(R"("effect": "destructive", "audiences": ["staff", "public"])") ==
        "conflict /audiences");
  CHECK(toolProblems(R"("run": "page", "confirm": "staff", "backgroundAfterMs": 1)") ==
        "conflict /confirm, conflict /backgroundAfterMs");
  CHECK(toolProblems(
            R"("run": "page", "rules": [{"require": "true", "message": "m", "private": true}])") ==
        "conflict /rules/0/private");
  CHECK(toolProblems(R"("askVisitor": ["phone"], "confirm": "none")") == "conflict /askVisitor");
  CHECK(toolProblems(R"("askVisitor": ["phon"])") == "invalid /askVisitor/0");
  CHECK(toolProblems(R"("personal": ["/tags/*/name", "/phoen", "/sku/a"])") ==
        "invalid /personal/1, invalid /personal/2");
  CHECK(toolProblems(R"("inputSchema": {"type": "array"})") == "invalid /inputSchema");
  CHECK(toolProblems(R"("builtin": "contact", "run": "page")") == "conflict /run");
}

TEST_CASE("problems in a schema or a rule have their place in the manifest") {
  CHECK(toolProblems(R"("inputSchema": {"minLength": "x"})") == "schema /inputSchema/minLength");
  CHECK(toolProblems(R"("rules": [{"require": "args.cuont > 1", "message": "m"}, {}])") ==
        "rule /rules/0/require, required /rules/1/require, required /rules/1/message");
}

TEST_CASE("a URL lies within a listed origin, which no placeholder can change") {
  CHECK(httpProblems(R"("url": "HTTPS://A.test:443/{sku}?u={user.id}")").empty());
  CHECK(httpProblems(R"("url": "https://a.test.b.test/")") == "conflict /run/http/url");
  CHECK(httpProblems(R"("url": "http://a.test/")") == "conflict /run/http/url");
  for (const char* url :
       {"https://{sku}.a.test/", "https://a.test{sku}", "https://a.test@b.test/",
        "https://a.test:{count}/", "ftp://a.test/", "/stock", "https://a.test/#x",
        "https://a.test/%{sku}", "https://a.test/{sku", "https://a.test/{skew}"}) {
    CHECK(httpProblems(json::concat({R"("url": ")", url, "\""})) == "invalid /run/http/url");
  }
  CHECK(places(loadProblems(R"({"tools": [], "egress": {"origins": ["https://*.a.test",
    "https://a.test/v1", "https://a.test/", "http://[::1]:8080"]}})")) ==
        "invalid /egress/origins/0, invalid /egress/origins/1");
}

TEST_CASE("an http tool lists its result, names its secrets and leaves framing alone") {
  CHECK(toolProblems(R"("run": {"http": {"url": "https://a.test"}})") == "required /result");
  CHECK(httpProblems(R"("url": "https://a.test", "body": {"a": ["{nope}"]})") ==
        "invalid /run/http/body/a/0, conflict /run/http/body");
  CHECK(httpProblems(R"("url": "https://a.test",
    "headers": {"Host": "b", "authorization": "Bearer k", "a": "1", "A": "2", "b": "x\r\ny"})") ==
        "invalid /run/http/headers/Host, invalid /run/http/headers/authorization, "
        "duplicate /run/http/headers/A, invalid /run/http/headers/b");
  const auto problems = loadProblems(manifestOf(
      toolWith(R"("run": {"webhook": {"url": "https://a.test", "secret": "whsec_abcd"}})")));
  REQUIRE(places(problems) == "invalid /tools/0/run/webhook/secret");
  CHECK(problems[0].message.find("abcd") == std::string::npos);
}

TEST_CASE("the owner's keys override a built-in's") {
  const auto overridden = manifestWith(R"("builtin": "contact")");
  CHECK(resolvedKey(overridden, "name") == R"("order")");
  CHECK(resolvedKey(overridden, "personal") == R"(["/phone"])");
}

TEST_CASE("warnings point at what is probably a mistake") {
  CHECK(
      places(manifest::warnings(
          manifestWith(R"("inputSchema": {"requried": []}, "backgroundAfterMs": 10000)"))) ==
      "unknown_keyword /tools/0/inputSchema/requried, never_background /tools/0/backgroundAfterMs");
}

TEST_CASE("a misspelt keyword is warned of in the schemas of results and users too") {
  manifest::Manifest loaded;
  const std::string tool = toolWith(R"("outputSchema": {"propertis": {}, "format": "int64"})");
  REQUIRE(loadInto(loaded, R"({"userSchema": {"requried": []}, "tools": [)" + tool + "]}").empty());
  CHECK(places(manifest::warnings(loaded)) ==
        "unknown_keyword /userSchema/requried, unknown_keyword /tools/0/outputSchema/propertis");
}

TEST_CASE("a pointer that ends in a slash after a list names nothing") {
  CHECK(places(loadProblems(manifestOf(toolWith(R"("personal": ["/tags/"])")))) ==
        "invalid /tools/0/personal/0");
}

TEST_CASE("a response's expression has a record only through the tool's own let") {
  const auto problemsWith = [](const std::string& failedIf) {
    return places(loadProblems(manifestOf(
        toolWith(R"("let": {"earlier": "size(history.order) + 0"}, "result": {"model": [""]},
                    "run": {"http": {"url": "https://a.test", "failedIf": ")" +
                 failedIf + "\"}}"))));
  };
  CHECK(problemsWith("earlier > 0").empty());
  for (const char* both : {"earlier < size(history.order)", "earlier < calls.order"}) {
    CHECK(problemsWith(both) == "conflict /tools/0/run/http/failedIf");
  }
}

TEST_CASE("a page tool's rule cannot name a tool that its caller does not see") {
  const std::string tools =
      toolWith(R"("run": "page", "rules": [{"require": "calls.refund == 0", "message": "m"}])") +
      "," + toolWith(R"("name": "refund", "audiences": ["staff"])");
  CHECK(places(loadProblems(manifestOf(tools))) == "conflict /tools/0/rules/0/require");
}

TEST_CASE("the list of a manifest's problems is capped") {
  std::string text = R"({"tools": [1, 2])";
  for (std::size_t key = 0; key < 2 * json::kMaxManifestProblems; ++key) {
    text += json::concat({", \"", json::count(key), "\": 0"});
  }
  CHECK(loadProblems(text + "}").size() == json::kMaxManifestProblems);
}
