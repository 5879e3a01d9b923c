#include "schema/scan/scalars.hpp"

#include <algorithm>

#include "rules/fixed.hpp"
#include "schema/places.hpp"
#include "schema/predicates.hpp"

namespace callgate::schema {
namespace {

using enum Keyword;
using json::Kind;

bool isAmongChoices(Kind kind, std::string_view text, std::span<const json::Value> choices,
                    json::Budget& budget) {
  if (kind == Kind::kString) {
    // Compared in place, since making a value of the string would allocate.
    return budget.spend(choices.size()) &&
           std::ranges::any_of(choices, [text](const json::Value& choice) {
             const auto* listed = choice.get_ptr<const std::string*>();
             return listed != nullptr && *listed == text;
           });
  }
  if (kind == Kind::kNumber) {
    return isAmong(json::number(text), choices, budget);
  }
  return isAmong(kind == Kind::kNull ? json::Value() : json::boolean(text == "true"), choices,
                 budget);
}

/// Whether a short number is surely within bounds that are whole, as nearly all are. That takes no
/// Decimal. False only means that meetsBound() must decide.
bool isPlainlyWithin(const Node& node, std::string_view text) {
  const std::optional<rules::Fixed> number = rules::Fixed::read(text);
  if (!number || (number->exponent < 0 && (node.types & kFractions) == 0)) {
    return false;
  }
  for (const Bound& bound : node.bounds) {
    const auto* whole = bound.source->get_ptr<const std::int64_t*>();
    if (whole == nullptr || (bound.keyword != kMinimum && bound.keyword != kMaximum)) {
      return false;
    }
    rules::Fixed given = *number;
    rules::Fixed limit{*whole, 0};
    if (!limit.alignWith(given) ||
        (bound.keyword == kMinimum ? given.units < limit.units : given.units > limit.units)) {
      return false;
    }
  }
  return true;
}

bool meetsNode(const Node& node, Kind kind, std::string_view text, json::Budget& budget) {
  if (!budget.spend(2) ||
      (node.has(kConst) && !isAmongChoices(kind, text, node.constant, budget)) ||
      (node.has(kEnum) && !isAmongChoices(kind, text, node.enumeration, budget))) {
    return false;
  }
  if (kind == Kind::kString) {
    for (const Keyword keyword : {kMinLength, kMaxLength, kPattern, kFormat}) {
      if (node.has(keyword) && !meetsStringKeyword(node, keyword, text, budget)) {
        return false;
      }
    }
  } else if (kind == Kind::kNumber && !isPlainlyWithin(node, text)) {
    const json::Decimal number(text);
    return ((node.types & kFractions) != 0 || number.isInteger()) &&
           std::ranges::all_of(
               node.bounds, [&](const Bound& bound) { return meetsBound(bound, number, budget); });
  }
  return true;
}

}  // namespace

bool meetsPlan(const Plan& plan, Kind kind, std::string_view text, json::Budget& budget) {
  for (const Node* node : plan.constraints) {
    if (!meetsNode(*node, kind, text, budget)) {
      return false;
    }
  }
  std::size_t matches = 0;
  for (const Node* node : plan.alternatives) {
    matches += meetsNode(*node, kind, text, budget) ? 1 : 0;
  }
  return (plan.alternatives.empty() || plan.isMetBy(matches)) && !budget.exhausted();
}

}  // namespace callgate::schema
