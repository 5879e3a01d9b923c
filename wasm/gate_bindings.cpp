// The gate, for js/core/gate.ts, checker.ts and journal.ts.
#include <emscripten/bind.h>

#include "exchange.hpp"
#include "gate/arguments.hpp"
#include "gate/gate.hpp"
#include "gate/http_request.hpp"
#include "json/reader.hpp"
#include "json/strings.hpp"
#include "manifest/describe.hpp"
#include "privacy/mask.hpp"
#include "privacy/trim.hpp"

namespace callgate::wasm {
namespace {

using gate::Gate;

// The flags of checkTool.
constexpr unsigned kConfirmed = 1;
constexpr unsigned kStrict = 2;

/// The tool that the first input names. JavaScript has made sure that there is one.
const gate::Tool& namedTool(Address address) {
  return *objectAt<Gate>(address).manifest().find(input(0));
}

/// JavaScript still holds the text that it sent, so it is sent back only if a repair changed it.
void replyVerdict(const gate::Verdict& verdict, std::string_view sent) {
  std::string text;
  text.reserve(512);
  gate::appendVerdict(text, verdict, !verdict.repairs.empty() && verdict.arguments != sent);
  replyText(std::move(text));
}

/// Replies with the limits, or with the problems and answers 0.
Address loadGate() {
  json::Problems problems;
  auto gate = Gate::load(input(0), problems);
  if (!gate) {
    replyProblems(problems);
    return 0;
  }
  reply(manifest::describe(gate->limits()));
  return addressOf(new Gate(std::move(*gate)));
}

void deleteGate(Address address) {
  delete &objectAt<Gate>(address);
}

void describeGate(Address address) {
  reply(manifest::resolvedManifest(objectAt<Gate>(address).manifest()));
}

void gateWarnings(Address address) {
  replyProblems(manifest::warnings(objectAt<Gate>(address).manifest()));
}

void publicManifest(Address address) {
  const Gate& gate = objectAt<Gate>(address);
  const gate::Context context = gate::readContext(inputValue(0));
  reply(manifest::publicManifest(gate.manifest(), gate.audienceOf(context)));
}

/// Replies with the tools that checkTool may be used for in this context, each as its position and
/// the verdict of a faultless call.
void contextFreeTools(Address address) {
  const Gate& gate = objectAt<Gate>(address);
  std::string text = "[";
  for (const gate::Tool* tool : gate.tools(gate::readContext(inputValue(0)))) {
    if (!gate::needsContext(*tool)) {
      text += text.size() > 1 ? ",[" : "[";
      text += json::digits(tool - gate.manifest().tools.data()) + ',';
      gate::appendVerdict(text, {.tool = tool, .name = tool->name}, false);
      text += ']';
    }
  }
  replyText(text + ']');
}

void check(Address address) {
  const gate::Context context = gate::readContext(inputValue(2));
  replyVerdict(objectAt<Gate>(address).check(input(0), input(1), context), input(1));
}

/// Answers 0 for a faultless call, which is all that most checks cost. Else it replies.
unsigned checkTool(Address address, std::size_t position, unsigned flags, std::size_t length) {
  const Gate& gate = objectAt<Gate>(address);
  const gate::Tool& tool = gate.manifest().tools[position];
  const std::string_view text = shortInput(length);
  const gate::Stage stage =
      (flags & kConfirmed) != 0 ? gate::Stage::kConfirmed : gate::Stage::kModel;
  if (gate::acceptsAsWritten(tool, text, gate.limits(), stage)) {
    return 0;
  }
  gate::Verdict verdict{.tool = &tool, .name = tool.name, .arguments = std::string(text)};
  gate.decide(verdict, {.stage = stage, .strict = (flags & kStrict) != 0});
  if (verdict.problems.empty() && verdict.repairs.empty()) {
    return 0;
  }
  replyVerdict(verdict, text);
  return 1;
}

void trim(Address address) {
  const auto [result, display] = privacy::trim(namedTool(address), input(1), input(2));
  replyText(json::concat(
      {R"({"result":)", result, display.empty() ? "" : R"(,"display":)", display, "}"}));
}

void conceal(Address address) {
  json::Value text = json::string(input(1));
  privacy::conceal(namedTool(address), input(2), text);
  reply(text);
}

void mask() {
  json::Value related = inputValue(2);
  const std::string arguments = privacy::mask(inputValue(0), input(1), related);
  reply(json::object({{"arguments", arguments}, {"related", std::move(related)}}));
}

void httpRequest(Address address) {
  json::Problems problems;
  json::Value request;
  if (const auto arguments = json::read(input(1), problems)) {
    request = gate::fillRequest(namedTool(address), *arguments, inputValue(2), problems);
  }
  if (problems.empty()) {
    reply(json::object({{"request", std::move(request)}}));
  } else {
    reply(json::object({{"problems", json::toValue(problems)}}));
  }
}

void canonicalJson() {
  json::Problems unused;
  const auto value = json::read(input(0), unused);
  replyText(value ? json::canonical(*value) : std::string(input(0)));
}

}  // namespace

EMSCRIPTEN_BINDINGS(gate) {
  emscripten::function("loadGate", &loadGate);
  emscripten::function("deleteGate", &deleteGate);
  emscripten::function("describeGate", &describeGate);
  emscripten::function("gateWarnings", &gateWarnings);
  emscripten::function("publicManifest", &publicManifest);
  emscripten::function("contextFreeTools", &contextFreeTools);
  emscripten::function("check", &check);
  emscripten::function("checkTool", &checkTool);
  emscripten::function("trim", &trim);
  emscripten::function("conceal", &conceal);
  emscripten::function("mask", &mask);
  emscripten::function("httpRequest", &httpRequest);
  emscripten::function("canonicalJson", &canonicalJson);
}

}  // namespace callgate::wasm
