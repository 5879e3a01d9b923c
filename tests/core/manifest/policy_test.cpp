#include <catch2/matchers/catch_matchers_string.hpp>

#include "manifest/describe.hpp"
#include "support.hpp"

using namespace callgate;
using namespace callgate::test;
using Catch::Matchers::ContainsSubstring;

namespace {

constexpr std::string_view kOrder = R"("inputSchema": {
  "type": "object",
  "properties": {
    "amount": {"type": "number"},
    "note": {"type": "string"},
    "extra": {"type": "object"},
    "closed": {"type": "object", "additionalProperties": false},
    "prices": {"type": "object", "properties": {"base": {}}, "additionalProperties": true},
    "lines": {"type": "array", "items": {"$ref": "#/$defs/line"}},
    "delivery": {"anyOf": [
      {"type": "object", "properties": {"shop": {}}},
      {"type": "object", "properties": {"address": {}}},
      {"type": "null"}]}
  },
  "$defs": {"line": {"type": "object", "properties": {"quantity": {}, "price": {}}}}
})";

/// The tool "order" with `keys`, two reads, and a write.
std::string shop(std::string_view keys, std::string_view lets = "") {
  return json::concat({R"({"egress": {"origins": ["https://a.test"]}, "let": {)", lets,
                       R"(}, "tools": [)", toolWith(json::concat({kOrder, ",", keys})), ",",
                       toolWith(R"("name": "find", "effect": "read", "audiences": [])"), ",",
                       toolWith(R"("name": "cart", "effect": "read", "run": "page",
                                   "audiences": ["staff"])"),
                       ",", toolWith(R"("name": "book-repair", "let": {"fee": 5})"), "]}"});
}

std::string problemsOf(std::string_view keys, std::string_view lets = "") {
  return places(loadProblems(shop(keys, lets)));
}

std::string ruleOf(std::string_view source) {
  return json::concat(
      {R"("rules": [)", json::write(json::object({{"require", source}, {"message", "m"}})), "]"});
}

/// Why the rule does not load, or "".
std::string loadError(std::string_view source) {
  const json::Problems problems =
      loadProblems(shop(ruleOf(source) + R"(, "let": {"lines": "args.lines"})"));
  return problems.empty() ? "" : problems[0].message;
}

std::string publicText(std::string_view text) {
  manifest::Manifest loaded;
  REQUIRE(places(loadInto(loaded, text)).empty());
  std::string shown = json::write(manifest::publicManifest(loaded, "public"));
  CHECK(places(loadProblems(shown)).empty());
  return shown;
}

}  // namespace

TEST_CASE("fields are checked at any depth, through references, unions, macros and let") {
  CHECK(loadError("args.amont < 5") ==
        R"(At column 6: the schema has no field "amont" here. Did you mean "amount"?)");
  CHECK_THAT(loadError("args.lines.length > 0"), ContainsSubstring("Did you mean size()?"));
  for (const char* source :
       {"has(args.amont)", "args['amont'] > 0", "args.lines[0].prize > 0", "args.closed.a",
        "args.lines.all(line, line.prize > 0)", "args.delivery.adress == ''", "args.note.a",
        "args.lines.filter(a, true).exists(b, b.prize > 0)", "lines.all(line, line.prize > 0)",
        "lookup('find', {'skew': 1}) != null", "history.order.all(c, c.when > now)",
        "history.order.all(c, c.args.amont > 0)", "history['book-repair'][0].values.fees > 0"}) {
    CAPTURE(source);
    CHECK_THAT(loadError(source), ContainsSubstring(" no field "));
  }
  for (const char* source :
       {"args.extra.any.thing", "args.prices.other > 0",
        "args.delivery.shop == args.delivery.address",
        "args.lines.map(line, line.price * line.quantity).sum() > 0", "user.any.thing",
        "[{'a': true}].all(args, args.a)", "calls['book-repair'] == calls.`book-repair`",
        "lookup('find', {'sku': args.note}).any.thing", "[1].all(history, history > 0)",
        "history['book-repair'].all(c, c.at < now && c.values.fee > c.args.count && c.result.a)"}) {
    CAPTURE(source);
    CHECK(loadError(source).empty());
  }
}

TEST_CASE("a look-up names a read that runs in the same place, and history names a server's tool") {
  const std::pair<const char*, const char*> cases[] = {
      {"lookup('fnd', {})", R"(At column 8: there is no tool "fnd". Did you mean "find"?)"},
      {"lookup(args.note, {})", "this is written lookup('tool', {'name': value})."},
      {"lookup('find', 'A')", "a tool's arguments are a map"},
      {"lookup('book-repair', {})", "can be looked up"},
      {"lookup('cart', {})", "one runs in the page"},
      {"size(history) > 0", "this is written history.tool_name."},
      {"has(history.order)", "this is written history.tool_name."},
      {"history.ordre == []", R"(there is no tool "ordre")"},
      {"history.cart == []", "it runs in the page"},
      {"calls.cart > 0", "it runs in the page"},
      {"['cart'].all(name, calls[name] > 0)", "it runs in the page"},
      {"line == []", R"(Did you mean "lines"?)"},
  };
  for (const auto& [source, message] : cases) {
    CAPTURE(source);
    CHECK_THAT(loadError(source), ContainsSubstring(message));
  }
  CHECK(loadError("calls.find > 0 && args.note != 'cart'").empty());
}

TEST_CASE("a page tool reads nothing that only the server has, even through let or a message") {
  const std::string page = R"("run": "page", )";
  const std::string_view account = R"json("account": "lookup('find', {})")json";
  CHECK(problemsOf(page + ruleOf("true"), account).empty());
  CHECK(problemsOf(page + ruleOf("account != null"), account) ==
        "conflict /tools/0/rules/0/require");
  CHECK(problemsOf(page + R"("rules": [{"require": "true", "message": "{account}"}])", account) ==
        "conflict /tools/0/rules/0/message");
  CHECK(problemsOf(page + R"("let": {"a": "history['book-repair']", "b": "a"})") ==
        "conflict /tools/0/let/a");
  CHECK(problemsOf(page +
                   R"("rules": [{"require": "true", "message": "m", "otherwise": "staff"}])") ==
        "conflict /tools/0/rules/0/otherwise");
}

TEST_CASE("let values come in any order, without a cycle or a name that is taken") {
  CHECK(problemsOf(R"("let": {"a": "b + c", "b": "c + top", "c": 1})", R"("top": "2")").empty());
  CHECK(problemsOf(R"("let": {"a": "b", "b": "a"})") == "rule /tools/0/let/b");
  CHECK(problemsOf(R"("let": {"a": "a"})") == "rule /tools/0/let/a");
  CHECK(problemsOf(R"("let": {"user": "1", "top": "1", "a-b": "1", "c": []})", R"("top": "1")") ==
        "duplicate /tools/0/let/user, duplicate /tools/0/let/top, invalid /tools/0/let/a-b, "
        "invalid /tools/0/let/c");
  CHECK(problemsOf(R"("let": {"own": "1"})", R"("a": "args.note", "b": "own")") ==
        "conflict /let/a, rule /let/b");

  std::string chain = R"("let": {"v0": "1")";
  for (std::size_t link = 1; link < json::kMaxLets; ++link) {
    chain += json::concat({", \"v", json::count(link), "\": \"-(-v", json::count(link - 1), ")\""});
  }
  CHECK_THAT(loadProblems(shop(chain + "}")).at(0).message, ContainsSubstring("too large"));
}

TEST_CASE("choices, previews, messages and templates are checked, each at its place") {
  CHECK(problemsOf(R"("choices": {"note": "[]", "/nope": "[]", "/note": "[", "/lines/*": "[]"})") ==
        "invalid /tools/0/choices/note, invalid /tools/0/choices/~1nope, "
        "rule /tools/0/choices/~1note");
  CHECK(problemsOf(R"("preview": [{"value": "1"}, {"label": "l", "value": "1", "currency": "euro"},
                                  {"label": {"fr": 1}, "value": "nope"}])") ==
        "required /tools/0/preview/0/label, rule /tools/0/preview/1/currency, "
        "invalid /tools/0/preview/2/label/fr, rule /tools/0/preview/2/value");
  CHECK(problemsOf(R"("rules": [{"require": "true", "message": {}, "otherwise": "staf"}])") ==
        "invalid /tools/0/rules/0/message, invalid /tools/0/rules/0/otherwise");
  CHECK(problemsOf(R"("let": {"note": "1", "due": "2"}, "result": {"model": []},
                      "run": {"http": {"url": "https://a.test/{due}", "query": {"n": "{note}"}}})") ==
        "conflict /tools/0/run/http/query/n");
  CHECK(
      places(loadProblems(manifestOf(toolWith(
          R"("askVisitor": ["a"], "inputSchema": {"properties": {"a": {"readOnly": true}}})")))) ==
      "conflict /tools/0/askVisitor/0");
}

TEST_CASE("a page gets no expression that reads a server's records, and only the values it needs") {
  const std::string shown = publicText(shop(
      R"json("let": {"most": "base * 2", "stock": "lookup('find', {}).left", "margin": "777"},
      "rules": [{"require": "args.amount < most", "message": "At most {most}."},
                {"require": "args.amount < 5151", "message": "Only {stock}."},
                {"require": "size(history.order) < 66", "message": "m"},
                {"require": "account.isOpen", "message": "m"},
                {"require": "margin > 0", "message": "m", "private": true}],
      "choices": {"/note": "['secret']"}, "preview": [{"label": "Cost", "value": "margin"}])json",
      R"json("base": "10", "account": "lookup('find', {})")json"));
  for (const char* secret : {"lookup", "history", "find", "stock", "account", "5151", "66", "777",
                             "secret", "Cost", "cart", "fee"}) {
    CAPTURE(secret);
    CHECK(shown.find(secret) == std::string::npos);
  }
  CHECK_THAT(shown, ContainsSubstring(R"("let":{"most":"base * 2"})"));
  CHECK_THAT(shown, ContainsSubstring(R"("let":{"base":"10"})"));
}

TEST_CASE("a page gets the tools that its own tools look up, for no caller") {
  manifest::Manifest page;
  loadInto(page, publicText(shop(R"("run": "page", )" + ruleOf("basket != null"),
                                 R"json("basket": "lookup('cart', {})")json")));
  REQUIRE(page.find("cart") != nullptr);
  CHECK_FALSE((page.find("cart")->isOpenTo("public") || page.find("cart")->isOpenTo("staff")));
  CHECK(page.find("order")->policy.rules.size() == 1);
}

TEST_CASE("a tool that uses none of this resolves as it always has") {
  CHECK(json::write(manifestWith(ruleOf("true")).tools[0].resolved) ==
        R"({"name":"order","description":"Order.","effect":"write","confirm":"visitor",)"
        R"("title":"Order","limit":{"perSession":1000,"perMinute":600,"perDay":10000},)"
        R"("coerce":false,"personal":[],"askVisitor":[],"run":"handler",)"
        R"("result":{"model":[""],"page":[],"maxBytes":16384},"timeoutMs":10000,)"
        R"("rules":[{"require":"true","message":"m","private":false}]})");
}
