// Amounts, counts and times nearly always fit a machine word with a decimal point. Arithmetic on
// those is exact too, and declines what would overflow, which is then left to Number.
// tests/node/core/rules.test.js compares both with BigInt.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace callgate::rules {

/// units × 10^exponent.
struct Fixed {
  /// The sum of two still fits 64 bits.
  static constexpr int kMaxDigits = 18;
  static constexpr std::int64_t kMaxUnits = 999'999'999'999'999'999;
  static constexpr int kMaxExponent = 100;
  static constexpr int kMaxLength = kMaxDigits + kMaxExponent + 3;

  /// From a JSON number, unless it has an exponent or too many digits.
  static std::optional<Fixed> read(std::string_view text) {
    if (text.size() > kMaxDigits) {
      return std::nullopt;
    }
    Fixed number;
    for (std::size_t at = text[0] == '-' ? 1 : 0; at < text.size(); ++at) {
      if (text[at] == '.') {
        number.exponent = static_cast<int>(at + 1) - static_cast<int>(text.size());
      } else if (text[at] > '9') {
        return std::nullopt;
      } else {
        number.units = (number.units * 10) + (text[at] - '0');
      }
    }
    number.units = text[0] == '-' ? -number.units : number.units;
    return number;
  }

  /// Its text, with no exponent and no needless zero, at the end of `buffer`. It must be in range.
  std::string_view write(char (&buffer)[kMaxLength]) const;

  bool isInRange() const {
    return units >= -kMaxUnits && units <= kMaxUnits && exponent >= -kMaxExponent &&
           exponent <= kMaxExponent;
  }

  /// Writes the same number with another exponent. False if that would lose a digit or overflow.
  bool rescale(int target) {
    for (; exponent > target && units >= -kMaxUnits / 10 && units <= kMaxUnits / 10; --exponent) {
      units *= 10;
    }
    for (; exponent < target && units % 10 == 0; ++exponent) {
      units /= 10;
    }
    return exponent == target;
  }

  /// Gives both the same exponent, if they can have it.
  bool alignWith(Fixed& other) {
    return exponent > other.exponent ? rescale(other.exponent) : other.rescale(exponent);
  }

  std::int64_t units = 0;
  int exponent = 0;
};

}  // namespace callgate::rules
