// Finds and hides copies of private values in other data.
//
// A copy is rarely exact: a phone number comes back without its spaces, an address in capitals or
// percent-encoded, a long text shortened. So texts are compared by their letters and digits alone,
// and a long value is found by its beginning.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "json/limits.hpp"
#include "json/value.hpp"

namespace callgate::privacy {

inline constexpr std::string_view kHidden = "[hidden]";

class Echoes {
 public:
  /// Makes every string and number in `value` one to hide.
  void add(const json::Value& value);

  /// For when the private values cannot be known.
  void hideEverything() { budget_.exhaust(); }

  /// Once the work runs out, a text is hidden whole rather than let through unsearched.
  std::string hideIn(std::string_view text);

  /// The same in every string, number and key.
  void hideIn(json::Value& value);

 private:
  std::vector<std::string> needles_;
  json::Budget budget_{json::kEchoWork};
};

}  // namespace callgate::privacy
