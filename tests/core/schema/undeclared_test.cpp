#include <catch2/catch_test_macros.hpp>

#include "../support.hpp"
#include "json/writer.hpp"
#include "schema/schema.hpp"

using namespace callgate;

namespace {

/// What is left of `text`, and then the messages of any problems.
std::string cleaned(std::string_view source, std::string_view text,
                    const schema::JudgeOptions& options = {}) {
  json::Problems problems;
  const auto loaded = schema::Schema::load(test::parse(source), {}, problems);
  REQUIRE(loaded != nullptr);
  json::Value value = test::parse(text);
  json::Budget budget(json::Limits().work);
  json::Problems repairs;
  loaded->removeUndeclared(value, budget, repairs, problems, options);

  std::string left = json::write(value);
  CHECK(repairs.empty() == (left == text));
  CHECK_FALSE((loaded->accepts(text, {}) && (left != text || !problems.empty())));
  for (const json::Problem& problem : problems) {
    left += " " + problem.message;
  }
  return left;
}

bool keeps(std::string_view source, std::string_view text) {
  return cleaned(source, text) == text;
}

}  // namespace

TEST_CASE("undeclared properties go at any depth, and through references") {
  constexpr std::string_view kSource = R"({
    "properties": {"lines": {"items": {"$ref": "#/$defs/line"}}, "meta": {"type": "object"}},
    "$defs": {"line": {"allOf": [{"properties": {"sku": {}}}, {"properties": {"count": {}}}]}}})";
  CHECK(cleaned(kSource, R"({"lines":[{"sku":1,"price":0,"count":2}],"admin":1,"meta":{"a":1}})") ==
        R"({"lines":[{"sku":1,"count":2}],"meta":{"a":1}})");
  CHECK(cleaned(R"({"properties": {}})", R"({"price":0})") == "{}");
  CHECK(cleaned(R"({"additionalProperties": {"properties": {"a": {}}}})",
                R"({"x":{"a":1,"b":2}})") == R"({"x":{"a":1}})");
  CHECK(cleaned(R"({"$dynamicAnchor": "n", "properties": {"next": {"$dynamicRef": "#n"}}})",
                R"({"next":{"next":{},"price":0}})") == R"({"next":{"next":{}}})");
}

TEST_CASE("a property is declared only by the branches that the value fits") {
  constexpr std::string_view kUnion = R"({"oneOf": [
    {"properties": {"kind": {"const": "gift"}, "note": {}}},
    {"properties": {"kind": {"const": "sale"}, "price": {"minimum": 1}}}]})";
  CHECK(cleaned(kUnion, R"({"kind":"gift","note":"","price":0})") ==
        R"({"kind":"gift","note":""})");
  CHECK(cleaned(kUnion, R"({"kind":"sale","price":0,"admin":1})") ==
        R"({"kind":"sale","price":0})");

  constexpr std::string_view kCondition = R"({"properties": {"kind": {}},
    "if": {"properties": {"kind": {"const": "sale"}}}, "then": {"properties": {"price": {}}}})";
  CHECK(keeps(kCondition, R"({"kind":"sale","price":0})"));
  CHECK(cleaned(kCondition, R"({"kind":"gift","price":0})") == R"({"kind":"gift"})");
  const std::string deferred[] = {"kind"};
  CHECK(cleaned(kCondition, R"({"price":0})", {.deferred = deferred}) == R"({"price":0})");
}

TEST_CASE("what a schema says of other properties stands") {
  constexpr std::string_view kText = R"({"a":1,"other":2})";
  CHECK(keeps(R"({"properties": {"a": {}}, "additionalProperties": true})", kText));
  CHECK(keeps(R"({"properties": {"a": {}}, "additionalProperties": false})", kText));
  CHECK(keeps(R"({"allOf": [{"properties": {"a": {}}}], "unevaluatedProperties": true})", kText));
  CHECK(keeps(R"({"properties": {"a": {}}, "required": ["other"]})", kText));
  CHECK(keeps(R"({"properties": {"a": {}}, "not": {"required": ["other"]}})", kText));
  CHECK(keeps(R"({"anyOf": [{"properties": {"a": {}}}, {"type": "object"}]})", kText));
  CHECK(keeps(R"({"if": {"properties": {"a": {}}}, "then": true})", kText));
  CHECK(keeps(R"({"properties": {"free": {"properties": {}}}})", R"({"free":{"a":1}})"));
  CHECK(cleaned(R"({"properties": {"a": {}}, "patternProperties": {"^x-": {}}})",
                R"({"x-b":1,"other":2})") == R"({"x-b":1})");
}

TEST_CASE("an absent property that is misspelt is refused, and not removed") {
  constexpr std::string_view kSource = R"({"properties": {"to": {"properties": {"email": {}}}}})";
  CHECK(
      cleaned(kSource, R"({"to":{"emial":"a"}})") ==
      R"({"to":{"emial":"a"}} The property "emial" is not allowed at /to. Did you mean "email"?)");
  CHECK(cleaned(kSource, R"({"to":{"email":"a","emial":"a"}})") == R"({"to":{"email":"a"}})");
}
