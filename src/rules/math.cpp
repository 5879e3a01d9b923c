// Arithmetic, and the functions of numbers and of lists of them.
#include "rules/functions.hpp"

namespace callgate::rules {
namespace {

constexpr std::size_t kItemCost = 8;
constexpr std::int64_t kMaxPlaces = 20;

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
bool calculateFixed(Operation operation, Fixed& left, Fixed right) {
  if (operation == Operation::kMultiply) {
    constexpr auto kMost = static_cast<double>(Fixed::kMaxUnits);
    const double product = static_cast<double>(left.units) * static_cast<double>(right.units);
    if (product < -kMost || product > kMost) {
      return false;
    }
    left = {left.units * right.units, left.exponent + right.exponent};
    return true;
  }
  if (operation == Operation::kDivide || !left.alignWith(right)) {
    return false;
  }
  if (operation != Operation::kRemainder) {
    left.units += operation == Operation::kAdd ? right.units : -right.units;
  } else if (right.units != 0) {
    left.units %= right.units;
  } else {
    return false;
  }
  return true;
}

[[gnu::noinline]] Value calculateExactly(Operation operation, Type type, const Value& left,
                                         const Value& right, Work& work) {
  const Number first = left.number();
  const Number second = right.number();
  if (operation == Operation::kAdd || operation == Operation::kSubtract) {
    return {type, first.plus(operation == Operation::kAdd ? second : second.negated(), work), work};
  }
  if (operation == Operation::kMultiply) {
    return {type, first.times(second, work), work};
  }
  if (second.isZero()) {
    return Value::error("Division by zero.");
  }
  Number result = first.over(second, work);
  if (type == Type::kInteger || operation == Operation::kRemainder) {
    result = result.truncated(work);
  }
  if (operation == Operation::kRemainder) {
    result = first.plus(result.times(second, work).negated(), work);
  }
  return {type, std::move(result), work};
}

Value sum(const Value& list, Work& work) {
  Value total = Value::integer(0);
  for (std::size_t position = 0; position < list.size() && work.spend(kItemCost); ++position) {
    total = calculate(Operation::kAdd, total, list.item(position), work);
  }
  return total;
}

Value extreme(const Value& list, bool isGreatest, Work& work) {
  if (list.size() == 0) {
    return Value::error("An empty list has no least or greatest item.");
  }
  Value best = list.item(0);
  for (std::size_t position = 0; position < list.size() && work.spend(kItemCost); ++position) {
    const std::optional<int> sign = compare(list.item(position), best, work);
    if (!sign) {
      return Value::wrongType();
    }
    if (isGreatest ? *sign > 0 : *sign < 0) {
      best = list.item(position);
    }
  }
  return best;
}

/// `round` takes a half away from zero, as invoices do.
Value rounded(Operation operation, const Value& value, int places, Work& work) {
  const Number scaled = value.number().shifted(places);
  const int away = scaled.isNegative() ? -1 : 1;
  const Number half = Number(std::int64_t{5} * away).shifted(-1);
  Number whole =
      (operation == Operation::kRound ? scaled.plus(half, work) : scaled).truncated(work);
  if (operation == (away > 0 ? Operation::kCeiling : Operation::kFloor) &&
      whole.compare(scaled, work) != 0) {
    whole = whole.plus(Number(away), work);
  }
  return {value.type(), whole.shifted(-places), work};
}

}  // namespace

Value calculate(Operation operation, const Value& left, const Value& right, Work& work) {
  Type type = Type::kError;
  if (left.isNumeric() && right.isNumeric()) {
    type = left.type() == right.type() ? left.type() : Type::kNumber;
  } else if (operation == Operation::kAdd || operation == Operation::kSubtract) {
    type = typeOfSum(left.type(), right.type(), operation == Operation::kSubtract);
  }
  if (type == Type::kError) {
    return Value::wrongType();
  }
  if (left.isFixed() && right.isFixed()) {
    if (Fixed result = left.fixed(); calculateFixed(operation, result, right.fixed())) {
      return {type, result, work};
    }
  }
  return calculateExactly(operation, type, left, right, work);
}

Value applyMathFunction(const Application& application) {
  const auto& [expression, operands, inputs, work] = application;
  const Operation operation = expression.operation;
  const Value& value = operands[0];
  if (operation <= Operation::kMaximum) {
    if (value.type() != Type::kList) {
      return Value::wrongType();
    }
    return operation == Operation::kSum ? sum(value, work)
                                        : extreme(value, operation == Operation::kMaximum, work);
  }
  if (!value.isNumeric()) {
    return Value::wrongType();
  }
  if (operation == Operation::kAbsolute) {
    const Value zero = Value::integer(0);
    return compare(value, zero, work) < 0 ? calculate(Operation::kSubtract, zero, value, work)
                                          : value;
  }
  const auto places = operands.size() > 1 ? operands[1].toInteger(work) : 0;
  if (!places || *places < -kMaxPlaces || *places > kMaxPlaces) {
    return Value::error("The number of decimal places is not a whole number from -20 to 20.");
  }
  return rounded(operation, value, static_cast<int>(*places), work);
}

}  // namespace callgate::rules
