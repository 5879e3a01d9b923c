#include "rules/data.hpp"

#include "json/strings.hpp"
#include "json/tokens.hpp"
#include "json/writer.hpp"
#include "rules/functions.hpp"

namespace callgate::rules {
namespace {

/// A node of a document, with what it allocates.
constexpr std::size_t kNodeCost = 64;

}  // namespace

Value member(const Value& map, std::string_view key) {
  json::Budget ample(json::kMaxSetting);
  const Value* found = map.find(Value::view(key), ample);
  return found == nullptr ? Value() : *found;
}

std::optional<std::string> textOf(const Value& value, json::Budget& budget) {
  switch (value.type()) {
    case Type::kString:
      budget.spend(value.text().size());
      return std::string(value.text());
    case Type::kBoolean:
      return value.is(true) ? "true" : "false";
    case Type::kInteger:
    case Type::kNumber: {
      char digits[Fixed::kMaxLength];
      return value.isFixed() ? std::string(value.fixed().write(digits))
                             : value.number().text(budget);
    }
    case Type::kTimestamp:
      return timestampText(value, budget);
    case Type::kDuration:
      return value.number().shifted(-9).text(budget) + 's';
    default:
      return std::nullopt;
  }
}

std::string quote(const Value& value) {
  json::Budget budget(json::Limits().work);
  return value.isCollection() ? describe(bitOf(value.type())) : json::quote(toJson(value, budget));
}

Value fault(std::initializer_list<std::string_view> reason, Work& work) {
  return Value::error(Value::string(json::concat(reason), work).text());
}

bool isDecimal(const Value& value) {
  if (value.type() != Type::kString) {
    return false;
  }
  // It is a JSON number with no exponent.
  const std::string_view text = value.text();
  const char* at = std::to_address(text.begin());
  const char* end = at + std::min(text.size(), json::kMaxNumberDigits);
  bool isPlain = true;
  return json::scanNumber(at, end, isPlain) == json::Token::kComplete &&
         at == std::to_address(text.end()) &&
         (isPlain || text.find_first_of("eE") == std::string_view::npos);
}

Value asNumber(const Value& value, Work& work) {
  if (!isDecimal(value)) {
    return value;
  }
  work.spend(value.text().size());
  return read(value.text(), work);
}

json::Value toJson(const Value& value, json::Budget& budget) {
  if (!budget.spend(kNodeCost)) {
    return {};
  }
  if (value.type() == Type::kBoolean) {
    return json::boolean(value.is(true));
  }
  if (const auto text = textOf(value, budget)) {
    return value.isNumeric() ? json::number(*text) : json::string(*text);
  }
  if (!value.isCollection()) {
    return {};
  }
  const bool isMap = value.type() == Type::kMap;
  json::Value written = isMap ? json::object() : json::array();
  for (std::size_t position = 0; position < value.size() && !budget.exhausted(); ++position) {
    if (isMap) {
      json::set(written, textOf(value.item(position), budget).value_or(""),
                toJson(value.content(position), budget));
    } else {
      json::push(written, toJson(value.item(position), budget));
    }
  }
  return written;
}

}  // namespace callgate::rules
