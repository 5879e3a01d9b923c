#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace callgate::fuzz {

inline std::string_view asText(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

/// Takes the first line off `text`.
inline std::string_view takeLine(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(line.size() < text.size() ? line.size() + 1 : line.size());
  return line;
}

/// Stops the fuzzer, which saves the input, unless `property` holds.
inline void require(bool holds, const char* property) {
  if (!holds) {
    std::fprintf(stderr, "Does not hold: %s\n", property);
    std::abort();
  }
}

}  // namespace callgate::fuzz
