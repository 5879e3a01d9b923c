// The operators: comparison, joining, and looking into lists and maps.
#include "json/strings.hpp"
#include "rules/functions.hpp"

namespace callgate::rules {
namespace {

Value joinLists(std::span<const Value> lists, Work& work) {
  Value joined = Value::collection(Type::kList);
  for (const Value& list : lists) {
    for (std::size_t position = 0; position < list.size() && !joined.isError(); ++position) {
      joined.append(list.item(position), work);
    }
  }
  return joined;
}

Value order(Operation operation, const Value& left, const Value& right, Work& work) {
  const std::optional<int> sign = compare(left, right, work);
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

Value contains(const Value& collection, const Value& sought, Work& work) {
  if (collection.type() == Type::kMap) {
    return Value::boolean(collection.find(sought, work) != nullptr);
  }
  if (collection.type() != Type::kList) {
    return Value::wrongType();
  }
  for (std::size_t position = 0; position < collection.size() && !work.exhausted(); ++position) {
    if (equal(collection.item(position), sought, work)) {
      return Value::boolean(true);
    }
  }
  return Value::boolean(false);
}

Value pick(const Value& collection, const Value& key, Work& work) {
  if (collection.type() == Type::kMap) {
    const Value* found = collection.find(key, work);
    return found != nullptr ? *found : Value::error("There is no such field or key.");
  }
  const std::optional<std::int64_t> position = key.toInteger(work);
  if (collection.type() != Type::kList || !position) {
    return Value::wrongType();
  }
  if (static_cast<std::uint64_t>(*position) >= collection.size()) {
    return Value::error("The index is outside the list.");
  }
  return collection.item(static_cast<std::size_t>(*position));
}

Value size(const Value& value, Work& work) {
  if (value.type() == Type::kString) {
    work.spend(value.text().size() / 4);
    return Value::integer(static_cast<std::int64_t>(json::countCodePoints(value.text())));
  }
  return value.isCollection() ? Value::integer(static_cast<std::int64_t>(value.size()))
                              : Value::wrongType();
}

}  // namespace

Value applyOperator(const Application& application) {
  const auto& [expression, operands, inputs, work] = application;
  const Operation operation = expression.operation;
  const Value& left = operands.front();
  const Value& right = operands.back();
  switch (operation) {
    case Operation::kNot:
      return left.type() == Type::kBoolean ? Value::boolean(left.is(false)) : Value::wrongType();
    case Operation::kNegate:
      return calculate(
          Operation::kSubtract,
          Value(left.type() == Type::kDuration ? Type::kDuration : Type::kInteger, Fixed(), work),
          left, work);
    case Operation::kEqual:
    case Operation::kNotEqual:
      return Value::boolean(equal(left, right, work) == (operation == Operation::kEqual));
    case Operation::kLess:
    case Operation::kLessOrEqual:
    case Operation::kGreater:
    case Operation::kGreaterOrEqual:
      return order(operation, left, right, work);
    case Operation::kIn:
      return contains(right, left, work);
    case Operation::kIndex:
      return pick(left, right, work);
    case Operation::kHas:
      // `user` is null for an anonymous visitor, who has no field rather than a faulty one.
      if (left.isNull()) {
        return Value::boolean(false);
      }
      return left.type() == Type::kMap ? contains(left, right, work) : Value::wrongType();
    case Operation::kSize:
      return size(left, work);
    case Operation::kLookup:
      return inputs->lookUp(left.text(),
                            operands.size() > 1 ? right : Value::collection(Type::kMap));
    default:
      break;
  }
  if (operation == Operation::kAdd && left.type() == right.type()) {
    if (left.type() == Type::kString) {
      return Value::string(json::concat({left.text(), right.text()}), work);
    }
    if (left.type() == Type::kList) {
      return joinLists(operands, work);
    }
  }
  return calculate(operation, left, right, work);
}

}  // namespace callgate::rules
