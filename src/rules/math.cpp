// Arithmetic, and the functions of numbers and of lists of them.
#include "json/strings.hpp"
#include "rules/functions.hpp"

namespace callgate::rules {
namespace {

constexpr std::size_t kItemCost = 8;
constexpr std::int64_t kMaxPlaces = 20;

/// Arithmetic is told apart by its operator's symbol, and rounding by its direction.
constexpr int kDown = -1;
constexpr int kNearest = 0;
constexpr int kUp = 1;

/// The type of `left + right` or `left - right`, or kError.
Type typeOfSum(Type left, Type right, bool isDifference) {
  if (right == Type::kDuration && (left == Type::kTimestamp || left == Type::kDuration)) {
    return left;
  }
  if (right == Type::kTimestamp && left == (isDifference ? Type::kTimestamp : Type::kDuration)) {
    return isDifference ? Type::kDuration : Type::kTimestamp;
  }
  return Type::kError;
}

/// Leaves the result in `left`. False means that it takes a Number.
bool calculateFixed(int operation, Fixed& left, Fixed right) {
  if (operation == '*') {
    constexpr auto kMost = static_cast<double>(Fixed::kMaxUnits);
    const double product = static_cast<double>(left.units) * static_cast<double>(right.units);
    if (product < -kMost || product > kMost) {
      return false;
    }
    left = {left.units * right.units, left.exponent + right.exponent};
    return true;
  }
  if (operation == '/' || !left.alignWith(right)) {
    return false;
  }
  if (operation != '%') {
    left.units += operation == '+' ? right.units : -right.units;
  } else if (right.units != 0) {
    left.units %= right.units;
  } else {
    return false;
  }
  return true;
}

[[gnu::noinline]] Value calculateExactly(int operation, Type type, const Value& left,
                                         const Value& right, Work& work) {
  const Number first = left.number();
  const Number second = right.number();
  if (operation == '+' || operation == '-') {
    return {type, first.plus(operation == '+' ? second : second.negated(), work), work};
  }
  if (operation == '*') {
    return {type, first.times(second, work), work};
  }
  if (second.isZero()) {
    return Value::error("Division by zero.");
  }
  Number result = first.over(second, work);
  if (type == Type::kInteger || operation == '%') {
    result = result.truncated(work);
  }
  if (operation == '%') {
    result = first.plus(result.times(second, work).negated(), work);
  }
  return {type, std::move(result), work};
}

Value calculate(int operation, const Value& left, const Value& right, Work& work) {
  Type type = Type::kError;
  if (left.isNumeric() && right.isNumeric()) {
    type = left.type() == right.type() ? left.type() : Type::kNumber;
  } else if (isDecimal(left) || isDecimal(right)) {
    return calculate(operation, asNumber(left, work), asNumber(right, work), work);
  } else if (operation == '+' || operation == '-') {
    type = typeOfSum(left.type(), right.type(), operation == '-');
  }
  if (type == Type::kError) {
    return notANumber(left.isNumeric() ? right : left);
  }
  if (left.isFixed() && right.isFixed()) {
    if (Fixed result = left.fixed(); calculateFixed(operation, result, right.fixed())) {
      return {type, result, work};
    }
  }
  return calculateExactly(operation, type, left, right, work);
}

Value arithmetic(const Call& call) {
  const Value result = calculate(call.variant, call[0], call[1], call.work);
  const Value& timestamp = call[call[0].isDate() ? 0 : 1];
  return timestamp.isDate() ? keepingDate(timestamp, result, call.work) : result;
}

Value plus(const Call& call) {
  const Value& left = call[0];
  const Value& right = call[1];
  if (left.type() == Type::kString && right.type() == Type::kString) {
    if (isDecimal(left) && isDecimal(right)) {
      return Value::error(
          "Both texts are numbers, so + is ambiguous. Write double(a) + double(b), or "
          "[a, b].join().");
    }
    return Value::string(json::concat({left.text(), right.text()}), call.work);
  }
  if (left.type() != Type::kList || right.type() != Type::kList) {
    return arithmetic(call);
  }
  Value joined = Value::collection(Type::kList);
  for (const Value* list : {&left, &right}) {
    for (std::size_t position = 0; position < list->size() && !joined.isError(); ++position) {
      joined.append(list->item(position), call.work);
    }
  }
  return joined;
}

const Shape* typeSum(Typing& typing) {
  const Shape& left = typing[0];
  const Shape& right = typing[1];
  const bool isDifference = typing.variant == '-';
  const Kinds numbers = isDifference
                            ? left.usable() & right.usable()
                            : (left.kinds & right.usable()) | (left.usable() & right.kinds);
  Kinds kinds =
      (numbers & kNumbers) | (isDifference ? 0 : left.kinds & right.kinds & (kTexts | kLists));
  for (const Type first : {Type::kTimestamp, Type::kDuration}) {
    for (const Type second : {Type::kTimestamp, Type::kDuration}) {
      if ((left.kinds & bitOf(first)) != 0 && (right.kinds & bitOf(second)) != 0) {
        kinds |= bitOf(typeOfSum(first, second, isDifference)) & kTimes;
      }
    }
  }
  if (kinds == 0 && left.usable() != 0 && right.usable() != 0) {
    return typing.refuse({"this cannot take ", describe(left.kinds), ", and ",
                          describe(right.kinds), ". Convert one, as with string() or duration()."});
  }
  Shape& shape = plainShape(kinds & ~kLists, typing.memory);
  shape.isWording = true;
  if (shape.isMixed() && !(left.isKnown() && right.isKnown())) {
    return &anything();
  }
  if ((kinds & kLists) == 0) {
    return &shape;
  }
  const Shape& item = either(left.content(Type::kList, typing.memory),
                             right.content(Type::kList, typing.memory), typing.memory);
  return &either(shape, typing.memory.make<Built>(kLists, item), typing.memory);
}

Value negate(const Call& call) {
  const Type type = call[0].type() == Type::kDuration ? Type::kDuration : Type::kInteger;
  return calculate('-', Value(type, Fixed(), call.work), call[0], call.work);
}

const Shape* typeNegate(Typing& typing) {
  return typing[0].isKnown()
             ? &plainShape(typing[0].usable() & (kNumbers | kDurations), typing.memory)
             : &anything();
}

Value absolute(const Call& call) {
  return compare(call[0], Value::integer(0), call.work) < 0 ? negate(call) : call[0];
}

Value sum(const Call& call) {
  const Value& list = call[0];
  Value total = Value::integer(0);
  for (std::size_t at = 0; at < list.size() && !total.isError() && call.work.spend(kItemCost);
       ++at) {
    total = calculate('+', total, list.item(at), call.work);
  }
  return total;
}

const Shape* typeTotal(Typing& typing) {
  return typing.items(kNumbers) != nullptr ? &plainShape(kNumbers, typing.memory) : nullptr;
}

Value extreme(const Call& call) {
  const Value& list = call[0];
  if (list.size() == 0) {
    return Value::error("An empty list has no least or greatest item.");
  }
  Value best = list.item(0);
  for (std::size_t at = 0; at < list.size() && call.work.spend(kItemCost); ++at) {
    const Value sign = order(list.item(at), best, call.work);
    if (sign.isError()) {
      return sign;
    }
    if (sign.fixed().units * call.variant > 0) {
      best = list.item(at);
    }
  }
  return best;
}

const Shape* typeExtreme(Typing& typing) {
  return typing.items(kScalars);
}

/// `round` takes a half away from zero, as invoices do.
Value rounded(const Call& call) {
  Work& work = call.work;
  const auto places = call.count > 1 ? call[1].toInteger(work) : 0;
  if (!places || *places < -kMaxPlaces || *places > kMaxPlaces) {
    return Value::error("The number of decimal places is not a whole number from -20 to 20.");
  }
  const Number scaled = call[0].number().shifted(static_cast<int>(*places));
  const int away = scaled.isNegative() ? kDown : kUp;
  const Number half = Number(std::int64_t{5} * away).shifted(-1);
  Number whole = (call.variant == kNearest ? scaled.plus(half, work) : scaled).truncated(work);
  if (call.variant == away && whole.compare(scaled, work) != 0) {
    whole = whole.plus(Number(away), work);
  }
  return {call[0].type(), whole.shifted(-static_cast<int>(*places)), work};
}

constexpr Kinds kTerms = kNumbers | kTimes;
constexpr Kinds kAddends = kTerms | kTexts | kLists;

constexpr Function kFunctions[] = {
    {"+", Form::kOperator, "", {kAddends, kAddends}, 2, kAddends, plus, '+', typeSum},
    {"-", Form::kOperator, "", {kNumbers | kDurations}, 1, kTerms, negate, 0, typeNegate},
    {"-", Form::kOperator, "", {kTerms, kTerms}, 2, kTerms, arithmetic, '-', typeSum},
    {"*", Form::kOperator, "", {kNumbers, kNumbers}, 2, kNumbers, arithmetic, '*'},
    {"/", Form::kOperator, "", {kNumbers, kNumbers}, 2, kNumbers, arithmetic, '/'},
    {"%", Form::kOperator, "", {kNumbers, kNumbers}, 2, kNumbers, arithmetic, '%'},
    {"abs", Form::kEither, "", {kNumbers}, 1, kNumbers, absolute},
    {"round", Form::kEither, "places", {kNumbers, kNumbers}, 1, kNumbers, rounded, kNearest},
    {"floor", Form::kEither, "places", {kNumbers, kNumbers}, 1, kNumbers, rounded, kDown},
    {"ceil", Form::kEither, "places", {kNumbers, kNumbers}, 1, kNumbers, rounded, kUp},
    {"sum", Form::kEither, "", {kLists}, 1, kNumbers, sum, 0, typeTotal},
    {"min",
     Form::kEither,
     "",
     {kLists},
     1,
     kScalars,
     extreme,
     kDown,
     typeExtreme,
     Trait::kVariadic},
    {"max", Form::kEither, "", {kLists}, 1, kScalars, extreme, kUp, typeExtreme, Trait::kVariadic},
};

}  // namespace

Functions mathFunctions() {
  return kFunctions;
}

}  // namespace callgate::rules
