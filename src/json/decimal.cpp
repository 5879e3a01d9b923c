#include "json/decimal.hpp"

#include <algorithm>
#include <cstdlib>

#include "json/limits.hpp"
#include "json/strings.hpp"

namespace callgate::json {
namespace {

/// Exponents saturate here, far outside isInRange() and far from overflow.
constexpr int kExponentCeiling = 100'000'000;

int readExponent(std::string_view text) {
  int exponent = 0;
  for (const char c : text) {
    if (isDigit(c)) {
      exponent = std::min((exponent * 10) + (c - '0'), kExponentCeiling);
    }
  }
  return text.starts_with('-') ? -exponent : exponent;
}

/// One step of long division, on digit strings without leading zeros.
void shiftAndReduce(std::string& remainder, char digit, const std::string& divisor) {
  if (!remainder.empty() || digit != '0') {
    remainder += digit;
  }
  while (remainder.size() > divisor.size() ||
         (remainder.size() == divisor.size() && remainder >= divisor)) {
    int borrow = 0;
    for (std::size_t place = 1; place <= remainder.size(); ++place) {
      char& target = remainder[remainder.size() - place];
      const int taken = place <= divisor.size() ? divisor[divisor.size() - place] - '0' : 0;
      const int difference = target - '0' - taken - borrow;
      borrow = difference < 0 ? 1 : 0;
      target = static_cast<char>('0' + difference + (10 * borrow));
    }
    remainder.erase(0, remainder.find_first_not_of('0'));
  }
}

}  // namespace

Decimal::Decimal(std::string_view text) : negative_(text.starts_with('-')) {
  bool inFraction = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == 'e' || c == 'E') {
      exponent_ += readExponent(text.substr(at + 1));
      break;
    }
    if (isDigit(c)) {
      if (c != '0' || !digits_.empty()) {
        digits_ += c;
      }
      exponent_ -= inFraction ? 1 : 0;
    }
    inFraction = inFraction || c == '.';
  }
  while (digits_.ends_with('0')) {
    digits_.pop_back();
    ++exponent_;
  }
  if (isZero()) {
    negative_ = false;
    exponent_ = 0;
  }
}

bool Decimal::isInRange() const {
  if (isInteger()) {
    return magnitude() <= static_cast<int>(kMaxNumberDigits);
  }
  return magnitude() <= 308 && (magnitude() > -323 || toDouble() != 0);
}

int Decimal::compare(const Decimal& other) const {
  if (negative_ != other.negative_) {
    return negative_ ? -1 : 1;
  }
  const bool sameMagnitude = isZero() || other.isZero() || magnitude() == other.magnitude();
  const int order =
      sameMagnitude ? digits_.compare(other.digits_) : magnitude() - other.magnitude();
  return negative_ ? -order : order;
}

bool Decimal::isMultipleOf(const Decimal& divisor) const {
  if (isZero()) {
    return true;
  }
  // digits_ does not end in 0, so no further power of ten divides it.
  if (exponent_ < divisor.exponent_) {
    return false;
  }
  // Zeros only add factors of 2 and 5, and the divisor has fewer than four of either per digit.
  const std::size_t zeros =
      std::min(static_cast<std::size_t>(exponent_ - divisor.exponent_), 4 * divisor.digits_.size());
  std::string remainder;
  for (std::size_t at = 0; at < digits_.size() + zeros; ++at) {
    shiftAndReduce(remainder, at < digits_.size() ? digits_[at] : '0', divisor.digits_);
  }
  return remainder.empty();
}

std::optional<std::int64_t> Decimal::toInteger() const {
  if (!isInteger() || magnitude() > 19) {
    return std::nullopt;
  }
  std::string text = concat({negative_ ? "-0" : "0", digits_});
  text.append(static_cast<std::size_t>(exponent_), '0');
  return readInteger(text);
}

double Decimal::toDouble() const {
  // This spelling has no decimal point, so the locale cannot change how it reads.
  return std::strtod(scientific().c_str(), nullptr);
}

std::string Decimal::scientific() const {
  return isZero() ? "0" : concat({negative_ ? "-" : "", digits_, "e", digits(exponent_)});
}

}  // namespace callgate::json
