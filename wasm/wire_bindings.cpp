// Turns, declarations, results and requests, for js/core/turn.ts and js/core/wire.ts. Each binding
// that needs a format takes its name as the first input; js/core has checked it.
#include <emscripten/bind.h>

#include <vector>

#include "exchange.hpp"
#include "json/strings.hpp"
#include "json/writer.hpp"
#include "wire/history.hpp"
#include "wire/request.hpp"
#include "wire/turn.hpp"

namespace callgate::wasm {
namespace {

using wire::textAt;
using wire::Value;

const wire::Format& format() {
  return *wire::findFormat(input(0));
}

/// The views last as long as `source`.
wire::RequestOptions readOptions(const Value& source) {
  wire::RequestOptions options{
      .model = textAt(source, "model"),
      .system = textAt(source, "system"),
      .maxTokens = json::integerOf(json::member(source, "maxTokens")).value_or(0),
      .strict = json::isTrue(json::member(source, "strict")),
      .stream = json::isTrue(json::member(source, "stream")),
      .vendor =
          static_cast<wire::Vendor>(json::integerOf(json::member(source, "vendor")).value_or(0)),
  };
  if (wire::has(source, "audience")) {
    options.audience = textAt(source, "audience");
  }
  return options;
}

Address startTurn(Address gate) {
  return addressOf(
      new wire::Turn(objectAt<gate::Gate>(gate), format(), gate::readContext(inputValue(1))));
}

void deleteTurn(Address turn) {
  delete &objectAt<wire::Turn>(turn);
}

void pushTurn(Address address, int isEvent) {
  auto& turn = objectAt<wire::Turn>(address);
  if (isEvent != 0) {
    turn.pushEvent(input(0));
  } else {
    turn.push(input(0));
  }
  replyText(turn.takeEvents());
}

void endTurn(Address turn) {
  static constexpr const char* kStatuses[] = {"complete", "truncated", "failed"};
  wire::Ending ending = objectAt<wire::Turn>(turn).end();
  Value head = json::object({{"status", kStatuses[static_cast<std::size_t>(ending.status)]},
                             {"text", ending.text},
                             {"messages", std::move(ending.messages)}});
  if (!ending.error.empty()) {
    wire::setText(head, "error", ending.error);
  }
  // Verdicts come as text, so each object is opened again to add them.
  std::string out = json::write(head);
  out.back() = ',';
  out += R"("calls":[)";
  for (const wire::Call& call : ending.calls) {
    out += out.back() == '[' ? "" : ",";
    json::append(
        out, json::object({{"id", call.id}, {"name", call.name}, {"arguments", call.arguments}}));
    out.back() = ',';
    out += R"("verdict":)";
    gate::appendVerdict(out, call.verdict);
    out += '}';
  }
  out += "]}";
  replyText(std::move(out));
}

void declarations(Address gate) {
  wire::Declarations declared =
      wire::declare(objectAt<gate::Gate>(gate), format(), readOptions(inputValue(1)));
  reply(json::object(
      {{"tools", std::move(declared.tools)}, {"warnings", json::toValue(declared.warnings)}}));
}

/// Replies with the body, or with an array of problems.
void request(Address gate) {
  json::Problems problems;
  const Value body = wire::buildRequest(objectAt<gate::Gate>(gate), format(),
                                        readOptions(inputValue(1)), inputValue(2), problems);
  if (problems.empty()) {
    reply(body);
  } else {
    reply(json::toValue(problems));
  }
}

// Input that is nested too deeply to read is answered with null.

void results() {
  const Value given = inputValue(1);
  std::vector<wire::Answer> answers;
  for (const Value& answer : json::items(given)) {
    answers.push_back({textAt(answer, "id"), textAt(answer, "name"), answer});
  }
  reply(given.is_null() ? Value() : wire::results(format(), answers));
}

void userMessages() {
  const Value said = inputValue(2);
  const std::string text = wire::has(said, "text") ? std::string(textAt(said, "text"))
                                                   : wire::labelledData(textAt(said, "label"),
                                                                        json::member(said, "data"));
  Value history = inputValue(1);
  if (history.is_null() || said.is_null()) {
    reply(Value());
  } else {
    reply(wire::userMessages(format(), std::move(history), text));
  }
}

void portableHistory() {
  Value history = inputValue(1);
  if (!history.is_null()) {
    history = wire::portableHistory(format(), std::move(history));
  }
  reply(history);
}

}  // namespace

EMSCRIPTEN_BINDINGS(wire) {
  emscripten::function("startTurn", &startTurn);
  emscripten::function("deleteTurn", &deleteTurn);
  emscripten::function("pushTurn", &pushTurn);
  emscripten::function("endTurn", &endTurn);
  emscripten::function("declarations", &declarations);
  emscripten::function("request", &request);
  emscripten::function("results", &results);
  emscripten::function("userMessages", &userMessages);
  emscripten::function("portableHistory", &portableHistory);
}

}  // namespace callgate::wasm
