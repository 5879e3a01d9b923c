#include "rules/number.hpp"

#include <algorithm>
#include <cstdlib>

#include "json/strings.hpp"

namespace callgate::rules {
namespace {

using json::Decimal;

/// Steps for taking two decimals apart and building a third.
constexpr std::size_t kOperationCost = 40;
constexpr int kQuotientPlaces = 20;

/// The power of ten of the last significant digit.
int lastPlace(const Decimal& value) {
  return value.magnitude() - static_cast<int>(value.significantDigits());
}

std::string significand(const Decimal& value) {
  return value.scientific().substr(value.isNegative() ? 1 : 0, value.significantDigits());
}

Decimal build(bool isNegative, std::string_view digits, int place) {
  return Decimal(json::concat({isNegative ? "-0" : "0", digits, "e", json::digits(place)}));
}

Decimal rebuild(const Decimal& value, bool isNegative, int shift) {
  return build(isNegative, significand(value), lastPlace(value) + shift);
}

/// The digits for the powers of ten from `high - 1` down to `low`, which must hold them all.
std::string aligned(const Decimal& value, int high, int low) {
  std::string digits(static_cast<std::size_t>(high - low), '0');
  std::ranges::copy(significand(value), digits.begin() + (high - value.magnitude()));
  return digits;
}

Decimal add(const Decimal& left, const Decimal& right, json::Budget& budget) {
  const int high = std::max(left.magnitude(), right.magnitude()) + 1;
  const int low = std::min(lastPlace(left), lastPlace(right));
  budget.spend(kOperationCost + (2 * static_cast<std::size_t>(high - low)));

  std::string larger = aligned(left, high, low);
  std::string smaller = aligned(right, high, low);
  const bool isSwapped = larger < smaller;
  if (isSwapped) {
    larger.swap(smaller);
  }
  const int sign = left.isNegative() == right.isNegative() ? 1 : -1;
  int carry = 0;
  for (std::size_t at = larger.size(); at-- > 0;) {
    // Ten more than the digit's sum, which keeps a borrow from going negative.
    const int sum = 10 + (larger[at] - '0') + (sign * (smaller[at] - '0')) + carry;
    carry = (sum / 10) - 1;
    larger[at] = static_cast<char>('0' + (sum % 10));
  }
  return build((isSwapped ? right : left).isNegative(), larger, low);
}

Decimal multiply(const Decimal& left, const Decimal& right, json::Budget& budget) {
  const std::string first = significand(left);
  const std::string second = significand(right);
  if (!budget.spend(kOperationCost + (first.size() * second.size()))) {
    return left;
  }
  std::string product(first.size() + second.size(), '0');
  for (std::size_t row = first.size(); row-- > 0;) {
    int carry = 0;
    for (std::size_t column = second.size(); column-- > 0;) {
      char& digit = product[row + column + 1];
      carry += (digit - '0') + ((first[row] - '0') * (second[column] - '0'));
      digit = static_cast<char>('0' + (carry % 10));
      carry /= 10;
    }
    product[row] = static_cast<char>('0' + carry);
  }
  return build(left.isNegative() != right.isNegative(), product,
               lastPlace(left) + lastPlace(right));
}

Decimal scale(const Decimal& value, const std::optional<Decimal>& factor, json::Budget& budget) {
  return factor ? multiply(value, *factor, budget) : value;
}

/// The whole part of the quotient, by long division. `divisor` must be positive.
Decimal divide(const Decimal& dividend, const Decimal& divisor, json::Budget& budget) {
  Decimal remainder = rebuild(dividend, false, 0);
  std::string quotient;
  for (int place = dividend.magnitude() - divisor.magnitude();
       place >= 0 && budget.spend(kOperationCost + divisor.significantDigits()); --place) {
    const Decimal step = rebuild(divisor, true, place);
    char digit = '0';
    for (Decimal next = add(remainder, step, budget); !next.isNegative();
         next = add(remainder, step, budget)) {
      remainder = std::move(next);
      ++digit;
    }
    quotient += digit;
  }
  return build(dividend.isNegative(), quotient, 0);
}

bool isWithinLimit(const Decimal& value) {
  const int span = std::max(value.magnitude(), 0) - std::min(lastPlace(value), 0);
  return static_cast<std::size_t>(span) <= json::kMaxRuleDigits;
}

std::size_t skipDigits(std::string_view text, std::size_t at) {
  return std::min(text.find_first_not_of("0123456789", at), text.size());
}

}  // namespace

Number::Number(Decimal value) : dividend_(std::move(value)) {}

Number::Number(std::int64_t value) : dividend_(json::digits(value)) {}

Number::Number(Decimal dividend, Divisor divisor)
    : dividend_(std::move(dividend)), divisor_(std::move(divisor)) {}

std::size_t Number::scan(std::string_view text) {
  // Where the digits that start at `from` end, or `otherwise` if there are none.
  const auto extend = [&](std::size_t from, std::size_t otherwise) {
    const std::size_t stop = skipDigits(text, from);
    return stop > from ? stop : otherwise;
  };
  const auto isAt = [&](std::size_t at, char one, char other) {
    return at < text.size() && (text[at] == one || text[at] == other);
  };
  std::size_t end = skipDigits(text, 0);
  if (isAt(end, '.', '.')) {
    end = extend(end + 1, end);
  }
  if (end > 0 && isAt(end, 'e', 'E')) {
    end = extend(end + (isAt(end + 1, '+', '-') ? 2 : 1), end);
  }
  return end;
}

std::optional<Number> Number::read(std::string_view text) {
  const std::size_t sign = text.starts_with('-') || text.starts_with('+') ? 1 : 0;
  if (text.size() == sign || text.size() > json::kMaxNumberDigits ||
      sign + scan(text.substr(sign)) != text.size()) {
    return std::nullopt;
  }
  Decimal value(text.substr(text.starts_with('+') ? 1 : 0));
  return value.isInRange() ? std::optional(Number(std::move(value))) : std::nullopt;
}

std::size_t Number::digits() const {
  return dividend_.significantDigits() + (divisor_ ? divisor_->significantDigits() : 0);
}

bool Number::isInRange() const {
  return isWithinLimit(dividend_) && (!divisor_ || isWithinLimit(*divisor_));
}

Number Number::negated() const {
  return {rebuild(dividend_, !isNegative(), 0), divisor_};
}

Number Number::shifted(int places) const {
  return {rebuild(dividend_, isNegative(), places), divisor_};
}

Number Number::plus(const Number& other, json::Budget& budget) const {
  if (divisor_ && other.divisor_ && divisor_->compare(*other.divisor_) == 0) {
    // Without this, the divisor of a long sum would grow with every term.
    return {add(dividend_, other.dividend_, budget), divisor_};
  }
  return {add(scale(dividend_, other.divisor_, budget), scale(other.dividend_, divisor_, budget),
              budget),
          divisor_ ? scale(*divisor_, other.divisor_, budget) : other.divisor_};
}

Number Number::times(const Number& other, json::Budget& budget) const {
  return {multiply(dividend_, other.dividend_, budget),
          divisor_ ? scale(*divisor_, other.divisor_, budget) : other.divisor_};
}

Number Number::over(const Number& other, json::Budget& budget) const {
  const Number inverse(rebuild(other.divisor_.value_or(Decimal("1")), other.isNegative(), 0),
                       rebuild(other.dividend_, false, 0));
  return times(inverse, budget);
}

Number Number::truncated(json::Budget& budget) const {
  if (divisor_) {
    return Number(divide(dividend_, *divisor_, budget));
  }
  if (dividend_.isInteger()) {
    return *this;
  }
  budget.spend(kOperationCost + digits());
  const auto whole = static_cast<std::size_t>(std::max(dividend_.magnitude(), 0));
  return Number(build(isNegative(), significand(dividend_).substr(0, whole), 0));
}

int Number::compare(const Number& other, json::Budget& budget) const {
  budget.spend(digits() / 16);
  return scale(dividend_, other.divisor_, budget).compare(scale(other.dividend_, divisor_, budget));
}

std::optional<std::int64_t> Number::toInteger(json::Budget& budget) const {
  budget.spend(kOperationCost / 4);
  const Number whole = truncated(budget);
  return compare(whole, budget) == 0 ? whole.dividend_.toInteger() : std::nullopt;
}

std::optional<Fixed> Number::toFixed() const {
  Fixed small{0, lastPlace(dividend_)};
  if (divisor_ || digits() > Fixed::kMaxDigits || !small.isInRange()) {
    return std::nullopt;
  }
  for (const char digit : significand(dividend_)) {
    small.units = (small.units * 10) + (isNegative() ? '0' - digit : digit - '0');
  }
  return small;
}

std::string Number::text(json::Budget& budget) const {
  const Decimal value =
      divisor_ ? shifted(kQuotientPlaces).truncated(budget).shifted(-kQuotientPlaces).dividend_
               : dividend_;
  const int high = std::max(value.magnitude(), 1);
  const std::string all = aligned(value, high, std::min(lastPlace(value), 0));
  const std::string_view whole = std::string_view(all).substr(0, static_cast<std::size_t>(high));
  budget.spend(kOperationCost);
  return json::concat({value.isNegative() ? "-" : "", whole, value.isInteger() ? "" : ".",
                       std::string_view(all).substr(whole.size())});
}

}  // namespace callgate::rules
