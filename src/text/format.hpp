// The string formats that a schema asserts.
#pragma once

#include <span>
#include <string_view>

namespace callgate::text {

struct Format {
  std::string_view name;
  /// A valid value, for messages.
  std::string_view example;
  /// Takes linear time.
  bool (*check)(std::string_view text);
};

std::span<const Format> formats();

}  // namespace callgate::text
