// bool(), int(), double(), string() and dyn().
#include "rules/functions.hpp"

namespace callgate::rules {
namespace {

Value toBoolean(const Call& call) {
  static constexpr const char* kSpellings[][2] = {
      {"false", "true"}, {"False", "True"}, {"FALSE", "TRUE"}, {"f", "t"}, {"0", "1"}};
  const Value& value = call[0];
  for (const auto& [no, yes] : kSpellings) {
    if (value.text() == no || value.text() == yes) {
      return Value::boolean(value.text() == yes);
    }
  }
  return value.type() == Type::kBoolean ? value : Value::error("This is neither true nor false.");
}

Value toNumber(const Call& call) {
  const Value& value = call[0];
  call.work.spend(value.text().size());
  std::optional<Number> number = value.isNumeric() ? value.number() : Number::read(value.text());
  return number ? Value(Type::kNumber, std::move(*number), call.work)
                : Value::error("This text is not a number.");
}

/// It has the range of CEL's int, but divides exactly, as the data that it came from does.
Value toInteger(const Call& call) {
  Work& work = call.work;
  if (call[0].type() == Type::kTimestamp) {
    return {Type::kNumber, Fixed{secondsSince1970(call[0], work), 0}, work};
  }
  if (call[0].text().find_first_of(".eE") != std::string_view::npos) {
    return Value::error("This text is not a whole number. Use double().");
  }
  const Value number = toNumber(call);
  const Value whole =
      number.isError() ? number : Value(Type::kInteger, number.number().truncated(work), work);
  return whole.isError() ? whole : Value(Type::kNumber, whole.number(), work);
}

Value toString(const Call& call) {
  return call[0].type() == Type::kString
             ? call[0]
             : Value::string(textOf(call[0], call.work).value_or(""), call.work);
}

Value same(const Call& call) {
  return call[0];
}

const Shape* typeUnknown(Typing& /*typing*/) {
  return &anything();
}

constexpr Function kFunctions[] = {
    {"bool", Form::kFunction, "value", {kBooleans | kTexts}, 1, kBooleans, toBoolean},
    {"int", Form::kFunction, "value", {kNumbers | kTexts | kTimestamps}, 1, kNumbers, toInteger},
    {"double", Form::kFunction, "value", {kNumbers | kTexts}, 1, kNumbers, toNumber},
    {"string", Form::kFunction, "value", {kScalars}, 1, kTexts, toString},
    {"dyn", Form::kFunction, "value", {kAnyKind}, 1, kAnyKind, same, 0, typeUnknown},
};

}  // namespace

Functions conversionFunctions() {
  return kFunctions;
}

}  // namespace callgate::rules
