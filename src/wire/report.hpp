// What a provider says about a turn, as opposed to in it: why it failed, and what it cost. Servers
// borrow each other's words whatever their format, so these are read alike in all four.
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
