// A piece of memory that js/core/core.ts writes a short text into. Passing a string through embind
// costs more than the whole check of a valid call, so checks alone come this way.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace callgate::wasm {

struct Window {
  const char* replyAddress;
  char text[65536];
  /// The bytes of `text` that the check in progress refers to.
  std::size_t used;
};

inline Window window;

inline std::uintptr_t windowAddress() {
  return reinterpret_cast<std::uintptr_t>(&window);
}

inline std::string_view windowText(std::size_t start, std::size_t end) {
  return {window.text + start, end - start};
}

/// Answers the length of `reply`, and keeps its bytes until the next one.
inline std::size_t replyInWindow(std::string reply) {
  static std::string kept;
  if (reply.empty()) {
    return 0;
  }
  kept = std::move(reply);
  window.replyAddress = kept.data();
  return kept.size();
}

}  // namespace callgate::wasm
