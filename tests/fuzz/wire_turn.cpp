// The first line names a format, and the rest is a response's body.
#include "../core/wire/support.hpp"
#include "json/reader.hpp"
#include "json/writer.hpp"
#include "support.hpp"
#include "wire/turn.hpp"

using namespace callgate;
using fuzz::require;

namespace {

/// Everything that a turn reports, when its body comes in pieces of `step` bytes.
std::string account(const wire::Format& format, std::string_view body, std::size_t step) {
  static const gate::Gate kGate = test::shopGate();
  wire::Turn turn(kGate, format, {});
  for (std::size_t at = 0; at < body.size(); at += step) {
    turn.push(body.substr(at, step));
  }
  std::string out = turn.takeEvents();
  json::Problems problems;
  require(out.empty() || json::read(out, problems, {.reading = json::Reading::kLenient}),
          "events are JSON");

  const wire::Ending ending = turn.end();
  const bool isComplete = ending.status == wire::Status::kComplete;
  require(isComplete == ending.error.empty(), "a turn that is not complete says why");
  require(ending.messages.is_array(), "the messages are a list");
  json::Value ids;
  for (const wire::Call& call : ending.calls) {
    require(isComplete || !call.verdict.problems.empty(), "only a complete turn releases a call");
    require(!call.id.empty() && json::find(ids, call.id) == nullptr, "each call has its own id");
    json::set(ids, call.id, {});
    out += call.id + call.name + call.arguments;
    gate::appendVerdict(out, call.verdict);
  }
  return out + ending.error + ending.text + json::write(ending.messages);
}

/// What the model said, as a relay hears it when the body comes in pieces of `step` bytes.
std::string relayed(const wire::Format& format, std::string_view body, std::size_t step) {
  static const gate::Gate kGate = test::shopGate();
  wire::Turn turn(kGate, format, {});
  for (std::size_t at = 0; at < body.size(); at += step) {
    turn.relay(body.substr(at, step));
  }
  turn.relay("");
  return turn.end().text;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::string_view body = fuzz::asText(data, size);
  const wire::Format* format = wire::findFormat(fuzz::takeLine(body));
  if (format == nullptr) {
    return -1;
  }
  const std::string whole = account(*format, body, size);
  require(whole == account(*format, body, 1), "byte by byte is the same as whole");
  require(whole == account(*format, body, 2 + (size % 29)), "any cut is the same as whole");
  require(relayed(*format, body, size) == relayed(*format, body, 1), "a relay hears the same too");
  return 0;
}
