#include <catch2/matchers/catch_matchers_string.hpp>

#include "support.hpp"

using namespace callgate;
using namespace callgate::test;
using Catch::Matchers::ContainsSubstring;
using gate::Decision;

namespace {

/// By the `sku` that is looked up. Any other is absent, and "down" fails.
constexpr std::string_view kRecords = R"({
  "A": {"owner": "u1", "price": 19.99, "phone": "0611111111", "next": "B", "open": true},
  "B": {"owner": "u2", "price": 300, "open": false},
  "loop": {"next": "loop"}})";

/// "order", with `keys`, beside the read "find".
gate::Gate shop(std::string_view keys) {
  return loaded(manifestOf(toolWith(keys) + "," + toolWith(R"("name": "find", "effect": "read",
      "audiences": [], "rules": [{"require": "false", "message": "Never applied."}])")));
}

constexpr std::string_view kItem = R"json("item": "lookup('find', {'sku': args.sku})")json";

gate::Gate shopWithItem(std::string_view keys, std::string_view lets = "") {
  return shop(json::concat({R"("let": {)", kItem, lets, "}, ", keys}));
}

/// A check to its end, with a host that answers each need.
struct Run {
  Run(const gate::Gate& gate, std::string_view arguments, std::string_view given = "{}",
      std::string_view history = "[]") {
    json::Value context = parse(given);
    for (std::int64_t round = 1;; ++round) {
      verdict = gate.check("order", arguments, contextOf(json::write(context)));
      text.clear();
      gate::appendVerdict(text, verdict, false);
      written = parse(text);
      const auto needs = json::members(json::member(written, "needs"));
      if (needs.empty()) {
        break;
      }
      REQUIRE(places(verdict.problems) == "lookup_failed ");
      asked += asked.empty() ? "" : " | ";
      json::Value answers = json::member(context, "answers");
      for (const auto& [key, need] : needs) {
        json::set(answers, key, answerTo(need, history));
      }
      json::set(context, "answers", std::move(answers));
      json::set(context, "rounds", json::integer(round));
    }
  }

  json::Value answerTo(const json::Value& need, std::string_view history) {
    const std::string_view sku = json::textOf(json::member(json::member(need, "arguments"), "sku"));
    const bool isHistory = json::find(need, "history") != nullptr;
    asked += isHistory ? "history" : sku;
    json::Value answer = json::array();
    if (sku != "down") {
      json::push(answer, isHistory ? parse(history) : json::member(parse(kRecords), sku));
    }
    return answer;
  }

  std::string found(std::string_view key) const { return json::write(json::member(written, key)); }

  std::string lines() const {
    return json::write(json::member(json::member(verdict.findings, "preview"), "lines"));
  }

  std::string said() const {
    std::string all;
    for (const json::Problem& problem : verdict.problems) {
      all += problem.code == "rule" ? problem.message : problem.code;
    }
    return all;
  }

  gate::Verdict verdict;
  std::string text;
  json::Value written;
  /// What was asked for, round by round.
  std::string asked;
};

constexpr std::string_view kOwnItem = R"json("rules": [
  {"require": "item != null && item.owner == user.id", "message": "Not yours."},
  {"require": "item.open", "message": "It costs {price}, and is closed."},
  {"require": "!has(args.count)", "message": "No count."}],
  "preview": [{"label": "Price", "value": "price", "currency": "EUR"}])json";
constexpr std::string_view kPrice = R"(, "price": "item.price")";
constexpr std::string_view kUser = R"({"user": {"id": "u1"}})";

}  // namespace

TEST_CASE("a rule decides on a record, which is fetched once and reaches only the values") {
  const auto gate = shopWithItem(kOwnItem, kPrice);
  const Run own(gate, R"({"sku": "A"})", kUser);
  CHECK(own.verdict.decision() == Decision::kConfirm);
  CHECK(own.asked == "A");
  CHECK(own.lines() == R"([{"label":"Price","value":19.99,"currency":"EUR"}])");
  CHECK(own.found("lookups") == R"([{"tool":"find","arguments":{"sku":"A"},"found":true}])");
  CHECK_THAT(own.found("values"), ContainsSubstring(R"("open":true},"price":19.99})"));
  CHECK(Run(gate, R"({"sku": "B"})", R"({"user": {"id": "u2"}})").said() ==
        "It costs 300, and is closed.");
}

TEST_CASE("another's record cannot be told from none, though rules without records still run") {
  const auto gate = shopWithItem(kOwnItem, kPrice);
  for (const char* arguments : {R"({"sku": "B", "count": 1})", R"({"sku": "Z", "count": 1})"}) {
    const Run run(gate, arguments, kUser);
    CHECK(run.said() == "Not yours.No count.");
    CHECK(run.verdict.problems[1].rule == 2);
    CHECK(run.text.find("300") == std::string::npos);
  }
}

TEST_CASE("a look-up that fails denies with its own code, even where an error could be overruled") {
  const auto gate = shopWithItem(R"("rules": [{"require": "item == null", "message": "m"}])");
  CHECK(Run(gate, R"({"sku": "down"})").said() == "lookup_failed");
  CHECK(Run(shopWithItem(R"("confirm": "none")"), R"({"sku": "down"})").said() == "lookup_failed");
}

TEST_CASE("a call that is refused anyway causes no look-up") {
  const auto gate = shopWithItem(R"json("rules": [{"require": "args.sku != 'no'", "message": "No."},
    {"require": "lookup('find', {'count': args.count - 1}) == null", "message": "Taken."}])json");
  for (const Run& run :
       {Run(gate, R"({"sku": 1})"), Run(gate, R"({"sku": "no", "count": 2})"),
        Run(gate, R"({"sku": "A", "count": 1})"),
        Run(gate, R"({"sku": "A", "count": 2})", R"({"usage": {"day": 10000}})")}) {
    CHECK(run.verdict.decision() == Decision::kDeny);
    CHECK(run.found("lookups") == "null");
  }
  const Run inPage(gate, R"({"sku": "A", "count": 2})", R"({"defer": true})");
  CHECK(inPage.verdict.decision() == Decision::kConfirm);
  CHECK(inPage.verdict.findings.is_null());
}

TEST_CASE("a round asks for all that does not depend on another record") {
  const auto gate = shop(R"json("preview": [
    {"label": "l", "value": "args.tags.map(tag, lookup('find', {'sku': tag}).price)"},
    {"label": "l", "value": "lookup('find', {'sku': lookup('find', {'sku': 'loop'}).next + '2'})"},
    {"label": "l", "value": "size(history.order)"}])json");
  CHECK(Run(gate, R"({"tags": ["A", "B", "A"]})").asked == "ABloophistory | loop2");
}

TEST_CASE("records and rounds are capped") {
  const auto many = shop(R"json("rules": [{"message": "m",
    "require": "args.tags.all(n, lookup('find', {'count': n}) == null)"}])json");
  json::Value tags;
  for (std::size_t count = 1; count <= json::kMaxRecords; ++count) {
    json::push(tags, json::number(json::count(count)));
  }
  CHECK(Run(many, json::write(json::object({{"tags", tags}}))).said().empty());
  json::push(tags, json::integer(9999));
  const Run tooMany(many, json::write(json::object({{"tags", tags}})));
  CHECK(tooMany.said() == "too_large");
  CHECK(tooMany.found("lookups") == "null");

  std::string rules = R"("rules": [{"require": "true", "message": "m"})";
  for (std::int64_t round = 0; round <= json::kMaxRounds; ++round) {
    CHECK(Run(shop(rules + "]"), "{}").said().empty());
    rules += json::concat({R"(, {"message": "m", "require": "lookup('find', {'count': )",
                           json::digits(round + 1), R"(}) == null"})"});
  }
  CHECK(Run(shop(rules + "]"), "{}").said() == "too_large");
}

TEST_CASE("history holds recent calls that may have run, and denies past its cap") {
  const auto gate =
      shop(R"json("let": {"n": "args.count", "sum": "history.order.map(c, c.values.n).sum()"},
    "rules": [{"require": "history.order.all(c, c.at < now) && sum + n <= 10", "message": "{sum} so far."}])json");
  const std::string_view now = R"({"now": 2592001000})";
  const std::string_view calls = R"([{"at": 999, "values": {"n": 50}},
    {"at": 1000, "values": {"n": 4}, "status": "done"}, {"at": 2000, "values": {"n": 3}, "status": "unknown"},
    {"at": 3000, "values": {"n": 50}, "status": "failed"}])";
  CHECK(Run(gate, R"({"count": 3})", now, calls).said().empty());
  CHECK(Run(gate, R"({"count": 4})", now, calls).said() == "7 so far.");
  CHECK(Run(gate, R"({"count": 1})", now, R"([{"values": {"n": 0}}])").said() == "lookup_failed");

  json::Value full;
  while (json::items(full).size() < json::kMaxHistory) {
    json::push(full, parse(R"({"at": 2000, "values": {"n": 0}})"));
  }
  CHECK(Run(gate, R"({"count": 1})", now, json::write(full)).said().empty());
  json::push(full, parse(R"({"at": 2000, "values": {"n": 0}})"));
  CHECK(Run(gate, R"({"count": 1})", now, json::write(full)).said() == "limit");
}

TEST_CASE("a message takes scalar values, in each of its languages") {
  const auto gate =
      shopWithItem(R"("rules": [{"require": "false",
    "message": {"fr": "{price:EUR} {{price}}", "en": "{price} {big:USD} {absent} {1, 2} }{"}}])",
                   R"(, "price": "item.price", "big": "-1234.5", "absent": "item.?nothing")");
  const Run run(gate, R"({"sku": "A"})");
  CHECK(run.said() == "19.99 -$1,234.50 … {1, 2} }{");
  CHECK_THAT(run.verdict.problems[0].messages,
             ContainsSubstring("{\"fr\":\"19,99\u00A0€ {19.99}\",\"en\":"));
}

TEST_CASE("a false rule can send a call to staff, after the visitor, unless another denies") {
  const std::string rules = R"("rules": [
    {"require": "args.count < 5", "message": "Many.", "otherwise": "staff"},
    {"require": "args.count < 9", "message": "Too many."}])";
  const auto gate = shop(rules);
  const std::string_view confirmed = R"({"stage": "confirmed"})";
  CHECK(Run(gate, R"({"count": 5})").verdict.confirmBy() == gate::Confirm::kVisitor);
  CHECK_THAT(Run(gate, R"({"count": 5})", confirmed).text,
             ContainsSubstring(R"("confirmBy":"staff")") &&
                 ContainsSubstring(R"("escalation":[{"code":"rule","path":"","message":"Many.")"));
  CHECK(Run(gate, R"({"count": 4})", confirmed).verdict.confirmBy() == gate::Confirm::kVisitor);
  CHECK(Run(gate, R"({"count": 9})").said() == "Too many.");
  CHECK(Run(gate, "{}").said() == "Too many.");

  const auto unasked = shop(rules + R"(, "confirm": "none")");
  CHECK(Run(unasked, R"({"count": 4})").verdict.decision() == Decision::kAllow);
  CHECK(Run(unasked, R"({"count": 5})").verdict.decision() == Decision::kConfirm);
  CHECK(Run(unasked, R"({"count": 5})").verdict.confirmBy() == gate::Confirm::kStaff);
}

TEST_CASE("a guest sees nothing of a record until they have typed what proves it theirs") {
  const auto gate = shopWithItem(R"("askVisitor": ["phone"], "rules": [
    {"require": "item.phone == args.phone", "message": "Not {typed}."},
    {"require": "!item.open", "message": "Open."}],
    "choices": {"/count": "[item.price]"},
    "preview": [{"label": "Item", "value": "args.sku"}, {"label": "Price", "value": "item.price"}])",
                                 R"(, "typed": "'+' + args.phone")");
  const Run proposed(gate, R"({"sku": "A"})");
  CHECK(proposed.asked.empty());
  CHECK(proposed.lines() == R"([{"label":"Item","value":"A"}])");
  CHECK(proposed.found("choices") == "null");

  const std::string_view wrong = R"({"sku": "A", "phone": "0622222222"})";
  CHECK(Run(gate, wrong, R"({"stage": "confirmed"})").said() == "Not [hidden].");
  CHECK(Run(gate, wrong, R"({"stage": "confirmed", "reveal": true})").said() == "Not +0622222222.");
  CHECK(Run(gate, R"({"sku": "A", "phone": "0611111111"})", R"({"stage": "confirmed"})").said() ==
        "Open.");
}

TEST_CASE("what a visitor typed is kept out of a list of choices, and of text made from history") {
  const auto gate = shop(R"json("askVisitor": ["phone"], "choices": {"/sku": "[args.phone]"},
    "let": {"last": "history.order[0].args.phone", "was": "history.order[0].args.count"},
    "rules": [{"require": "!has(args.count)", "message": "{last} {was}"}])json");
  const std::string_view history = R"([{"at": 0, "args": {"phone": "0633333333", "count": 2}}])";
  CHECK(Run(gate, R"({"count": 1})", "{}", history).said() == "[hidden] 2");
  const Run run(gate, R"({"sku": "A", "phone": "0622222222"})", R"({"stage": "confirmed"})",
                history);
  CHECK(run.said() == "enum");
  CHECK(json::write(json::toValue(run.verdict.problems)).find("0622") == std::string::npos);
}

TEST_CASE("a value outside the choices is refused with the list") {
  const auto gate = shop(R"json("choices": {
    "/sku": "[{'value': 'A', 'label': 'Tent', 'cost': 7}, 'B']", "/tags": "[1, 2]",
    "/phone": "[timestamp('2030-01-01T09:00:00Z')]"})json");
  const Run fine(gate, R"({"sku": "A", "tags": [2.0], "phone": "2030-01-01T10:00:00+01:00"})");
  CHECK(fine.said().empty());
  CHECK(fine.found("choices") ==
        R"({"/sku":[{"value":"A","label":"Tent"},{"value":"B"}],"/tags":[{"value":1},{"value":2}],)"
        R"("/phone":[{"value":"2030-01-01T09:00:00Z"}]})");
  CHECK(Run(gate, "{}").said().empty());
  CHECK(places(Run(gate, R"({"tags": [1, 3]})").verdict.problems) == "enum /tags/1");
  const json::Problem problem = Run(gate, R"({"sku": "C"})").verdict.problems.at(0);
  CHECK(problem.message == R"(This value is not on offer. Expected one of: "A" (Tent), "B".)");
  CHECK(problem.expected == R"(["A","B"])");

  for (const char* list : {"[item]", "[[1]]", "[{'value': 1, 'label': item}]"}) {
    CAPTURE(list);
    const Run run(shopWithItem(json::concat({R"("choices": {"/count": ")", list, "\"}"})),
                  R"({"sku": "A"})");
    CHECK(places(run.verdict.problems) == "rule_error /count");
    CHECK(run.text.find("u1") == std::string::npos);
  }
}

TEST_CASE("a preview shows only what a card can, and no fraction of a currency's smallest unit") {
  const auto shown = [](std::string_view line) {
    const Run run(shop(json::concat({R"("preview": [{"label": "l", )", line, "}]"})), "{}");
    return run.verdict.problems.empty() ? run.lines() : "denied";
  };
  CHECK(shown(R"("value": null)") == "[]");
  CHECK(shown(R"("value": "[now]")") ==
        R"([{"label":"l","value":["1970-01-01T00:00:00Z"],"type":"timestamp"}])");
  CHECK(shown(R"json("value": "round(10.0 / 3, 3)", "currency": "'kwd'")json") ==
        R"([{"label":"l","value":3.333,"currency":"KWD"}])");
  for (const char* line :
       {R"("value": "10.0 / 3", "currency": "EUR")", R"("value": "[1, 0.001]", "currency": "EUR")",
        R"("value": 1.5, "currency": "JPY")", R"json("value": "dyn('1 ')", "currency": "EUR")json",
        R"("value": 1, "currency": "'euro'")", R"json("value": "dyn({'a': 1})")json",
        R"("value": "[[1]]")", R"("value": "args.count")", R"json("value": "dyn(true)")json"}) {
    CAPTURE(line);
    CHECK(shown(line) == "denied");
  }
}

TEST_CASE("a preview and its values keep the time of the proposal, while rules see the present") {
  const auto gate = shop(R"json("let": {"due": "now + duration('1h')"},
    "rules": [{"require": "int(due) < 3700", "message": "Late."}],
    "preview": [{"label": "Due", "value": "due"}, {"label": "Count", "value": "args.count"}])json");
  const Run proposed(gate, R"({"count": 1})", R"({"now": 1000})");
  const std::string_view later = R"({"now": 9000, "proposedAt": 1000})";
  CHECK(Run(gate, R"({"count": 1.0, "sku": "A"})", later).found("preview") ==
        proposed.found("preview"));
  CHECK(Run(gate, R"({"count": 1})", later).found("values") == proposed.found("values"));
  CHECK(Run(gate, R"({"count": 2})", later).found("preview").substr(0, 40) !=
        proposed.found("preview").substr(0, 40));
  CHECK(Run(gate, R"({"count": 1})", R"({"now": 200000, "proposedAt": 1000})").said() == "Late.");
}

TEST_CASE("no edit changes, adds or removes a readOnly value") {
  const auto gate = shop(R"("inputSchema": {"$defs": {"id": {"readOnly": true}}, "properties": {
    "id": {"$ref": "#/$defs/id"}, "note": {},
    "lines": {"items": {"properties": {"sku": {"readOnly": true}, "count": {}}}}}})");
  const auto edit = [&](std::string_view arguments) {
    return places(Run(gate, arguments, R"({"proposed": {"id": 7, "lines": [{"sku": "A"}]}})")
                      .verdict.problems);
  };
  CHECK(edit(R"({"note": "n", "lines": [{"count": 2, "sku": "A"}], "id": 7.0})").empty());
  CHECK(edit(R"({"id": 8, "lines": [{"sku": "B"}]})") == "readOnly /id, readOnly /lines/0/sku");
  CHECK(edit(R"({"lines": [{"sku": "A"}, {"sku": "B"}]})") ==
        "readOnly /id, readOnly /lines/1/sku");
  CHECK(edit(R"({"id": 7, "lines": {"0": {"sku": "A"}}})") == "readOnly /lines/0/sku");
}

TEST_CASE("a request that names a value is refused without it") {
  const auto gate = shopWithItem(R"("result": {"model": []},
    "run": {"http": {"method": "POST", "url": "https://a.test/", "body": {"due": "{price}"}}})",
                                 kPrice);
  CHECK(Run(gate, R"({"sku": "A"})").said().empty());
  const Run absent(gate, R"({"sku": "Z"})");
  CHECK_THAT(absent.said(), ContainsSubstring(R"("price" is needed)"));
  CHECK(absent.found("values") == "null");
}

TEST_CASE("a context that cannot be read refuses every call") {
  CHECK(places(gateWith("").check("order", "{}", contextOf("{")).problems) == "check_failed ");
}
