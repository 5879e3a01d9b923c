// CEL's string functions, and some from its strings extension. Positions count code points.
#include "json/strings.hpp"

#include "rules/functions.hpp"

namespace callgate::rules {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

/// Making a matcher and its cache, on top of what reading its pattern is charged.
constexpr std::size_t kMatcherCost = 20'000;

/// string_view::find, with each attempt charged: it is quadratic on a text made for the purpose.
std::size_t search(std::string_view text, std::string_view sought, std::size_t from,
                   json::Budget& budget) {
  if (sought.empty()) {
    return from;
  }
  for (std::size_t at = text.find(sought[0], from);
       at != kNowhere && budget.spend(1 + (sought.size() / 32));
       at = text.find(sought[0], at + 1)) {
    if (text.substr(at).starts_with(sought)) {
      return at;
    }
  }
  return kNowhere;
}

Value matches(const Application& application) {
  const auto& [expression, operands, budget] = application;
  std::optional<text::Pattern> computed;
  if (!expression.pattern && budget.spend(kMatcherCost)) {
    std::string error;
    computed = text::Pattern::compile(operands[1].text(), error, budget);
  }
  const std::optional<text::Pattern>& pattern = computed ? computed : expression.pattern;
  return pattern ? Value::boolean(pattern->search(operands[0].text(), budget))
                 : Value::error("The pattern is not valid.");
}

/// Changes the case of the 26 letters from `first`.
Value changeCase(std::string_view text, char first, json::Budget& budget) {
  std::string changed(text);
  for (char& c : changed) {
    if (c >= first && c < first + 26) {
      c ^= 0x20;
    }
  }
  return Value::string(std::move(changed), budget);
}

/// Unicode's White_Space.
bool isSpace(char32_t c) {
  return (c >= '\t' && c <= '\r') || c == ' ' || c == 0x85 || c == 0xA0 || c == 0x1680 ||
         (c >= 0x2000 && c <= 0x200A) || c == 0x2028 || c == 0x2029 || c == 0x202F || c == 0x205F ||
         c == 0x3000;
}

std::string_view trim(std::string_view text) {
  std::size_t start = 0;
  std::size_t end = 0;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t before = at;
    if (!isSpace(json::nextCodePoint(text, at))) {
      start = end == 0 ? before : start;
      end = at;
    }
  }
  return text.substr(start, end - start);
}

/// The byte at which code point `position` starts, or kNowhere. The end counts as one.
std::size_t offsetOf(std::string_view text, const Value& position, json::Budget& budget) {
  std::int64_t left = position.toInteger(budget).value_or(-1);
  std::size_t at = 0;
  for (; left > 0 && at < text.size(); --left) {
    json::nextCodePoint(text, at);
  }
  budget.spend(at);
  return left == 0 ? at : kNowhere;
}

Value substring(std::span<const Value> operands, json::Budget& budget) {
  const std::string_view text = operands[0].text();
  const std::size_t start = offsetOf(text, operands[1], budget);
  const std::size_t end = operands.size() > 2 ? offsetOf(text, operands[2], budget) : text.size();
  if (end == kNowhere || start > end) {
    return Value::error("The positions are not within the string.");
  }
  return operands[0].slice(text.substr(start, end - start));
}

/// An empty separator gives each code point.
Value split(const Value& whole, std::string_view separator, json::Budget& budget) {
  const std::string_view text = whole.text();
  Value parts = Value::collection(Type::kList);
  std::size_t start = 0;
  while (separator.empty() ? start < text.size() : start <= text.size()) {
    std::size_t end = std::min(search(text, separator, start, budget), text.size());
    if (separator.empty()) {
      json::nextCodePoint(text, end);
    }
    if (!parts.append(whole.slice(text.substr(start, end - start)), budget)) {
      break;
    }
    start = end + separator.size();
  }
  return parts;
}

Value join(const Value& list, std::string_view separator, json::Budget& budget) {
  if (list.type() != Type::kList) {
    return Value::wrongType();
  }
  std::string joined;
  for (std::size_t position = 0; position < list.size(); ++position) {
    const Value part = list.item(position, budget);
    if (part.type() != Type::kString || !budget.spend(part.text().size() + separator.size())) {
      return Value::wrongType();
    }
    joined += position > 0 ? separator : "";
    joined += part.text();
  }
  return Value::string(std::move(joined), budget);
}

}  // namespace

Value applyStringFunction(const Application& application) {
  const auto& [expression, operands, budget] = application;
  const Operation operation = expression.operation;
  for (std::size_t position = 0; position < operands.size(); ++position) {
    const bool takesOther = operation == (position == 0 ? Operation::kJoin : Operation::kSubstring);
    if (operands[position].type() != Type::kString && !takesOther) {
      return Value::wrongType();
    }
  }
  const std::string_view text = operands[0].text();
  const std::string_view other = operands.size() > 1 ? operands[1].text() : "";
  budget.spend(text.size() / 16);

  switch (operation) {
    case Operation::kContains:
      return Value::boolean(search(text, other, 0, budget) != kNowhere);
    case Operation::kStartsWith:
      return Value::boolean(text.starts_with(other));
    case Operation::kEndsWith:
      return Value::boolean(text.ends_with(other));
    case Operation::kMatches:
      return matches(application);
    case Operation::kLowerAscii:
    case Operation::kUpperAscii:
      return changeCase(text, operation == Operation::kLowerAscii ? 'A' : 'a', budget);
    case Operation::kTrim:
      budget.spend(text.size());
      return operands[0].slice(trim(text));
    case Operation::kSubstring:
      return substring(operands, budget);
    case Operation::kSplit:
      return split(operands[0], other, budget);
    case Operation::kReplace:
      return other.empty() ? Value::error("The text to replace is empty.")
                           : join(split(operands[0], other, budget), operands[2].text(), budget);
    default:
      return join(operands[0], other, budget);
  }
}

}  // namespace callgate::rules
