#include "api/api.hpp"

#include <catch2/catch_test_macros.hpp>

#include "api/texts.hpp"
#include "json/writer.hpp"

using namespace callgate;

namespace {

constexpr std::string_view kManifest = R"({"tools": [{
  "name": "book", "description": "Books.", "coerce": true, "limit": {"perDay": 2},
  "inputSchema": {"type": "object", "properties": {"guests": {"type": "integer"}}}}]})";

std::string at(const std::string& reply, std::string_view key) {
  return json::write(json::member(api::valueOf(reply), key));
}

}  // namespace

TEST_CASE("a gate answers its limits, or the problems of its manifest") {
  CHECK(at(api::Gate(kManifest).loaded(), "depth") != "null");
  CHECK(api::Gate(R"({"tools": [{}]})").loaded().starts_with(R"([{"code":)"));
}

TEST_CASE("a verdict carries its arguments only when a repair changed them") {
  const api::Gate gate(kManifest);
  const std::string plain = gate.check("book", R"({"guests":2})", "{}");
  CHECK(at(plain, "confirmBy") == R"("visitor")");
  CHECK(at(plain, "arguments") == "null");
  CHECK(at(gate.check("book", R"({"guests":"2"})", "{}"), "arguments") == R"("{\"guests\":2}")");
  CHECK(at(gate.check("book", "{}", R"({"usage":{"day":2}})"), "decision") == R"("deny")");
}

TEST_CASE("the short way to a verdict is silent only for a faultless call") {
  const api::Gate gate(kManifest);
  CHECK(gate.checkTool(0, R"({"guests":2})", false, false).empty());
  for (const std::string_view text : {R"({"guests":"2"})", R"({"guests":[]})", "{"}) {
    CHECK(gate.checkTool(0, text, false, false) == gate.check("book", text, "{}"));
  }
}

TEST_CASE("a schema says nothing of a valid text") {
  const api::Schema schema(R"({"type":"string"})", "{}");
  CHECK(schema.validate(R"("a")").empty());
  CHECK(schema.validate("1").starts_with(R"([{"code":"type")"));
  CHECK(api::Schema(R"({"type":"text"})", "{}").loaded().starts_with("["));
}

TEST_CASE("a turn outlives its gate") {
  auto gate = std::make_unique<api::Gate>(kManifest);
  api::Turn turn(*gate, "anthropic", "{}");
  gate.reset();
  turn.pushEvent(R"({"type":"message","stop_reason":"tool_use","content":[
    {"type":"tool_use","id":"a","name":"book","input":{"guests":2}}]})");
  const json::Value ending = api::valueOf(turn.end());
  const auto calls = json::items(json::member(ending, "calls"));
  REQUIRE(calls.size() == 1);
  CHECK(json::textOf(json::member(json::member(calls[0], "verdict"), "decision")) == "confirm");
}
