// Walks a resolved tree. What decides its own order of evaluation is here; the rest is handed its
// operands' values (functions.hpp). It goes on past a pending value to the operands and items that
// do not depend on it, so that one round asks for as many records as it can.
#include "rules/expression.hpp"
#include "rules/functions.hpp"

namespace callgate::rules {
namespace {

constexpr std::size_t kNodeCost = 6;
/// The most operands that a function takes, as in `text.replace(old, new)`.
constexpr std::size_t kMaxOperands = 3;

/// The error for a value that is not of the type needed, which may itself be one.
Value refusal(const Value& value) {
  return value.isError() ? value : Value::wrongType();
}

/// Folds one more operand into a run of `&&` or `all` (which false decides), or of `||` or `exists`
/// (which true decides). A deciding operand overrules errors, wherever they stand, and so a pending
/// one outranks them.
void combine(Value& result, const Value& operand, bool deciding) {
  if (operand.is(deciding)) {
    result = operand;
  } else if (operand.type() != Type::kBoolean && !result.isPending()) {
    result = refusal(operand);
  }
}

class Evaluator {
 public:
  Evaluator(Inputs* inputs, std::size_t locals, Work& work)
      : inputs_(inputs), locals_(work.allocate<Value>(locals)), work_(work) {}

  Value evaluate(const Expression& node) {
    if (!work_.spend(kNodeCost)) {
      return Value::error("The rule takes too much work.");
    }
    switch (node.operation) {
      case Operation::kLiteral:
        return node.value;
      case Operation::kVariable:
        return inputs_->variable(static_cast<Variable>(node.slot));
      case Operation::kLocal:
        return locals_[node.slot];
      case Operation::kLet:
        return inputs_->let(node.slot);
      case Operation::kHistory:
        return inputs_->history(node.value.text());
      case Operation::kField:
        return field(node);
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
  /// `map.name`, which is most of what a rule does, and so does not go through apply().
  Value field(const Expression& node) {
    const Value map = evaluate(*node.operands[0]);
    if (map.type() != Type::kMap) {
      return refusal(map);
    }
    const Value* found = map.find(node.operands[1]->value, work_);
    return found != nullptr ? *found : Value::error("There is no such field or key.");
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
    const Value condition = evaluate(*node.operands[0]);
    if (condition.type() != Type::kBoolean) {
      return refusal(condition);
    }
    return evaluate(*node.operands[condition.is(true) ? 1 : 2]);
  }

  Value collection(const Expression& node) {
    const bool isMap = node.operation == Operation::kMap;
    Value result = Value::collection(isMap ? Type::kMap : Type::kList);
    bool isPending = false;
    for (std::size_t at = 0; at < node.operands.size(); ++at) {
      const Value item = evaluate(*node.operands[at]);
      isPending |= item.isPending();
      if (isPending) {
        continue;
      }
      if (isMap && at % 2 == 0) {
        if (item.type() != Type::kString && item.type() != Type::kBoolean &&
            !item.toInteger(work_)) {
          return refusal(item);
        }
        if (result.find(item, work_) != nullptr) {
          return Value::error("A map has the same key twice.");
        }
      }
      if (!result.append(item, work_)) {
        break;
      }
    }
    return isPending ? Value::pending() : result;
  }

  /// The operands are the list or map, the variable's name, and one or two expressions.
  Value macro(const Expression& node) {
    const Value range = evaluate(*node.operands[0]);
    if (!range.isCollection()) {
      return refusal(range);
    }
    const bool isQuantifier =
        node.operation == Operation::kAll || node.operation == Operation::kExists;
    return isQuantifier ? quantify(node, range) : gather(node, range);
  }

  Value quantify(const Expression& node, const Value& range) {
    const bool deciding = node.operation == Operation::kExists;
    Value result = Value::boolean(!deciding);
    for (std::size_t at = 0; at < range.size() && !result.is(deciding) && !work_.exhausted();
         ++at) {
      locals_[node.slot] = range.item(at);
      combine(result, evaluate(*node.operands[2]), deciding);
    }
    return result;
  }

  /// `filter`, `map` and `exists_one`, in which any error is the result.
  Value gather(const Expression& node, const Value& range) {
    const bool transforms = node.operation == Operation::kTransform;
    const bool hasCondition = !transforms || node.operands.size() == 4;
    Value kept = Value::collection(Type::kList);
    bool isPending = false;
    for (std::size_t at = 0; at < range.size(); ++at) {
      locals_[node.slot] = range.item(at);
      Value item = hasCondition ? evaluate(*node.operands[2]) : Value::boolean(true);
      if (item.is(false)) {
        continue;
      }
      if (item.is(true)) {
        item = transforms ? evaluate(*node.operands.back()) : range.item(at);
      } else {
        item = refusal(item);
      }
      if (item.isPending()) {
        isPending = true;
      } else if (!kept.append(item, work_)) {
        return kept;
      }
    }
    if (isPending) {
      return Value::pending();
    }
    return node.operation == Operation::kExistsOne ? Value::boolean(kept.size() == 1) : kept;
  }

  Value apply(const Expression& node) {
    const std::size_t count = node.operands.size();
    Value values[kMaxOperands];
    bool isPending = false;
    for (std::size_t at = 0; at < count; ++at) {
      values[at] = evaluate(*node.operands[at]);
      if (values[at].isPending()) {
        isPending = true;
      } else if (values[at].isError()) {
        return values[at];
      }
    }
    if (isPending) {
      return Value::pending();
    }

    const Application application{node, {values, count}, inputs_, work_};
    if (node.operation < Operation::kSum) {
      return applyOperator(application);
    }
    if (node.operation < Operation::kToBoolean) {
      return applyMathFunction(application);
    }
    if (node.operation < Operation::kContains) {
      return applyConversion(application);
    }
    return node.operation < Operation::kGetFullYear ? applyStringFunction(application)
                                                    : applyTimeFunction(application);
  }

  Inputs* inputs_;
  Value* locals_;
  Work& work_;
};

}  // namespace

Value evaluate(const Expression& root, Inputs* inputs, std::size_t locals, Work& work) {
  return Evaluator(inputs, locals, work).evaluate(root);
}

}  // namespace callgate::rules
