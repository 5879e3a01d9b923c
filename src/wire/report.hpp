// Reads why a turn failed and how many tokens it used. Servers copy each other's error texts and
// usage fields whatever their format, so one reader serves all four formats.
#pragma once

#include <cstdint>
#include <string_view>

#include "wire/values.hpp"

namespace callgate::wire {

/// The code for the text of an error, as js/core/wire-types.ts lists them, or "" if none fits.
std::string_view codeOfError(std::string_view error);

/// The same for a model's reason for stopping.
std::string_view codeOfStop(std::string_view reason);

/// Tokens, cached ones and reasoning included. Both are 0 until the provider gives a count.
struct Usage {
  std::int64_t input = 0;
  std::int64_t output = 0;

  /// Takes the running totals from an event, or a whole response, that has any.
  void read(const Value& event);
};

}  // namespace callgate::wire
