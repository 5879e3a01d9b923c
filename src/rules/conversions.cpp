// bool(), int(), double(), string(), timestamp(), duration() and dyn().
#include "json/strings.hpp"
#include "rules/functions.hpp"

namespace callgate::rules {
namespace {

Value toBoolean(const Value& value) {
  static constexpr const char* kSpellings[][2] = {
      {"false", "true"}, {"False", "True"}, {"FALSE", "TRUE"}, {"f", "t"}, {"0", "1"}};
  for (const auto& [no, yes] : kSpellings) {
    if (value.text() == no || value.text() == yes) {
      return Value::boolean(value.text() == yes);
    }
  }
  return value.type() == Type::kBoolean ? value : Value::wrongType();
}

Value toNumeric(Type type, const Value& value, json::Budget& budget) {
  if (value.isNumeric()) {
    return {type, type == Type::kInteger ? value.number().truncated(budget) : value.number(),
            budget};
  }
  if (value.type() == Type::kTimestamp && type == Type::kInteger) {
    return Value::integer(secondsSince1970(value, budget));
  }
  budget.spend(value.text().size());
  std::optional<Number> number = Number::read(value.text());
  if (!number ||
      (type == Type::kInteger && value.text().find_first_of(".eE") != std::string::npos)) {
    return Value::error("The value cannot be read as that kind of number.");
  }
  return {type, std::move(*number), budget};
}

Value toString(const Value& value, json::Budget& budget) {
  switch (value.type()) {
    case Type::kString:
      return value;
    case Type::kBoolean:
      return Value::string(value.is(true) ? "true" : "false", budget);
    case Type::kInteger:
    case Type::kNumber:
      return Value::string(value.number().text(budget), budget);
    case Type::kTimestamp:
      return Value::string(timestampText(value, budget), budget);
    case Type::kDuration:
      return Value::string(json::concat({value.number().shifted(-9).text(budget), "s"}), budget);
    default:
      return Value::wrongType();
  }
}

}  // namespace

Value applyConversion(const Application& application) {
  const auto& [expression, operands, budget] = application;
  const Value& value = operands.front();
  switch (expression.operation) {
    case Operation::kToBoolean:
      return toBoolean(value);
    case Operation::kToInteger:
      return toNumeric(Type::kInteger, value, budget);
    case Operation::kToNumber:
      return toNumeric(Type::kNumber, value, budget);
    case Operation::kToString:
      return toString(value, budget);
    case Operation::kToTimestamp:
      return toTimestamp(value, budget);
    case Operation::kToDuration:
      return value.type() == Type::kDuration ? value : readDuration(value.text(), budget);
    default:
      return value;
  }
}

}  // namespace callgate::rules
