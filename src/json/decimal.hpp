// Exact arithmetic on numbers as they were written, so that 19.99 is a multiple of 0.01 and
// 9007199254740993 is not 9007199254740992.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace callgate::json {

class Decimal {
 public:
  /// `text` must be a JSON number.
  explicit Decimal(std::string_view text);

  bool isZero() const { return digits_.empty(); }
  bool isNegative() const { return negative_; }
  bool isInteger() const { return exponent_ >= 0; }
  std::size_t significantDigits() const { return digits_.size(); }

  /// The n for which the absolute value is at least 10^(n-1) and below 10^n.
  int magnitude() const { return static_cast<int>(digits_.size()) + exponent_; }

  /// Whether JavaScript can be handed this value: as a bigint of bounded size, or as a double that
  /// is neither infinite nor zero by underflow.
  bool isInRange() const;

  /// Negative, zero or positive, as this is below, equal to or above `other`.
  int compare(const Decimal& other) const;

  /// `divisor` must not be zero. Takes time in the product of the two numbers' lengths.
  bool isMultipleOf(const Decimal& divisor) const;

  std::optional<std::int64_t> toInteger() const;
  double toDouble() const;

  /// The one spelling of this value, such as "-15e-1".
  std::string scientific() const;

 private:
  bool negative_ = false;
  /// Without leading or trailing zeros; the value is digits_ × 10^exponent_.
  std::string digits_;
  int exponent_ = 0;
};

}  // namespace callgate::json
