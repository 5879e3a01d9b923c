#include "wire/subset.hpp"

#include <catch2/catch_test_macros.hpp>

#include "../support.hpp"
#include "json/writer.hpp"

using namespace callgate;

namespace {

wire::SchemaCopy copyOf(std::string_view source, const wire::Subset& subset) {
  wire::Cost spent;
  json::Problems problems;
  const auto loaded = schema::Schema::load(test::parse(source), {}, problems);
  REQUIRE(loaded);
  return wire::copySchema(*loaded, {}, subset, spent);
}

}  // namespace

TEST_CASE("anchors, identifiers and pointers all become definitions") {
  const auto copy = copyOf(R"({"properties": {
      "a": {"$ref": "#top"}, "b": {"$ref": "Node"}, "c": {"$ref": "#/$defs/x%20y"}},
    "$defs": {"x y": {"$anchor": "top", "type": "null"},
              "n": {"$id": "Node", "items": {"$ref": "#"}}}})",
                           wire::kAnthropicLoose);
  CHECK(json::equal(copy.schema, test::parse(R"({"type": "object", "properties": {
      "a": {"$ref": "#/$defs/schema"}, "b": {"$ref": "#/$defs/schema1"},
      "c": {"$ref": "#/$defs/schema"}},
    "$defs": {"schema": {"type": "null"}, "schema1": {"items": {"$ref": "#/$defs/schema1"}}}})")));
}

TEST_CASE("the model is offered null only where the gate takes it") {
  const auto offered = [](const std::string& top, const std::string& property) {
    const auto copy = copyOf(
        "{" + top + R"("$defs": {"b": {"type": "string"}}, "properties": {"a": )" + property + "}}",
        wire::kAnthropicLoose);
    return json::write(json::member(json::member(copy.schema, "properties"), "a"));
  };
  const std::string nullable = R"({"type": "string", "nullable": true})";
  CHECK(offered("", nullable) == R"({"type":["string","null"]})");
  CHECK(offered(R"("$schema": "2020-12",)", nullable) == R"({"type":"string"})");
  CHECK(offered("", R"({"enum": ["x"], "nullable": true})") == R"({"enum":["x"]})");
  CHECK(offered("", R"({"$ref": "#/$defs/b", "nullable": true})") == R"({"$ref":"#/$defs/b"})");
}

TEST_CASE("references that double at each step are given up on") {
  std::string source = R"({"$ref": "#/$defs/0", "$defs": {"60": {})";
  for (int step = 0; step < 60; ++step) {
    const std::string next = R"({"$ref": "#/$defs/)" + std::to_string(step + 1) + "\"}";
    source.append(",\"").append(std::to_string(step)).append(R"(": {"allOf": [)");
    source.append(next).append(",").append(next).append("]}");
  }
  source += "}}";
  CHECK(json::write(copyOf(source, wire::kOpenAiLoose).schema) ==
        R"({"type":"object","properties":{}})");
  CHECK_FALSE(copyOf(source, wire::kOpenAiStrict).obstacles.empty());
}
