// Arithmetic, comparison, and looking into lists and maps.
#include "json/strings.hpp"
#include "rules/functions.hpp"

namespace callgate::rules {
namespace {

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

Value calculate(Operation operation, const Value& left, const Value& right, json::Budget& budget) {
  Type type = Type::kError;
  if (left.isNumeric() && right.isNumeric()) {
    type = left.type() == right.type() ? left.type() : Type::kNumber;
  } else if (operation == Operation::kAdd || operation == Operation::kSubtract) {
    type = typeOfSum(left.type(), right.type(), operation == Operation::kSubtract);
  }
  if (type == Type::kError) {
    return Value::wrongType();
  }

  const Number& first = left.number();
  const Number& second = right.number();
  if (operation == Operation::kAdd || operation == Operation::kSubtract) {
    return {type, first.plus(operation == Operation::kAdd ? second : second.negated(), budget),
            budget};
  }
  if (operation == Operation::kMultiply) {
    return {type, first.times(second, budget), budget};
  }
  if (second.isZero()) {
    return Value::error("Division by zero.");
  }
  Number result = first.over(second, budget);
  if (type == Type::kInteger || operation == Operation::kRemainder) {
    result = result.truncated(budget);
  }
  if (operation == Operation::kRemainder) {
    result = first.plus(result.times(second, budget).negated(), budget);
  }
  return {type, std::move(result), budget};
}

Value joinLists(std::span<const Value> lists, json::Budget& budget) {
  Value joined = Value::collection(Type::kList);
  for (const Value& list : lists) {
    for (std::size_t position = 0; position < list.size() && !joined.isError(); ++position) {
      joined.append(list.item(position, budget), budget);
    }
  }
  return joined;
}

Value sum(const Value& list, json::Budget& budget) {
  Value total = Value::integer(0);
  for (std::size_t position = 0; position < list.size() && !budget.exhausted(); ++position) {
    total = calculate(Operation::kAdd, total, list.item(position, budget), budget);
  }
  return total;
}

Value order(Operation operation, const Value& left, const Value& right, json::Budget& budget) {
  const std::optional<int> sign = compare(left, right, budget);
  if (!sign) {
    return Value::wrongType();
  }
  if (*sign == 0) {
    return Value::boolean(operation == Operation::kLessOrEqual ||
                          operation == Operation::kGreaterOrEqual);
  }
  return Value::boolean((*sign < 0) ==
                        (operation == Operation::kLess || operation == Operation::kLessOrEqual));
}

Value contains(const Value& collection, const Value& sought, json::Budget& budget) {
  if (collection.type() == Type::kMap) {
    return Value::boolean(!collection.find(sought, budget).isError());
  }
  if (collection.type() != Type::kList) {
    return Value::wrongType();
  }
  for (std::size_t position = 0; position < collection.size() && !budget.exhausted(); ++position) {
    if (equal(collection.item(position, budget), sought, budget)) {
      return Value::boolean(true);
    }
  }
  return Value::boolean(false);
}

Value lookUp(const Value& collection, const Value& key, json::Budget& budget) {
  if (collection.type() == Type::kMap) {
    return collection.find(key, budget);
  }
  const std::optional<std::int64_t> position = key.toInteger(budget);
  if (collection.type() != Type::kList || !position) {
    return Value::wrongType();
  }
  if (static_cast<std::uint64_t>(*position) >= collection.size()) {
    return Value::error("The index is outside the list.");
  }
  return collection.item(static_cast<std::size_t>(*position), budget);
}

Value size(const Value& value, json::Budget& budget) {
  if (value.type() == Type::kString) {
    budget.spend(value.text().size() / 4);
    return Value::integer(static_cast<std::int64_t>(json::countCodePoints(value.text())));
  }
  return value.type() == Type::kList || value.type() == Type::kMap
             ? Value::integer(static_cast<std::int64_t>(value.size()))
             : Value::wrongType();
}

}  // namespace

Value applyOperator(const Application& application) {
  const auto& [expression, operands, budget] = application;
  const Operation operation = expression.operation;
  const Value& left = operands.front();
  const Value& right = operands.back();
  switch (operation) {
    case Operation::kNot:
      return left.type() == Type::kBoolean ? Value::boolean(left.is(false)) : Value::wrongType();
    case Operation::kNegate:
      return calculate(Operation::kSubtract,
                       Value(left.type() == Type::kDuration ? Type::kDuration : Type::kInteger,
                             Number(0), budget),
                       left, budget);
    case Operation::kEqual:
    case Operation::kNotEqual:
      return Value::boolean(equal(left, right, budget) == (operation == Operation::kEqual));
    case Operation::kLess:
    case Operation::kLessOrEqual:
    case Operation::kGreater:
    case Operation::kGreaterOrEqual:
      return order(operation, left, right, budget);
    case Operation::kIn:
      return contains(right, left, budget);
    case Operation::kField:
    case Operation::kIndex:
      return lookUp(left, right, budget);
    case Operation::kHas:
      // `user` is null for an anonymous visitor, who has no field rather than a faulty one.
      if (left.type() == Type::kNull) {
        return Value::boolean(false);
      }
      return left.type() == Type::kMap ? contains(left, right, budget) : Value::wrongType();
    case Operation::kSize:
      return size(left, budget);
    case Operation::kSum:
      return left.type() == Type::kList ? sum(left, budget) : Value::wrongType();
    default:
      break;
  }
  if (operation == Operation::kAdd && left.type() == right.type()) {
    if (left.type() == Type::kString) {
      return Value::string(json::concat({left.text(), right.text()}), budget);
    }
    if (left.type() == Type::kList) {
      return joinLists(operands, budget);
    }
  }
  return calculate(operation, left, right, budget);
}

}  // namespace callgate::rules
