// src/api, as embind classes. js/core/bindings.ts declares the same names.
#include <emscripten/bind.h>
#include <emscripten/em_js.h>

#include "api/api.hpp"
#include "window.hpp"

// Has js/core/core.ts write a record into the window from `start`. Answers where it ends, which is
// `start` if there is none to give.
// clang-format off
EM_JS(std::size_t, fetchIntoWindow,
      (const char* tool, std::size_t toolSize, const char* text, std::size_t size, std::size_t start),
      { return Module["fetchRecord"](tool, toolSize, text, size, start); })
// clang-format on

namespace emscripten::internal {

// A std::string_view crosses as a std::string does, less a copy: embind frees its bytes only when
// the call has returned.
template <>
struct TypeID<std::string_view> : TypeID<std::string> {};

template <>
struct BindingType<std::string_view> {
  using WireType = BindingType<std::string>::WireType;
  static std::string_view fromWireType(WireType text) { return {text->data, text->length}; }
};

}  // namespace emscripten::internal

namespace callgate::wasm {
namespace {

using api::Gate;
using api::Schema;
using api::Turn;
using Text = std::string_view;

std::size_t checkInWindow(const Gate& gate, std::size_t position, std::size_t length,
                          bool isConfirmed, bool isStrict) {
  return replyInWindow(gate.checkTool(position, windowText(0, length), isConfirmed, isStrict));
}

std::string_view fetchRecord(std::string_view tool, std::string_view arguments) {
  const std::size_t start = window.used;
  window.used = fetchIntoWindow(std::to_address(tool.begin()), tool.size(),
                                std::to_address(arguments.begin()), arguments.size(), start);
  return windowText(start, window.used);
}

/// The window holds the arguments up to `length`, and then the user up to `end`. With `hasContext`,
/// a line with the rest of the context comes first.
std::size_t checkWithContextInWindow(const Gate& gate, std::size_t position, std::size_t length,
                                     std::size_t end, double now, bool hasContext, bool canFetch) {
  window.used = end;
  const std::size_t start = hasContext ? windowText(0, length).find('\n') + 1 : 0;
  return replyInWindow(gate.checkTool(position, windowText(start, length),
                                      static_cast<std::int64_t>(now), windowText(length, end),
                                      windowText(0, start), canFetch ? fetchRecord : nullptr));
}

std::size_t validateInWindow(const Schema& schema, std::size_t length) {
  return replyInWindow(schema.validate(windowText(0, length)));
}

}  // namespace

EMSCRIPTEN_BINDINGS(callgate) {
  using emscripten::class_;
  using emscripten::function;

  class_<Gate>("Gate")
      .constructor<Text>()
      .function("loaded", &Gate::loaded)
      .function("manifest", &Gate::manifest)
      .function("publicManifest", &Gate::publicManifest)
      .function("warnings", &Gate::warnings)
      .function("check", &Gate::check)
      .function("shortcuts", &Gate::shortcuts)
      .function("checkInWindow", &checkInWindow)
      .function("checkWithContextInWindow", &checkWithContextInWindow)
      .function("reads", &Gate::reads)
      .function("conditions", &Gate::conditions)
      .function("zones", &Gate::zones)
      .function("trim", &Gate::trim)
      .function("conceal", &Gate::conceal)
      .function("httpRequest", &Gate::httpRequest)
      .function("httpResponse", &Gate::httpResponse)
      .function("view", &Gate::view)
      .function("advance", &Gate::advance)
      .function("identity", &Gate::identity)
      .function("offers", &Gate::offers)
      .function("declarations", &Gate::declarations)
      .function("request", &Gate::request);

  class_<Schema>("Schema")
      .constructor<Text, Text>()
      .function("loaded", &Schema::loaded)
      .function("warnings", &Schema::warnings)
      .function("validate", &Schema::validate)
      .function("validateInWindow", &validateInWindow);

  class_<Turn>("Turn")
      .constructor<const Gate&, Text, Text>()
      .function("push", &Turn::push)
      .function("pushEvent", &Turn::pushEvent)
      .function("relay", &Turn::relay)
      .function("end", &Turn::end);

  function("results", &api::results);
  function("userMessages", &api::userMessages);
  function("portableHistory", &api::portableHistory);
  function("tell", &api::tell);
  function("labelled", &api::labelled);
  function("outline", &api::outline);
  function("mask", &api::mask);
  function("canonicalJson", &api::canonicalJson);
  function("windowAddress", &windowAddress);
}

}  // namespace callgate::wasm
