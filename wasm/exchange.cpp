#include "exchange.hpp"

#include <emscripten/bind.h>

#include <memory>

#include "json/reader.hpp"
#include "json/writer.hpp"

namespace callgate::wasm {
namespace {

/// js/core/core.ts knows this layout.
struct Exchange {
  const char* replyAddress;
  std::uint32_t replyLength;
  /// Where each input ends. It starts where the one before it ended.
  std::uint32_t inputEnds[6];
  /// Holds the inputs, unless they needed reserveInput().
  char window[65536];
};

Exchange exchange;
std::unique_ptr<char[]> largeInput;
std::string replyBuffer;

Address exchangeAddress() {
  return addressOf(&exchange);
}

Address reserveInput(std::size_t bytes) {
  largeInput = std::make_unique_for_overwrite<char[]>(bytes);
  return addressOf(largeInput.get());
}

void releaseBuffers() {
  largeInput.reset();
  std::string().swap(replyBuffer);
  exchange.replyLength = 0;
}

}  // namespace

std::string_view input(std::size_t index) {
  const char* first = largeInput ? largeInput.get() : exchange.window;
  return {first + (index == 0 ? 0 : exchange.inputEnds[index - 1]),
          first + exchange.inputEnds[index]};
}

json::Value inputValue(std::size_t index) {
  const std::string_view text = input(index);
  json::Problems unused;
  return json::read(text, unused, {.bytes = text.size(), .reading = json::Reading::kLenient})
      .value_or(json::Value());
}

std::string_view shortInput(std::size_t length) {
  return {exchange.window, length};
}

void replyText(std::string text) {
  replyBuffer = std::move(text);
  exchange.replyAddress = replyBuffer.data();
  exchange.replyLength = replyBuffer.size();
}

void reply(const json::Value& value) {
  replyText(json::write(value));
}

void replyProblems(const json::Problems& problems) {
  std::string text;
  json::appendProblems(text, problems);
  replyText(std::move(text));
}

EMSCRIPTEN_BINDINGS(exchange) {
  emscripten::function("exchangeAddress", &exchangeAddress);
  emscripten::function("reserveInput", &reserveInput);
  emscripten::function("releaseBuffers", &releaseBuffers);
}

}  // namespace callgate::wasm
