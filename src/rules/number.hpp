// Exact arithmetic. A number is a fraction of two decimals, so 0.1 + 0.2 is 0.3, x / 3 * 3 is x,
// and no rounding can carry an amount across a limit.
//
// Once the budget is exhausted the answers mean nothing, but they still come quickly.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "json/decimal.hpp"
#include "json/limits.hpp"
#include "rules/fixed.hpp"

namespace callgate::rules {

class Number {
 public:
  explicit Number(json::Decimal value);
  explicit Number(std::int64_t value);

  /// How much of `text` is an unsigned decimal number, such as "12", ".5" or "1e-3".
  static std::size_t scan(std::string_view text);

  /// A decimal number with an optional sign, if it is within the limits of a JSON number.
  static std::optional<Number> read(std::string_view text);

  bool isZero() const { return dividend_.isZero(); }
  bool isNegative() const { return dividend_.isNegative(); }
  std::size_t digits() const;

  /// Whether it is within kMaxRuleDigits, as the operands of every operation must be.
  bool isInRange() const;

  Number negated() const;
  /// Multiplied by 10^places.
  Number shifted(int places) const;
  Number plus(const Number& other, json::Budget& budget) const;
  Number times(const Number& other, json::Budget& budget) const;
  /// `other` must not be zero.
  Number over(const Number& other, json::Budget& budget) const;
  /// Rounded towards zero.
  Number truncated(json::Budget& budget) const;

  /// Negative, zero or positive, as this is below, equal to or above `other`.
  int compare(const Number& other, json::Budget& budget) const;

  /// Nothing unless it is whole and fits.
  std::optional<std::int64_t> toInteger(json::Budget& budget) const;

  std::optional<Fixed> toFixed() const;

  /// Without an exponent. A quotient is cut after 20 decimal places.
  std::string text(json::Budget& budget) const;

 private:
  using Divisor = std::optional<json::Decimal>;

  Number(json::Decimal dividend, Divisor divisor);

  json::Decimal dividend_;
  /// Positive. Nothing stands for 1.
  Divisor divisor_;
};

}  // namespace callgate::rules
