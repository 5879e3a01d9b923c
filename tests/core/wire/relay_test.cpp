#include <catch2/catch_test_macros.hpp>

#include "support.hpp"
#include "wire/turn.hpp"

using namespace callgate;

namespace {

/// What is passed on of `body`, byte by byte, with "!" added if the rest was withheld.
std::string relayed(const wire::Format& format, std::string_view body) {
  wire::Turn turn(test::shopGate(), format, {});
  std::string out;
  for (std::size_t at = 0; at <= body.size(); ++at) {
    out += turn.relay(body.substr(at, 1));
  }
  return out + (turn.isWithheld() ? "!" : "");
}

}  // namespace

TEST_CASE("a relay passes on a stream as it came, each event as soon as it is whole") {
  wire::Turn turn(test::shopGate(), wire::kOpenAiChat, {});
  CHECK(turn.relay(": waiting\r\n\r\n") == ": waiting\r\n\r\n");
  CHECK(turn.relay(R"(data: {"choices":[{"delta":{"content":"H)").empty());
  CHECK(turn.relay("i\"},\"finish_reason\":\"eos\"}]}\n\n") ==
        "data: {\"choices\":[{\"delta\":{\"content\":\"Hi\"},\"finish_reason\":\"eos\"}]}\n\n");
  CHECK(turn.relay("data: [DONE]\n\n") == "data: [DONE]\n\n");
  const wire::Ending ending = turn.end();
  CHECK(ending.status == wire::Status::kComplete);
  CHECK(ending.text == "Hi");

  for (const char* body : {"[{\"candidates\":[]},\n{\"candidates\":[]}]", "data: {}"}) {
    CHECK(relayed(wire::kGemini, body) == body);
  }
}

TEST_CASE("a relay keeps back the system prompt") {
  const wire::Format& format = wire::kOpenAiResponses;
  CHECK(relayed(format, "event: a\ndata: {\"response\":{\"instructions\":\"Secret\"}}\n\n") ==
        "event: a\ndata: {\"response\":{\"instructions\":null}}\n\n");
  CHECK(relayed(format, "data: {\"response\":\ndata: {\"instructions\":[1]}}\n\n") ==
        "\ndata: {\"response\":{\"instructions\":null}}\n\n");
  CHECK(relayed(format, R"({"instructions":"Secret","output":[]})") ==
        R"({"instructions":null,"output":[]})");
  CHECK(relayed(format, R"(data: {"response":{"instructions":"Secret)").empty());
}

TEST_CASE("a relay keeps back a provider's error, in any of its shapes") {
  for (const char* error :
       {"event: error\ndata: Secret\n\n", "data: {\"error\":\"Secret\"}\n\n",
        "{\n \"error\": {\n \"message\": \"Secret\"}}", "error: {\"message\":\"Secret\"}\n\n",
        "data: {\"response\":{\"error\":{\"message\":\"Secret\"}}}\n\n",
        "data: {\"choices\":[{\"error\":{\"message\":\"Secret\"}}]}\n\n"}) {
    CHECK(relayed(wire::kOpenAiChat, std::string("data: {}\n\n") + error) == "data: {}\n\n!");
  }
  CHECK(relayed(wire::kOpenAiChat, "<html>\nSecret\n</html>\n") == "!");
}

TEST_CASE("an event past the limit fails the turn before it is read") {
  wire::Turn turn(test::shopGate(), wire::kOpenAiChat, {});
  turn.push("data: {\"a\":\"" + std::string(json::kMaxEventBytes, 'x'));
  CHECK(turn.isWithheld());
  CHECK(turn.end().error == "Expected at most 4194304 bytes in one event of a response, got more.");
}
