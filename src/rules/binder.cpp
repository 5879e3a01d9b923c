// Gives each name its meaning: a variable, a `let`, a tool, a function or a macro.
#include <algorithm>

#include "json/strings.hpp"
#include "json/writer.hpp"
#include "rules/functions.hpp"
#include "text/nearest.hpp"

namespace callgate::rules {
namespace {

/// A call that decides which of its operands to evaluate, and so has a step of its own.
struct Macro {
  const char* name;
  Step step;
  bool isMethod;
  /// Operands, counting a method's receiver; and how many of them name variables.
  std::uint8_t count;
  std::uint8_t variables;
  /// What goes between the parentheses, for messages.
  const char* parameters;
};

constexpr Macro kMacros[] = {
    {"has", Step::kHas, false, 1, 0, "args.field"},
    {"lookup", Step::kLookup, false, 2, 0, "'tool', {'name': value}"},
    {"lookup", Step::kLookup, false, 1, 0, ""},
    {"orValue", Step::kOrValue, true, 2, 0, "default"},
    {"all", Step::kAll, true, 3, 1, "item, condition"},
    {"all", Step::kAll, true, 4, 2, ""},
    {"exists", Step::kExists, true, 3, 1, "item, condition"},
    {"exists", Step::kExists, true, 4, 2, ""},
    {"exists_one", Step::kExistsOne, true, 3, 1, "item, condition"},
    {"filter", Step::kFilter, true, 3, 1, "item, condition"},
    {"map", Step::kTransform, true, 3, 1, "item, result"},
    {"map", Step::kTransform, true, 4, 1, ""},
    {"transformList", Step::kTransform, true, 4, 2, "index, item, result"},
    {"transformList", Step::kTransform, true, 5, 2, ""},
    {"sortBy", Step::kSortBy, true, 3, 1, "item, key"},
};

constexpr Functions (*kFamilies[])() = {comparisonFunctions, collectionFunctions, mathFunctions,
                                        conversionFunctions, stringFunctions,     timeFunctions};

/// JavaScript's names, and ours for the same thing.
constexpr const char* kHabits[][2] = {
    {"includes", "contains"},   {"every", "all"},
    {"some", "exists"},         {"toLowerCase", "lowerAscii"},
    {"flat", "flatten"},        {"toUpperCase", "upperAscii"},
    {"length", "size"},         {"toFixed", "round"},
    {"getDay", "getDayOfWeek"}, {"sort", "sortBy"},
};

bool fits(const Node& call, const Macro& macro) {
  if (macro.isMethod != (call.syntax == Syntax::kMethod) || call.count != macro.count) {
    return false;
  }
  for (std::size_t at = 1; at <= macro.variables; ++at) {
    if (call[at].syntax != Syntax::kName) {
      return false;
    }
  }
  return macro.step == Step::kHas ? call[0].syntax == Syntax::kField
                                  : macro.step != Step::kLookup || call[0].isText();
}

bool takesList(const Node& call, const Function& function) {
  return function.trait == Trait::kVariadic && call.syntax == Syntax::kFunction && call.count > 1;
}

bool fits(const Node& call, const Function& function) {
  const Form other = call.syntax == Syntax::kMethod ? Form::kFunction : Form::kMethod;
  return takesList(call, function) ||
         (function.form != other && call.count >= function.fewest && call.count <= kMaxOperands &&
          function.takes[call.count - 1] != 0);
}

class Binder {
 public:
  explicit Binder(const Compilation& compilation)
      : program_(compilation.program),
        declarations_(compilation.declarations),
        source_(compilation.source),
        loadWork_(compilation.loadWork) {}

  void visit(const Node& node, bool isCondition = false) {
    if (isCondition) {
      program_.conditions.push_back(&node);
      bindingOf(node).condition = program_.conditions.size();
    }
    if (source_.hasFailed()) {
      return;
    }
    switch (node.syntax) {
      case Syntax::kLiteral:
        return setConstant(node, node.value);
      case Syntax::kName:
        variable(node);
        return requireNoHistory(node);
      case Syntax::kField:
      case Syntax::kIndex:
        return node.count == 1 || node[1].isText() ? field(node) : call(node);
      case Syntax::kAnd:
        return compound(node, Step::kAnd, node.count);
      case Syntax::kOr:
        return compound(node, Step::kOr, node.count);
      case Syntax::kConditional:
        return compound(node, Step::kConditional, 1);
      case Syntax::kList:
      case Syntax::kMap:
        compound(node, node.syntax == Syntax::kList ? Step::kList : Step::kMap, 0);
        return fold(node);
      default:
        return call(node);
    }
  }

 private:
  Binding& bindingOf(const Node& node) const { return program_.bindings[node.id]; }

  bool isVariable(const Node& node, Variable variable) const {
    const Binding& binding = bindingOf(node);
    return binding.step == Step::kVariable && binding.slot == static_cast<std::size_t>(variable);
  }

  void setConstant(const Node& node, const Value& value) const {
    bindingOf(node).isConstant = true;
    bindingOf(node).value = value;
  }

  /// Its first operands are `conditions`.
  void compound(const Node& node, Step step, std::size_t conditions) {
    bindingOf(node).step = step;
    for (std::size_t at = 0; at < node.count; ++at) {
      visit(node[at], at < conditions);
    }
  }

  void variable(const Node& node) {
    const std::string_view name = node.value.text();
    Binding& binding = bindingOf(node);
    binding.step = Step::kLocal;
    for (binding.slot = locals_.size(); binding.slot-- > 0;) {
      if (locals_[binding.slot] == name) {
        return;
      }
    }
    binding.step = Step::kVariable;
    binding.slot = static_cast<std::size_t>(std::ranges::find(kVariables, name) - kVariables);
    if (binding.slot < std::size(kVariables) || name == declarations_.subject) {
      return;
    }
    if (const auto let = declarations_.findLet(name)) {
      binding.step = Step::kLet;
      binding.slot = let->position;
      binding.let = let->program;
      program_.height = std::max(program_.height, binding.let != nullptr ? binding.let->height : 0);
      return;
    }

    std::vector<std::string_view> known = declarations_.letNames();
    for (const auto& names :
         {std::span<const std::string_view>(kVariables), {locals_}, {&declarations_.subject, 1}}) {
      for (const std::string_view other : names) {
        known.push_back(other);
      }
    }
    const std::string suggestion = text::didYouMean(name, known);
    source_.fail(node.mark, {"there is no variable ", json::quoteText(name), ".",
                             suggestion.empty() ? " A rule reads args, user, audience, now, "
                                                  "calls, history and the names under \"let\"."
                                                : std::string_view(suggestion)});
  }

  /// The host is told beforehand whose history to keep.
  void requireNoHistory(const Node& node) {
    if (isVariable(node, Variable::kHistory) || bindingOf(node).step == Step::kHistory) {
      source_.fail(node.range, {"this is written history.tool_name."});
    }
  }

  void requireTool(const Node& name) {
    if (!declarations_.hasTool(name.value.text())) {
      source_.fail(name.mark, {"there is no tool ", json::quoteText(name.value.text()), ".",
                               text::didYouMean(name.value.text(), declarations_.toolNames())});
    }
  }

  void field(const Node& node) {
    const Node& owner = node[0];
    const Node& name = node.count == 1 ? node : node[1];
    owner.syntax == Syntax::kName ? variable(owner) : visit(owner);
    const bool isHistory = isVariable(owner, Variable::kHistory);
    if (isHistory || isVariable(owner, Variable::kCalls)) {
      requireTool(name);
    }
    Binding& binding = bindingOf(node);
    binding.step = isHistory ? Step::kHistory : Step::kField;
    binding.value = name.value;
    binding.mayLack = node.count == 2 || isOptionalChain(node);
  }

  void call(const Node& node) {
    const std::string_view name = node.syntax == Syntax::kIndex ? "[]" : node.value.text();
    std::vector<std::string_view> names;
    std::string usage;
    const auto isNamed = [&](const char* own, bool isMethod, const char* parameters) {
      names.emplace_back(own);
      if (name == own && usage.empty()) {
        usage = json::concat({isMethod ? "value." : "", name, "(", parameters, ")."});
      }
      return name == own;
    };
    for (const Macro& known : kMacros) {
      if (isNamed(known.name, known.isMethod, known.parameters) && fits(node, known)) {
        return macro(node, known);
      }
    }
    for (const auto family : kFamilies) {
      for (const Function& known : family()) {
        if (isNamed(known.name, known.form != Form::kFunction, known.parameters) &&
            fits(node, known)) {
          return function(node, known);
        }
      }
    }

    if (!usage.empty()) {
      return source_.fail(node.mark, {"this is written ", usage});
    }
    std::string suggestion = text::didYouMean(name, names);
    for (const auto& [theirs, ours] : kHabits) {
      if (name == theirs) {
        suggestion = json::concat({" Did you mean \"", ours, "\"?"});
      }
    }
    source_.fail(node.mark, {"there is no function ", json::quoteText(name), ".", suggestion});
  }

  void macro(const Node& node, const Macro& macro) {
    Binding& binding = bindingOf(node);
    binding.step = macro.step;
    binding.variables = macro.variables;
    binding.slot = locals_.size();
    visit(node[0]);
    if (macro.step == Step::kHas) {
      requireNoHistory(node[0]);
    } else if (macro.step == Step::kLookup) {
      requireTool(node[0]);
    }

    for (std::size_t at = 1; at <= macro.variables; ++at) {
      locals_.push_back(node[at].value.text());
      owners_.push_back(&node);
    }
    if (macro.variables == 2 && node[1].value.text() == node[2].value.text()) {
      source_.fail(node[2].mark, {"the two variables need different names."});
    }
    program_.locals = std::max(program_.locals, locals_.size());
    const bool givesValues = macro.step == Step::kTransform || macro.step == Step::kSortBy;
    for (std::size_t at = 1 + macro.variables; at < node.count; ++at) {
      visit(node[at], macro.variables > 0 && (!givesValues || at + 1 < node.count));
    }
    for (std::size_t at = 0; at < macro.variables; ++at) {
      locals_.pop_back();
      owners_.pop_back();
    }
  }

  void function(const Node& node, const Function& function) {
    Binding& binding = bindingOf(node);
    binding.function = &function;
    compound(node, takesList(node, function) ? Step::kCallOnList : Step::kCall, 0);
    if (source_.hasFailed()) {
      return;
    }
    if (node.syntax == Syntax::kIndex && bindingOf(node[1]).step == Step::kLocal) {
      bindingOf(*owners_[bindingOf(node[1]).slot]).takesKeys = true;
    }
    if (function.trait == Trait::kPattern && node[1].isText()) {
      compilePattern(node[1], binding);
    } else if (const Node* zone = literalZone(node, binding)) {
      if (!readZone(zone->value.text()) && !isZoneName(zone->value.text())) {
        source_.fail(zone->mark, {"a time zone is written 'Europe/Paris' or '+01:00'."});
      }
    } else if (node.count == 1 &&
               (function.trait == Trait::kFolded || function.trait == Trait::kZone)) {
      fold(node);
    }
  }

  void compilePattern(const Node& literal, Binding& binding) {
    std::string error;
    if (auto pattern = text::Pattern::compile(literal.value.text(), error, loadWork_)) {
      binding.pattern =
          program_.patterns.emplace_back(std::make_unique<text::Pattern>(std::move(*pattern)))
              .get();
    } else {
      source_.fail(literal.mark, {"this pattern cannot be used. ", error});
    }
  }

  /// Evaluates a node once, if its operands are constants.
  void fold(const Node& node) {
    for (const Node* operand : node.operands()) {
      if (!bindingOf(*operand).isConstant) {
        return;
      }
    }
    setConstant(node, evaluate(program_, node, nullptr, program_.memory));
    if (const Value& value = bindingOf(node).value; value.isError()) {
      source_.fail(node.mark, {"this is not a valid value. ", value.text()});
    }
  }

  Program& program_;
  Declarations& declarations_;
  Source& source_;
  json::Budget& loadWork_;
  /// The variables of the macros around the node, outermost first, and the macro of each.
  std::vector<std::string_view> locals_;
  std::vector<const Node*> owners_;
};

}  // namespace

const Node* literalZone(const Node& node, const Binding& binding) {
  const bool takesZone = binding.function != nullptr && binding.function->trait == Trait::kZone;
  return takesZone && node.count == 2 && node[1].isText() ? &node[1] : nullptr;
}

void bind(const Compilation& compilation) {
  Program& program = compilation.program;
  const Tree& tree = program.tree;
  program.bindings = program.memory.makeMany<Binding>(tree.size);
  program.isTolerant = program.memory.makeMany<bool>(tree.size);
  Binder(compilation).visit(*tree.root, compilation.expected == kBooleans);
  program.height += tree.root->height + 1;
}

}  // namespace callgate::rules
