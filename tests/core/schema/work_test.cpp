// The work of a check, counted in the budget's own steps, of which 100,000 take a few milliseconds.
#include <catch2/catch_test_macros.hpp>

#include "../support.hpp"
#include "schema/schema.hpp"

using namespace callgate;

namespace {

constexpr std::size_t kFewSteps = 500'000;

/// The code of the first problem with `core` in 28 pairs of brackets, or "".
std::string judged(std::string_view source, std::string_view core, std::size_t steps) {
  json::Problems problems;
  const auto loaded = schema::Schema::load(test::parse(source), {}, problems);
  REQUIRE(loaded != nullptr);
  json::Value value = test::parse(std::string(28, '[') + std::string(core) + std::string(28, ']'));
  json::Budget budget(steps);
  json::Problems repairs;
  loaded->removeUndeclared(value, budget, repairs, problems);
  loaded->judge(value, budget, problems);
  return problems.empty() ? "" : problems[0].code;
}

}  // namespace

TEST_CASE("branches that lead to the same schema do not double the work at each level") {
  for (const std::string keyword : {"anyOf", "allOf"}) {
    const std::string source = "{\"" + keyword + R"(": [
      {"type": "array", "items": {"$ref": "#"}},
      {"type": "array", "items": {"$ref": "#"}, "maxItems": 5}]})";
    CHECK(judged(source, "", kFewSteps).empty());
    CHECK(judged(source, "1", kFewSteps) == (keyword == "anyOf" ? "anyOf" : "type"));
  }
}

TEST_CASE("where no answer can be remembered, the size of the value bounds the work") {
  constexpr std::string_view kDynamic = R"({"$dynamicAnchor": "n", "anyOf": [
    {"type": "array", "items": {"$dynamicRef": "#n"}},
    {"type": "array", "items": {"$dynamicRef": "#n"}, "maxItems": 5}]})";
  // With no such bound, this budget would last for hours.
  CHECK(judged(kDynamic, "1", std::size_t{1} << 40U) == "too_large");
}
