// Amounts, counts and times nearly always fit a machine word with a decimal point. Arithmetic on
// those is exact too, and declines what would overflow, which is then left to Number.
// tests/node/core/rules.test.js compares both with BigInt.
#pragma once

#include <cstdint>

namespace callgate::rules {

/// units × 10^exponent.
struct Fixed {
  /// The sum of two still fits 64 bits.
  static constexpr int kMaxDigits = 18;
  static constexpr std::int64_t kMaxUnits = 999'999'999'999'999'999;
  static constexpr int kMaxExponent = 100;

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
