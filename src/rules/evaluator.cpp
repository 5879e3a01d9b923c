// Walks a tree by its bindings. What decides its own order of evaluation is here; the rest is
// handed its operands' values (functions.hpp). It goes on past a pending value to the operands and
// items that do not depend on it, so that one round asks for as many records as it can.
#include "rules/functions.hpp"

namespace callgate::rules {
namespace {

constexpr std::size_t kNodeCost = 6;
constexpr std::size_t kCauseCost = 64;
/// Keys with more digits are ids rather than positions.
constexpr std::size_t kPositionDigits = 3;

class Evaluator {
 public:
  Evaluator(const Program& program, Inputs* inputs, Work& work)
      : program_(program),
        bindings_(program.bindings),
        inputs_(inputs),
        coverage_(inputs != nullptr ? inputs->coverage : nullptr),
        locals_(program.locals > 0 ? work.allocate<Value>(program.locals) : nullptr),
        work_(work) {}

  [[gnu::noinline]] Value evaluate(const Node& node) {
    const Binding& binding = bindings_[node.id];
    if (!work_.spend(kNodeCost)) [[unlikely]] {
      return Value::error("The rule takes too much work.");
    }
    Value value = binding.isConstant ? binding.value : step(node, binding);
    if (value.isError()) [[unlikely]] {
      value = place(value, node);
    }
    if (coverage_ != nullptr && binding.condition != 0) [[unlikely]] {
      cover(value, binding);
    }
    return value;
  }

 private:
  Value step(const Node& node, const Binding& binding) {
    switch (binding.step) {
      case Step::kVariable:
        return inputs_->variable(static_cast<Variable>(binding.slot));
      case Step::kLocal:
        return locals_[binding.slot];
      case Step::kLet:
        return inputs_->let(binding.slot);
      case Step::kHistory:
        return inputs_->history(binding.value.text());
      case Step::kField:
        return field(node, binding);
      case Step::kHas:
        return has(node[0]);
      case Step::kAnd:
      case Step::kOr:
        return logical(node, binding.step == Step::kOr);
      case Step::kConditional:
        return conditional(node);
      case Step::kOrValue:
        return orValue(node);
      case Step::kList:
      case Step::kMap:
        return collection(node);
      case Step::kCall:
      case Step::kCallOnList:
        return call(node, binding);
      case Step::kLookup:
        return lookUp(node);
      default:
        return macro(node, binding);
    }
  }

  [[gnu::cold]] void cover(const Value& value, const Binding& binding) const {
    char& seen = coverage_[program_.firstCondition + binding.condition - 1];
    if (value.is(true)) {
      seen |= Inputs::kWasTrue;
    } else if (value.is(false) || value.isNull() || value.isAbsent()) {
      seen |= Inputs::kWasFalse;
    }
  }

  /// Gives an error that has just arisen its cause. Any other passes through.
  [[gnu::cold]] Value place(const Value& error, const Node& node, const Value* given = nullptr,
                            std::size_t count = 0) const {
    if (error.isPending() || error.cause() != nullptr || !work_.spend(kCauseCost)) {
      return error;
    }
    auto& cause = work_.make<Cause>(Cause{error.text(), &program_, &node, {}, 0});
    for (; cause.count < count && cause.count < std::size(cause.given); ++cause.count) {
      cause.given[cause.count] = given[cause.count];
    }
    const bool isTolerated = error.isMismatch() && program_.isTolerant[node.id];
    return (isTolerated ? Value::absent() : error).causedBy(cause);
  }

  /// The error for an operand that is not of the kind needed, which may itself be one.
  [[gnu::cold]] Value refuse(const Value& operand, const Node& node) const {
    return place(refusal(operand), node, &operand, operand.isError() ? 0 : 1);
  }

  Value field(const Node& node, const Binding& binding) {
    const Value map = evaluate(node[0]);
    if (map.type() != Type::kMap) [[unlikely]] {
      return refuse(map, node);
    }
    if (const Value* found = map.find(binding.value, work_)) {
      return *found;
    }
    const bool isAbsent = binding.mayLack || program_.isTolerant[node.id];
    return isAbsent ? Value::absent() : place(Value::error(kNoSuchField), node, &map, 1);
  }

  /// Null has no fields, as an anonymous `user` has none; and a field that is null is not there.
  [[gnu::cold]] Value has(const Node& selection) {
    const Value map = evaluate(selection[0]);
    if (map.type() != Type::kMap) {
      const bool isLacking = map.isNull() || (map.isAbsent() && isOptionalChain(selection));
      return isLacking ? Value::boolean(false) : refuse(map, selection);
    }
    const Value* found = map.find(selection.value, work_);
    if (found != nullptr && found->isError()) {
      return *found;
    }
    return Value::boolean(found != nullptr && !found->isNull());
  }

  /// Folds one more operand into a run of `&&` or `all` (which false decides), or of `||` or
  /// `exists` (which true decides). A deciding operand overrules errors, wherever they stand, and
  /// so a pending one outranks them. A fault outranks an absence, so that it is heard of.
  void combine(Value& result, const Value& operand, bool deciding, const Node& node) const {
    if (operand.is(deciding)) {
      result = operand;
    } else if (operand.type() != Type::kBoolean && !result.isPending() &&
               (operand.isPending() || !result.isFault())) {
      result = refuse(operand, node);
    }
  }

  Value logical(const Node& node, bool deciding) {
    Value result = Value::boolean(!deciding);
    for (std::size_t at = 0; at < node.count && !result.is(deciding); ++at) {
      combine(result, evaluate(node[at]), deciding, node);
    }
    return result;
  }

  Value conditional(const Node& node) {
    const Value condition = evaluate(node[0]);
    if (condition.type() != Type::kBoolean) {
      return refuse(condition, node);
    }
    return evaluate(node[condition.is(true) ? 1 : 2]);
  }

  [[gnu::cold]] Value orValue(const Node& node) {
    const Value value = evaluate(node[0]);
    return value.isNull() || value.isAbsent() ? evaluate(node[1]) : value;
  }

  [[gnu::cold]] Value lookUp(const Node& node) {
    const Value arguments = node.count > 1 ? evaluate(node[1]) : Value::collection(Type::kMap);
    return arguments.type() == Type::kMap ? inputs_->lookUp(node[0].value.text(), arguments)
                                          : refuse(arguments, node);
  }

  [[gnu::cold]] Value collection(const Node& node) {
    const bool isMap = node.syntax == Syntax::kMap;
    Value result = Value::collection(isMap ? Type::kMap : Type::kList);
    bool isPending = false;
    for (std::size_t at = 0; at < node.count; ++at) {
      const Value item = evaluate(node[at]);
      isPending |= item.isPending();
      if (isPending) {
        continue;
      }
      if (isMap && at % 2 == 0) {
        if (item.type() != Type::kString && item.type() != Type::kBoolean &&
            !item.toInteger(work_)) {
          return item.isNumeric() ? Value::error("A key is not whole.") : refuse(item, node);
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

  /// The operands are the list or map, the names of the variables, and one or two expressions.
  [[gnu::cold]] Value macro(const Node& node, const Binding& binding) {
    const Value range = evaluate(node[0]);
    if (range.type() != Type::kList && (!range.isCollection() || binding.step == Step::kSortBy)) {
      return refuse(range, node);
    }
    if (binding.variables == 1 && !binding.takesKeys && !program_.isTolerant[node.id] &&
        hasPositionsForKeys(range, kPositionDigits, work_)) {
      return Value::error(kFilteredList);
    }
    if (binding.step != Step::kAll && binding.step != Step::kExists) {
      return gather(node, binding, range);
    }
    const bool deciding = binding.step == Step::kExists;
    Value result = Value::boolean(!deciding);
    for (std::size_t at = 0; at < range.size() && !result.is(deciding) && !work_.exhausted();
         ++at) {
      enter(binding, range, at);
      combine(result, evaluate(node[node.count - 1]), deciding, node);
    }
    return result;
  }

  /// One variable is a list's item or a map's key. Two are a position or key, and its value.
  void enter(const Binding& binding, const Value& range, std::size_t at) {
    Value* variables = locals_ + binding.slot;
    variables[0] = range.item(at);
    if (binding.variables == 2 && range.type() == Type::kMap) {
      variables[1] = range.content(at);
    } else if (binding.variables == 2) {
      variables[0] = Value::integer(static_cast<std::int64_t>(at));
      variables[1] = range.item(at);
    }
  }

  /// The macros that visit every item, in which any error is the result.
  [[gnu::cold]] Value gather(const Node& node, const Binding& binding, const Value& range) {
    const Node& first = node[1 + binding.variables];
    const Node& last = node[node.count - 1];
    const bool hasCondition = bindings_[first.id].condition != 0;
    const bool transforms = bindings_[last.id].condition == 0;
    Value kept = Value::collection(Type::kList);
    bool isPending = false;
    for (std::size_t at = 0; at < range.size(); ++at) {
      enter(binding, range, at);
      Value item = hasCondition ? evaluate(first) : Value::boolean(true);
      if (item.is(false)) {
        continue;
      }
      if (item.is(true)) {
        item = transforms ? evaluate(last) : range.item(at);
      } else {
        item = refuse(item, node);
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
    if (binding.step == Step::kSortBy) {
      return sorted(range, kept, work_);
    }
    return binding.step == Step::kExistsOne ? Value::boolean(kept.size() == 1) : kept;
  }

  Value call(const Node& node, const Binding& binding) {
    const Function& function = *binding.function;
    const bool isOnList = binding.step == Step::kCallOnList;
    const std::size_t count = isOnList ? 1 : node.count;
    Value values[kMaxOperands];
    bool isPending = false;
    for (std::size_t at = 0; at < count; ++at) {
      Value& value = values[at];
      value = isOnList ? collection(node) : evaluate(node[at]);
      if ((bitOf(value.type()) & function.takes[at]) != 0) [[likely]] {
        continue;
      }
      if (value.isPending()) {
        isPending = true;
      } else if ((function.takes[at] & kNumbers) == 0 || value.isError()) {
        return refuse(value, node);
      } else if (isDecimal(value)) {
        value = asNumber(value, work_);
      } else {
        return place(notANumber(value), node, &value, 1);
      }
    }
    if (isPending) {
      return Value::pending();
    }
    const Value result =
        function.run({values, count, function.variant, program_.isTolerant[node.id],
                      binding.pattern, inputs_, work_});
    return result.isError() ? place(result, node, values, count) : result;
  }

  const Program& program_;
  const Binding* bindings_;
  Inputs* inputs_;
  char* coverage_;
  Value* locals_;
  Work& work_;
};

}  // namespace

Value refusal(const Value& value) {
  if (value.isError()) {
    return value;
  }
  return value.isNull() ? Value::absent() : Value::mismatch();
}

Value notANumber(const Value& value) {
  return value.type() == Type::kString ? Value::mismatch("A text is not a number, such as 12.50.")
                                       : refusal(value);
}

Value evaluate(const Program& program, const Node& node, Inputs* inputs, Work& work) {
  return Evaluator(program, inputs, work).evaluate(node);
}

}  // namespace callgate::rules
