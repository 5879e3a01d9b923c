// bool(), int(), double(), string(), timestamp(), duration() and dyn().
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

Value toNumeric(Type type, const Value& value, Work& work) {
  if (value.isNumeric()) {
    return {type, type == Type::kInteger ? value.number().truncated(work) : value.number(), work};
  }
  if (value.type() == Type::kTimestamp && type == Type::kInteger) {
    return Value::integer(secondsSince1970(value, work));
  }
  work.spend(value.text().size());
  std::optional<Number> number = Number::read(value.text());
  if (!number ||
      (type == Type::kInteger && value.text().find_first_of(".eE") != std::string::npos)) {
    return Value::error("The value cannot be read as that kind of number.");
  }
  return {type, std::move(*number), work};
}

Value toString(const Value& value, Work& work) {
  if (value.type() == Type::kString) {
    return value;
  }
  const std::optional<std::string> text = textOf(value, work);
  return text ? Value::string(*text, work) : Value::wrongType();
}

}  // namespace

Value applyConversion(const Application& application) {
  const auto& [expression, operands, inputs, work] = application;
  const Value& value = operands.front();
  switch (expression.operation) {
    case Operation::kToBoolean:
      return toBoolean(value);
    case Operation::kToInteger:
      return toNumeric(Type::kInteger, value, work);
    case Operation::kToNumber:
      return toNumeric(Type::kNumber, value, work);
    case Operation::kToString:
      return toString(value, work);
    case Operation::kToTimestamp:
      return toTimestamp(value, work);
    case Operation::kToDuration:
      return value.type() == Type::kDuration ? value : readDuration(value.text(), work);
    default:
      return value;
  }
}

}  // namespace callgate::rules
