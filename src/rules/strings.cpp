// CEL's string functions, and some from its strings extension. Positions count code points.
#include "json/strings.hpp"

#include "rules/functions.hpp"

namespace callgate::rules {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

/// Making a matcher and its cache, on top of what reading its pattern is charged.
constexpr std::size_t kMatcherCost = 20'000;

/// string_view::find, with each attempt charged: it is quadratic on a text made for the purpose.
std::size_t search(std::string_view text, std::string_view sought, std::size_t from, Work& work) {
  if (sought.empty()) {
    return from;
  }
  for (std::size_t at = text.find(sought[0], from);
       at != kNowhere && work.spend(1 + (sought.size() / 32)); at = text.find(sought[0], at + 1)) {
    if (text.substr(at).starts_with(sought)) {
      return at;
    }
  }
  return kNowhere;
}

Value matches(const Application& application) {
  const auto& [expression, operands, inputs, work] = application;
  std::optional<text::Pattern> computed;
  if (!expression.pattern && work.spend(kMatcherCost)) {
    std::string error;
    computed = text::Pattern::compile(operands[1].text(), error, work);
  }
  const std::optional<text::Pattern>& pattern = computed ? computed : expression.pattern;
  return pattern ? Value::boolean(pattern->search(operands[0].text(), work))
                 : Value::error("The pattern is not valid.");
}

/// Changes the case of the 26 letters from `first`.
Value changeCase(std::string_view text, char first, Work& work) {
  std::string changed(text);
  for (char& c : changed) {
    if (c >= first && c < first + 26) {
      c ^= 0x20;
    }
  }
  return Value::string(changed, work);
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
std::size_t offsetOf(std::string_view text, const Value& position, Work& work) {
  std::int64_t left = position.toInteger(work).value_or(-1);
  std::size_t at = 0;
  for (; left > 0 && at < text.size(); --left) {
    json::nextCodePoint(text, at);
  }
  work.spend(at);
  return left == 0 ? at : kNowhere;
}

Value substring(std::span<const Value> operands, Work& work) {
  const std::string_view text = operands[0].text();
  const std::size_t start = offsetOf(text, operands[1], work);
  const std::size_t end = operands.size() > 2 ? offsetOf(text, operands[2], work) : text.size();
  if (end == kNowhere || start > end) {
    return Value::error("The positions are not within the string.");
  }
  return Value::view(text.substr(start, end - start));
}

/// An empty separator gives each code point.
Value split(const Value& whole, std::string_view separator, Work& work) {
  const std::string_view text = whole.text();
  Value parts = Value::collection(Type::kList);
  std::size_t start = 0;
  while (separator.empty() ? start < text.size() : start <= text.size()) {
    std::size_t end = std::min(search(text, separator, start, work), text.size());
    if (separator.empty()) {
      json::nextCodePoint(text, end);
    }
    if (!parts.append(Value::view(text.substr(start, end - start)), work)) {
      break;
    }
    start = end + separator.size();
  }
  return parts;
}

Value join(const Value& list, std::string_view separator, Work& work) {
  if (list.type() != Type::kList) {
    return Value::wrongType();
  }
  std::string joined;
  for (std::size_t position = 0; position < list.size(); ++position) {
    const Value& part = list.item(position);
    if (part.type() != Type::kString || !work.spend(4 + part.text().size() + separator.size())) {
      return Value::wrongType();
    }
    joined += position > 0 ? separator : "";
    joined += part.text();
  }
  return Value::string(joined, work);
}

}  // namespace

Value applyStringFunction(const Application& application) {
  const auto& [expression, operands, inputs, work] = application;
  const Operation operation = expression.operation;
  for (std::size_t position = 0; position < operands.size(); ++position) {
    const bool takesOther = operation == (position == 0 ? Operation::kJoin : Operation::kSubstring);
    if (operands[position].type() != Type::kString && !takesOther) {
      return Value::wrongType();
    }
  }
  const std::string_view text = operands[0].text();
  const std::string_view other = operands.size() > 1 ? operands[1].text() : "";
  work.spend(text.size() / 16);

  switch (operation) {
    case Operation::kContains:
      return Value::boolean(search(text, other, 0, work) != kNowhere);
    case Operation::kStartsWith:
      return Value::boolean(text.starts_with(other));
    case Operation::kEndsWith:
      return Value::boolean(text.ends_with(other));
    case Operation::kMatches:
      return matches(application);
    case Operation::kLowerAscii:
    case Operation::kUpperAscii:
      return changeCase(text, operation == Operation::kLowerAscii ? 'A' : 'a', work);
    case Operation::kTrim:
      work.spend(text.size());
      return Value::view(trim(text));
    case Operation::kSubstring:
      return substring(operands, work);
    case Operation::kSplit:
      return split(operands[0], other, work);
    case Operation::kReplace:
      return other.empty() ? Value::error("The text to replace is empty.")
                           : join(split(operands[0], other, work), operands[2].text(), work);
    default:
      return join(operands[0], other, work);
  }
}

}  // namespace callgate::rules
