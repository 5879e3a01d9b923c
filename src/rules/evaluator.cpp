// Walks a resolved tree. What decides its own order of evaluation is here; the rest is handed its
// operands' values (functions.hpp).
#include <array>

#include "rules/expression.hpp"
#include "rules/functions.hpp"

namespace callgate::rules {
namespace {

constexpr std::size_t kNodeCost = 6;
/// The most operands that a function takes, as in `text.replace(old, new)`.
constexpr std::size_t kMaxOperands = 3;

/// Folds one more operand into a run of `&&` or `all` (which false decides), or of `||` or `exists`
/// (which true decides). A deciding operand overrules errors, wherever they stand.
void combine(Value& result, Value operand, bool deciding) {
  if (operand.is(deciding) || operand.isError()) {
    result = std::move(operand);
  } else if (operand.type() != Type::kBoolean) {
    result = Value::wrongType();
  }
}

/// The error for a value that is not of the type needed, which may itself be one.
Value refusal(Value value) {
  return value.isError() ? std::move(value) : Value::wrongType();
}

class Evaluator {
 public:
  Evaluator(const Inputs& inputs, json::Budget& budget) : inputs_(inputs), budget_(budget) {}

  Value evaluate(const Expression& node) {
    if (!budget_.spend(kNodeCost)) {
      return Value::error("The rule takes too much work.");
    }
    switch (node.operation) {
      case Operation::kLiteral:
        return node.value;
      case Operation::kVariable:
        return variable(node.slot);
      case Operation::kAnd:
      case Operation::kOr:
        return logical(node, node.operation == Operation::kOr);
      case Operation::kConditional:
        return conditional(node);
      case Operation::kList:
      case Operation::kMap:
        return collection(node);
      case Operation::kAll:
      case Operation::kExists:
      case Operation::kExistsOne:
      case Operation::kFilter:
      case Operation::kTransform:
        return macro(node);
      default:
        return apply(node);
    }
  }

 private:
  Value variable(std::size_t slot) {
    switch (slot) {
      case kArguments:
        return {inputs_.arguments, budget_};
      case kUser:
        return {inputs_.user, budget_};
      case kCalls:
        return {inputs_.calls, budget_};
      case kAudience:
        return Value::string(std::string(inputs_.audience), budget_);
      case kNow:
        return timestampAt(inputs_.now, budget_);
      default:
        return variables_[slot - kInputCount];
    }
  }

  Value logical(const Expression& node, bool deciding) {
    Value result = Value::boolean(!deciding);
    for (const auto& operand : node.operands) {
      combine(result, evaluate(*operand), deciding);
      if (result.is(deciding)) {
        break;
      }
    }
    return result;
  }

  Value conditional(const Expression& node) {
    Value condition = evaluate(*node.operands[0]);
    if (condition.type() != Type::kBoolean) {
      return refusal(std::move(condition));
    }
    return evaluate(*node.operands[condition.is(true) ? 1 : 2]);
  }

  Value collection(const Expression& node) {
    const bool isMap = node.operation == Operation::kMap;
    Value result = Value::collection(isMap ? Type::kMap : Type::kList);
    for (std::size_t at = 0; at < node.operands.size() && !result.isError(); ++at) {
      Value item = evaluate(*node.operands[at]);
      if (isMap && at % 2 == 0) {
        if (item.type() != Type::kString && item.type() != Type::kBoolean &&
            !item.toInteger(budget_)) {
          return refusal(std::move(item));
        }
        if (!result.find(item, budget_).isError()) {
          return Value::error("A map has the same key twice.");
        }
      }
      result.append(std::move(item), budget_);
    }
    return result;
  }

  /// The operands are the list or map, the variable's name, and one or two expressions.
  Value macro(const Expression& node) {
    Value range = evaluate(*node.operands[0]);
    if (range.type() != Type::kList && range.type() != Type::kMap) {
      return refusal(std::move(range));
    }
    variables_.push_back(Value());
    const bool isQuantifier =
        node.operation == Operation::kAll || node.operation == Operation::kExists;
    Value result = isQuantifier ? quantify(node, range) : gather(node, range);
    variables_.pop_back();
    return result;
  }

  Value quantify(const Expression& node, const Value& range) {
    const bool deciding = node.operation == Operation::kExists;
    Value result = Value::boolean(!deciding);
    for (std::size_t at = 0; at < range.size() && !result.is(deciding) && !budget_.exhausted();
         ++at) {
      variables_.back() = range.item(at, budget_);
      combine(result, evaluate(*node.operands[2]), deciding);
    }
    return result;
  }

  /// `filter`, `map` and `exists_one`, in which any error is the result.
  Value gather(const Expression& node, const Value& range) {
    const bool transforms = node.operation == Operation::kTransform;
    const bool hasCondition = !transforms || node.operands.size() == 4;
    Value kept = Value::collection(Type::kList);
    for (std::size_t at = 0; at < range.size(); ++at) {
      variables_.back() = range.item(at, budget_);
      Value condition = hasCondition ? evaluate(*node.operands[2]) : Value::boolean(true);
      if (condition.type() != Type::kBoolean) {
        return refusal(std::move(condition));
      }
      if (condition.is(true) &&
          !kept.append(transforms ? evaluate(*node.operands.back()) : variables_.back(), budget_)) {
        return kept;
      }
    }
    return node.operation == Operation::kExistsOne ? Value::boolean(kept.size() == 1) : kept;
  }

  Value apply(const Expression& node) {
    std::array<Value, kMaxOperands> values;
    for (std::size_t at = 0; at < node.operands.size(); ++at) {
      values[at] = evaluate(*node.operands[at]);
      if (values[at].isError()) {
        return std::move(values[at]);
      }
    }
    const Application application{node, std::span(values).first(node.operands.size()), budget_};
    if (node.operation >= Operation::kGetFullYear) {
      return applyTimeFunction(application);
    }
    if (node.operation >= Operation::kContains) {
      return applyStringFunction(application);
    }
    return node.operation >= Operation::kToBoolean ? applyConversion(application)
                                                   : applyOperator(application);
  }

  const Inputs& inputs_;
  json::Budget& budget_;
  std::vector<Value> variables_;
};

}  // namespace

Value evaluate(const Expression& root, const Inputs& inputs, json::Budget& budget) {
  return Evaluator(inputs, budget).evaluate(root);
}

}  // namespace callgate::rules
