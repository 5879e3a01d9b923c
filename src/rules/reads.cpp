#include "rules/reads.hpp"

#include <algorithm>

#include "json/strings.hpp"
#include "rules/functions.hpp"

namespace callgate::rules {
namespace {

constexpr std::size_t kNameCost = 32;

void addAll(Names& names, const Names& others, json::Budget& budget) {
  for (std::size_t at = 0; at < others.size() && !budget.exhausted(); ++at) {
    addOnce(names, others[at], budget);
  }
}

class Gatherer {
 public:
  explicit Gatherer(const Compilation& compilation)
      : program_(compilation.program),
        reads_(program_.read),
        budget_(compilation.loadWork),
        locals_(program_.locals) {}

  void run() {
    program_.lineage = visit(*program_.tree.root, nullptr);
    if (usesAllCalls_) {
      // They may be keys of `calls`, as in `['a', 'b'].exists(name, calls[name] > 0)`.
      addAll(reads_.tools, texts_, budget_);
    }
    if (reads_.history.empty()) {
      reads_.fields.clear();
      reads_.parts.clear();
    }
  }

 private:
  const Binding& bindingOf(const Node& node) const { return program_.bindings[node.id]; }

  bool isVariable(const Node& node, Variable variable) const {
    const Binding& binding = bindingOf(node);
    return binding.step == Step::kVariable && binding.slot == static_cast<std::size_t>(variable);
  }

  void add(Names& names, std::string_view name) { addOnce(names, name, budget_); }

  void merge(Lineage& lineage, const Lineage& other) {
    lineage.user |= other.user;
    addAll(lineage.arguments, other.arguments, budget_);
  }

  /// `parent` is the binding of the node whose first operand this is, if there is one.
  Lineage visit(const Node& node, const Binding* parent) {
    const Binding& binding = bindingOf(node);
    Lineage lineage;
    switch (binding.step) {
      case Step::kVariable:
        return variable(node, parent);
      case Step::kLocal:
        return locals_[binding.slot];
      case Step::kLet:
        add(reads_.lets, node.value.text());
        if (binding.let != nullptr) {
          reads_.add(binding.let->reads(), budget_);
          merge(lineage, binding.let->lineage);
        }
        return lineage;
      case Step::kHistory:
        add(reads_.history, binding.value.text());
        return lineage;
      case Step::kField:
        field(node, parent);
        return visit(node[0], &binding);
      default:
        return operation(node);
    }
  }

  Lineage variable(const Node& node, const Binding* parent) {
    const bool isWhole = parent == nullptr || parent->step != Step::kField;
    Lineage lineage;
    lineage.user = isVariable(node, Variable::kUser);
    reads_.user |= lineage.user;
    reads_.now |= isVariable(node, Variable::kNow);
    if (isVariable(node, Variable::kArguments)) {
      add(lineage.arguments, isWhole ? "*" : parent->value.text());
      reads_.allArguments |= isWhole;
      if (!isWhole) {
        add(reads_.arguments, parent->value.text());
      }
    } else if (isVariable(node, Variable::kCalls)) {
      reads_.calls = true;
      usesAllCalls_ |= isWhole;
      if (!isWhole) {
        add(reads_.tools, parent->value.text());
      }
    }
    return lineage;
  }

  void field(const Node& node, const Binding* parent) {
    const std::string_view name = bindingOf(node).value.text();
    const Step outer = parent != nullptr ? parent->step : Step::kCall;
    add(reads_.fields, name);
    if (name == "args" || name == "values" || name == "result") {
      add(reads_.parts, outer == Step::kField ? json::concat({name, "/", parent->value.text()})
                                              : json::concat({name}));
    }
    if (isVariable(node[0], Variable::kArguments) &&
        (node.isOptional || outer == Step::kHas || outer == Step::kOrValue)) {
      add(reads_.tested, name);
    }
  }

  Lineage operation(const Node& node) {
    const Binding& binding = bindingOf(node);
    Lineage lineage;
    for (std::size_t at = 0; at < node.count; at += at == 0 ? 1 + binding.variables : 1) {
      const Lineage operand = visit(node[at], at == 0 ? &binding : nullptr);
      if (at == 1 && binding.function != nullptr && binding.function->trait == Trait::kMatching) {
        relate(lineage, operand);
        relate(operand, lineage);
      }
      merge(lineage, operand);
      for (std::size_t local = 0; at == 0 && local < binding.variables; ++local) {
        locals_[binding.slot + local] = Lineage();
        merge(locals_[binding.slot + local], operand);
      }
    }

    if (node.isText()) {
      texts_.emplace_back(node.value.text());
    } else if (binding.step == Step::kLookup) {
      lookUp(node[0].value.text(), lineage);
    } else if (node.count == 2 && node[0].isText() && isVariable(node[1], Variable::kArguments)) {
      add(reads_.tested, node[0].value.text());
    } else if (const Node* zone = literalZone(node, binding);
               zone != nullptr && !readZone(zone->value.text())) {
      add(reads_.zones, zone->value.text());
    }
    return lineage;
  }

  void relate(const Lineage& one, const Lineage& other) {
    if (one.user) {
      addAll(reads_.related, other.arguments, budget_);
    }
  }

  void lookUp(std::string_view tool, const Lineage& arguments) {
    add(reads_.lookups, tool);
    for (const std::string& name : arguments.arguments) {
      if (!arguments.user) {
        add(reads_.choosers, json::concat({tool, "/", name}));
      }
    }
  }

  Program& program_;
  Reads& reads_;
  json::Budget& budget_;
  std::vector<Lineage> locals_;
  Names texts_;
  bool usesAllCalls_ = false;
};

}  // namespace

void addOnce(Names& names, std::string_view name, json::Budget& budget) {
  if (budget.spend(kNameCost + name.size() + (names.size() / 4)) &&
      std::ranges::find(names, name) == names.end()) {
    names.emplace_back(name);
  }
}

void Reads::add(const Reads& other, json::Budget& budget) {
  user |= other.user;
  calls |= other.calls;
  now |= other.now;
  allArguments |= other.allArguments;
  static constexpr Names Reads::* kMembers[] = {&Reads::arguments, &Reads::tested,  &Reads::tools,
                                                &Reads::lookups,   &Reads::history, &Reads::fields,
                                                &Reads::parts,     &Reads::lets,    &Reads::zones,
                                                &Reads::choosers,  &Reads::related};
  for (const auto list : kMembers) {
    addAll(this->*list, other.*list, budget);
  }
}

void gatherReads(const Compilation& compilation) {
  Gatherer(compilation).run();
}

}  // namespace callgate::rules
