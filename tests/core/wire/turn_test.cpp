#include "wire/turn.hpp"

#include <catch2/catch_test_macros.hpp>

#include "../support.hpp"
#include "json/writer.hpp"
#include "support.hpp"
#include "wire/history.hpp"
#include "wire/request.hpp"

using namespace callgate;

namespace {

constexpr std::string_view kStream =
    R"(data: {"type":"content_block_start","index":0,"content_block":{"type":"tool_use","id":"a.1","name":"buy","input":{}}}
data: {"type":"content_block_delta","index":0,"delta":{"partial_json":"{\"n\":1.0,\"note\":\"Kö"}}
data: {"type":"content_block_delta","index":0,"delta":{"partial_json":"ln\"}"}}
data: {"type":"message_delta","delta":{"stop_reason":"tool_use"}}
data: {"type":"message_stop"})";

}  // namespace

TEST_CASE("a turn keeps its gate, and gives the same call wherever it is cut") {
  for (std::size_t cut = 0; cut <= kStream.size(); cut += 3) {
    wire::Turn turn(test::shopGate(), wire::kAnthropic, {});
    turn.push(kStream.substr(0, cut));
    turn.push(kStream.substr(cut));
    const wire::Ending ending = turn.end();
    REQUIRE(ending.calls.size() == 1);
    CHECK(ending.calls[0].verdict.decision() == gate::Decision::kAllow);
    CHECK(ending.calls[0].verdict.arguments == R"({"n":1.0,"note":"Köln"})");
  }
}

TEST_CASE("no beginning of a turn releases a call") {
  const gate::Gate gate = test::shopGate();
  for (std::size_t length = 0; length < kStream.size(); ++length) {
    wire::Turn turn(gate, wire::kAnthropic, {});
    turn.push(kStream.substr(0, length));
    const wire::Ending ending = turn.end();
    CHECK(ending.status != wire::Status::kComplete);
    for (const wire::Call& call : ending.calls) {
      CHECK(call.verdict.problems.at(0).code == "truncated");
    }
  }
}

TEST_CASE("a request keeps numbers as written, and gives call and result one fit id") {
  const gate::Gate gate = test::shopGate();
  wire::Turn turn(gate, wire::kAnthropic, {});
  turn.push(kStream);
  json::Value history = turn.end().messages;
  const json::Value outcome = test::parse(R"({"status":"done","result":{"price":19.90}})");
  const wire::Answer answers[] = {{"a.1", "buy", outcome}};
  json::push(history, json::items(wire::results(wire::kAnthropic, answers))[0]);

  json::Problems problems;
  const json::Value body = wire::buildRequest(gate, wire::kAnthropic, {}, history, problems);
  const auto messages = json::items(json::member(body, "messages"));
  REQUIRE(messages.size() == 2);
  const json::Value& call = json::items(json::member(messages[0], "content"))[0];
  const json::Value& result = json::items(json::member(messages[1], "content"))[0];
  CHECK(json::write(json::member(call, "input")) == R"({"n":1.0,"note":"Köln"})");
  CHECK(wire::textAt(result, "content") == R"({"price":19.90})");
  CHECK(wire::textAt(call, "id").size() == 9);
  CHECK(wire::textAt(call, "id") == wire::textAt(result, "tool_use_id"));
}
