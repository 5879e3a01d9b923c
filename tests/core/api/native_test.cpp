// The public header, as a native program uses it.
#include <callgate.hpp>
#include <catch2/catch_test_macros.hpp>
#include <stdexcept>

using namespace callgate;

namespace {

constexpr std::string_view kManifest = R"json({"tools": [
  {"name": "get_order", "description": "Reads.", "effect": "read", "run": "page",
   "inputSchema": {"properties": {"id": {"type": "string"}}}},
  {"name": "get_item", "description": "Reads.", "effect": "read", "audiences": ["public"],
   "inputSchema": {"properties": {"id": {"type": "string"}}}},
  {"name": "refund", "description": "Refunds.", "limit": {"perDay": 2},
   "inputSchema": {"properties": {"id": {"type": "string"}}},
   "let": {"price": "lookup('get_item', {'id': lookup('get_item', {'id': args.id}).part}).price"},
   "rules": [{"require": "now.getHours('Europe/Paris') == 1", "message": "Closed."},
             {"require": "size(history.refund) == 0", "message": "Once."},
             {"require": "price < 20", "message": "Not {price}."}]}]})json";

Gate shop() {
  std::vector<Problem> problems;
  const auto gate = Gate::load(kManifest, problems);
  if (!gate) {
    throw std::invalid_argument(problems[0].message);
  }
  return *gate;
}

/// At midnight UTC, with every source.
Context withItem(const Answer& item) {
  return {.now = {},
          .lookup =
              [item](std::string_view /*tool*/, std::string_view arguments) {
                return arguments == R"({"id":"A"})" ? Answer(R"({"part": "B"})") : item;
              },
          .history = [](std::string_view /*tool*/) { return "[]"; },
          .zoneOffset = [](std::string_view /*zone*/,
                           std::chrono::sys_seconds /*time*/) { return std::chrono::hours(1); }};
}

std::string refusal(const Context& context) {
  const Verdict verdict = shop().check("refund", R"({"id": "A"})", context);
  REQUIRE(verdict.decision == Decision::kDeny);
  const Problem& problem = verdict.problems.at(0);
  return problem.code == "rule" ? problem.message : problem.code;
}

}  // namespace

TEST_CASE("a native verdict says where a call runs, who confirms it and whether a limit is met") {
  Context context = withItem(R"({"price": 19.99})");
  const Verdict verdict = shop().check("refund", R"({"id": "A"})", context);
  CHECK(verdict.decision == Decision::kConfirm);
  CHECK(verdict.confirmBy == "visitor");
  CHECK(verdict.run == "server");
  CHECK(verdict.json.find(R"("values":{"price":19.99})") != std::string::npos);

  const Verdict read = shop().check("get_order", "{}");
  CHECK(read.run == "page");
  CHECK(read.effect == "read");

  context.usage.day = 2;
  CHECK(refusal(context) == "limit");
}

TEST_CASE("a native check reads records, history and zones, and denies without them") {
  CHECK(refusal(withItem(R"({"price": 20.01})")) == "Not 20.01.");
  CHECK(refusal(withItem(std::nullopt)) == "lookup_failed");
  CHECK(refusal(withItem(R"({"price": 1}], "x": [1)")) == "lookup_failed");
  CHECK(refusal({}) == "lookup_failed");

  Context context = withItem(R"({"price": 1})");
  context.history = [](std::string_view /*tool*/) { return R"([{"at": 0}])"; };
  CHECK(refusal(context) == "Once.");
  context.now += std::chrono::hours(1);
  CHECK(refusal(context) == "Closed.");
}
