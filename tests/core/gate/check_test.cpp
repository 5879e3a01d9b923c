#include "gate/watch.hpp"
#include "support.hpp"

using namespace callgate;
using namespace callgate::test;
using gate::Decision;

namespace {

std::string problemsOf(const gate::Gate& gate, std::string_view arguments,
                       std::string_view context = "{}") {
  return places(gate.check("order", arguments, contextOf(context)).problems);
}

std::string written(const gate::Verdict& verdict) {
  std::string text;
  gate::appendVerdict(text, verdict);
  return text;
}

/// The shortest beginning of `arguments` that a watch refuses, or "never".
std::string refusedAt(const gate::Gate& gate, std::string_view arguments) {
  gate::Watch watch(gate, "order", {});
  std::vector<schema::Progress> progress;
  for (std::size_t length = 0; length <= arguments.size(); ++length) {
    watch.advance(arguments.substr(0, length), progress);
    if (!watch.refusal().empty()) {
      return std::string(arguments.substr(0, length));
    }
  }
  return "never";
}

}  // namespace

TEST_CASE("a verdict says whether, where and on whose word a call runs") {
  CHECK(written(gateWith(R"("effect": "read", "run": "page")").check("order", "{ }")) ==
        R"({"decision":"allow","run":"page","effect":"read","tool":"order","arguments":"{ }",)"
        R"("problems":[],"repairs":[]})");
  CHECK(written(gateWith(R"("confirm": "staff")").check("order", "{}"))
            .starts_with(R"({"decision":"confirm","run":"server","effect":"write",)"
                         R"("confirmBy":"staff")"));
  CHECK(problemsOf(gateWith(""), R"({"count": 0})") == "minimum /count");
}

TEST_CASE("a tool outside the audience cannot be told from one that does not exist") {
  const std::string open = toolWith("");
  const std::string hidden =
      toolWith(R"("name": "refund", "audiences": ["staff"], "effect": "read", "run": "page")");
  const auto with = loaded(manifestOf(open + "," + hidden));
  const auto without = loaded(manifestOf(open));
  for (const char* name : {"refund", "refnud", "functions.refund", "ordre"}) {
    CHECK(written(with.check(name, "")) == written(without.check(name, "")));
  }
  CHECK(with.check("ordre", "{}").problems[0].message ==
        R"(There is no tool named "ordre". Did you mean "order"?)");
  CHECK(with.check("refund", "{}", {.audience = "staff"}).decision() == Decision::kAllow);
}

TEST_CASE("a name is repaired only by removing a known affix") {
  const auto gate = gateWith("");
  for (const char* name :
       {"functions.order", "default_api.order", "order<|channel|>x", " order\n"}) {
    const auto verdict = gate.check(name, "{}");
    CHECK(verdict.name == "order");
    CHECK(places(verdict.repairs) == "tool_name ");
  }
  for (const char* name : {"Order", "shop.order", "functions.functions.order", ""}) {
    CHECK(places(gate.check(name, "{}").problems) == "unknown_tool ");
  }
}

TEST_CASE("arguments are an object, whatever the schema allows") {
  const auto gate = gateWith(R"("inputSchema": true)");
  for (const char* text : {"[]", "null", "3", R"("x")", R"("")", R"("[]")", R"("\"{}\"")"}) {
    CHECK(problemsOf(gate, text) == "type ");
  }
}

TEST_CASE("empty and twice-encoded arguments are repaired, and cut-off ones never") {
  const auto gate = gateWith("");
  const auto empty = gate.check("order", " ");
  CHECK(empty.arguments == "{}");
  CHECK(places(empty.repairs) == "empty_arguments ");

  const auto twice = gate.check("order", R"("{\"count\": 2}")");
  CHECK(twice.arguments == R"({"count": 2})");
  CHECK(places(twice.repairs) == "double_encoded ");

  CHECK(problemsOf(gate, R"("{\"count\": 0}")") == "minimum /count");
  CHECK(problemsOf(gate, R"({"sku": "A)") == "truncated /sku");
  CHECK(problemsOf(gate, R"("{\"count\": 2")") == "truncated ");
  CHECK(problemsOf(gate, R"({"count": 1, "\u0063ount": 5})") == "malformed_json /count");
}

TEST_CASE("coercion and strict nulls are repaired before rules run, and only when asked for") {
  const auto gate =
      gateWith(R"("coerce": true, "rules": [{"require": "args.count == 3", "message": "m"}])");
  const auto verdict =
      gate.check("order", R"({"count": "3", "sku": "4", "phone": null})", {.strict = true});
  CHECK(verdict.decision() == Decision::kConfirm);
  CHECK(verdict.arguments == R"({"count":3,"sku":"4"})");
  CHECK(verdict.repairs.size() == 2);
  CHECK(problemsOf(gateWith(""), R"({"count": "3", "phone": null})") == "type /count, type /phone");
}

TEST_CASE("a rule sees the context, and denies when it cannot be evaluated") {
  const auto gate = gateWith(R"json("rules": [
    {"require": "args.count <= user.most && audience == 'member'", "message": "Too many."},
    {"require": "calls.order < 2 && now > timestamp('2020-01-01T00:00:00Z')", "message": "m"}])json");
  const std::string member = R"({"audience": "member", "now": 1700000000000, )";
  CHECK(problemsOf(gate, R"({"count": 2})", member + R"("user": {"most": 2.0}})").empty());
  CHECK(problemsOf(gate, R"({"count": 3})", member + R"("user": {"most": 2}})") == "rule ");
  CHECK(problemsOf(gate, R"({"count": 1})", member + R"("calls": {"order": 2}})") ==
        "rule , rule ");
  CHECK(problemsOf(gate, R"({"count": "x"})") == "type /count");
}

TEST_CASE("why a rule could not be evaluated is told only on request") {
  const auto gate = gateWith(R"("rules": [{"require": "args.count < 5", "message": "Fewer."}])");
  CHECK(gate.check("order", "{}").problems[0].message == "Fewer.");
  CHECK(gate.check("order", R"({"count": 5})", {.explain = true}).problems[0].message == "Fewer.");
  const std::string explained = gate.check("order", "{}", {.explain = true}).problems[0].message;
  CHECK(explained.starts_with("Fewer. [Rule error: "));
  CHECK(explained.find("no such field") != std::string::npos);
}

TEST_CASE("a page leaves to its server only the rules that need the server's context") {
  const std::string rules = R"("rules": [{"require": "user.id > 0", "message": "Sign in."},
                                         {"require": "args.count < 5", "message": "Fewer."}])";
  CHECK(problemsOf(gateWith(rules), R"({"count": 1})", R"({"defer": true})").empty());
  CHECK(problemsOf(gateWith(rules), R"({"count": 5})", R"({"defer": true})") == "rule ");
  CHECK(problemsOf(gateWith(rules + R"(, "run": "page")"), R"({"count": 1})",
                   R"({"defer": true})") == "rule ");
}

TEST_CASE("what the visitor types is refused from the model and checked once confirmed") {
  const auto gate = gateWith(R"json("askVisitor": ["phone"],
    "inputSchema": {"properties": {"phone": {"minLength": 6}}, "required": ["phone"]},
    "rules": [{"require": "args.phone.startsWith('06')", "message": "A mobile number."}])json");
  const std::string confirmed = R"({"stage": "confirmed"})";
  CHECK(problemsOf(gate, "{}").empty());
  CHECK(problemsOf(gate, R"({"phone": "061234"})") == "additionalProperties /phone");
  CHECK(problemsOf(gate, "{}", confirmed).starts_with("required"));
  CHECK(problemsOf(gate, R"({"phone": "011234"})", confirmed) == "rule ");
  CHECK(problemsOf(gate, R"({"phone": "061234"})", confirmed).empty());

  const auto tooShort = gate.check("order", R"({"phone": "0697"})", contextOf(confirmed));
  REQUIRE(places(tooShort.problems) == "minLength /phone");
  CHECK(tooShort.problems[0].message.find("0697") == std::string::npos);
}

TEST_CASE("a call is refused once its tool's limit is reached") {
  const auto gate = gateWith(R"("limit": {"perSession": 2, "perMinute": 3, "perDay": 4})");
  CHECK(problemsOf(gate, "{}", R"({"usage": {"session": 1, "minute": 2, "day": 3}})").empty());
  for (const char* usage : {R"("session": 2)", R"("minute": 3)", R"("day": 4)"}) {
    CHECK(problemsOf(gate, "{}", json::concat({R"({"usage": {)", usage, "}}"})) == "limit ");
  }
}

TEST_CASE("the manifest's limits bound a check") {
  const auto gate = loaded(
      json::concat({R"({"limits": {"argumentBytes": 40, "depth": 2, "problems": 1}, "tools": [)",
                    toolWith(""), "]}"}));
  CHECK(problemsOf(gate, std::string(41, ' ')) == "too_large ");
  CHECK(problemsOf(gate, R"({"tags": [[]]})") == "too_large /tags/0");
  CHECK(problemsOf(gate, R"({"sku": 1, "count": 0})") == "type /sku");
}

TEST_CASE("a streamed call is refused at its first problem, and never when a repair can save it") {
  CHECK(places(gate::Watch(gateWith(""), "ordre", {}).refusal()) == "unknown_tool ");
  CHECK(refusedAt(gateWith(""), R"({"count":0,"sku":"A"})") == R"({"count":0,)");
  CHECK(refusedAt(gateWith(R"("askVisitor": ["phone"])"), R"({"phone":"061234"})") ==
        R"({"phone":")");
  CHECK(refusedAt(gateWith(""), R"( "{\"count\":1}")") == "never");
  CHECK(refusedAt(gateWith(R"("coerce": true)"), R"({"count":"3"})") == "never");
}
