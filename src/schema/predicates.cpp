#include "schema/predicates.hpp"

#include "json/strings.hpp"

namespace callgate::schema {
namespace {

/// Whether a handler, which gets a fraction as the nearest double, would get the limit itself.
bool roundsTo(const json::Decimal& number, const json::Decimal& limit) {
  constexpr std::size_t kExactDigits = 15;
  const bool exact =
      number.significantDigits() <= kExactDigits && limit.significantDigits() <= kExactDigits;
  return !exact && !number.isInteger() && number.toDouble() == limit.toDouble();
}

}  // namespace

bool meetsBound(const Bound& bound, const json::Decimal& number, json::Budget& budget) {
  const std::size_t length = number.significantDigits();
  if (!budget.spend(1 + length)) {
    return false;
  }
  const int order = number.compare(bound.value);
  switch (bound.keyword) {
    case Keyword::kMinimum:
      return order >= 0;
    case Keyword::kMaximum:
      return order <= 0;
    case Keyword::kExclusiveMinimum:
      return order > 0 && !roundsTo(number, bound.value);
    case Keyword::kExclusiveMaximum:
      return order < 0 && !roundsTo(number, bound.value);
    default: {
      const std::size_t divisor = bound.value.significantDigits();
      return budget.spend(2 * (length + (4 * divisor)) * divisor) &&
             number.isMultipleOf(bound.value);
    }
  }
}

std::size_t bytesEnoughFor(std::size_t codePoints) {
  if (codePoints > Range::kUnbounded / 4) {
    return Range::kUnbounded;
  }
  return codePoints == 0 ? 0 : (4 * codePoints) - 3;
}

bool meetsStringKeyword(const Node& node, Keyword keyword, std::string_view text,
                        json::Budget& budget) {
  // A code point takes one to four bytes, which settles most lengths without counting.
  switch (keyword) {
    case Keyword::kMinLength:
      return text.size() >= bytesEnoughFor(node.length.min) ||
             (budget.spend(text.size() / 8) && json::countCodePoints(text) >= node.length.min);
    case Keyword::kMaxLength:
      return text.size() <= node.length.max ||
             (budget.spend(text.size() / 8) && json::countCodePoints(text) <= node.length.max);
    case Keyword::kPattern:
      return node.pattern->pattern.search(text, budget);
    default:
      return budget.spend(text.size()) && node.format->check(text);
  }
}

}  // namespace callgate::schema
