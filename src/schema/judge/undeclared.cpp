// Walks a value from the top, with the schemas that apply at each place. The judge says which
// branches of a union or a condition those are, so that a property is not kept, unchecked, because
// a branch that the value does not fit declares it.
#include "schema/judge/undeclared.hpp"

#include <algorithm>

#include "schema/judge/explain.hpp"
#include "schema/judge/judge.hpp"
#include "schema/places.hpp"
#include "schema/repair.hpp"
#include "text/nearest.hpp"

namespace callgate::schema {
namespace {

using enum Keyword;

/// What listing one removal costs, and comparing its name with one that is declared.
constexpr std::size_t kListingCost = 100;
constexpr std::size_t kComparisonCost = 20;

struct Applied {
  const Node* node;
  /// False under `not`, `if` and `contains`, which only test a value. A property that they name is
  /// kept, since removing it would change the test, but they cause no other to be removed.
  bool describes;
  /// Whether it lists the value's properties, by itself or through the schemas within it.
  bool lists = false;
};

using Schemas = std::vector<Applied>;

void add(Schemas& schemas, const Node* node, bool describes) {
  if (node != nullptr) {
    schemas.push_back({node, describes});
  }
}

bool constrainsOthers(const Applied& applied) {
  const Node& node = *applied.node;
  return applied.describes &&
         (node.additionalProperties != nullptr ||
          (node.present & Node::mask(kUnevaluatedProperties, kPropertyNames, kConst, kEnum)) != 0);
}

/// Whether a name that has no schema is required somewhere, or brings requirements with it.
bool isMentioned(const Schemas& schemas, std::string_view name, json::Budget& budget) {
  const json::Value text = json::string(name);
  for (const Applied& applied : schemas) {
    if (isAmong(text, applied.node->required, budget)) {
      return true;
    }
    for (const Dependency& dependency : applied.node->dependencies) {
      if (dependency.property == name || isAmong(text, dependency.required, budget)) {
        return true;
      }
    }
  }
  return false;
}

/// Finds the schemas that apply to one value.
struct Gathering {
  const Graph& graph;
  const Subject& subject;
  Schemas found = {};

  /// Adds `node` and what applies with it. Answers Applied::lists.
  bool gather(const Node* node, bool describes) {
    if (node == nullptr || !subject.evaluation.budget.spend(4 + (found.size() / 8))) {
      return false;
    }
    for (const Applied& known : found) {
      if (known.node == node && known.describes == describes) {
        return known.lists;
      }
    }
    const std::size_t position = found.size();
    add(found, node, describes);

    bool lists = node->listsProperties(subject.step == nullptr);
    for (const Node* part : node->allOf) {
      lists |= gather(part, describes);
    }
    lists |= gatherUnion(node->anyOf, describes);
    lists |= gatherUnion(node->oneOf, describes);
    lists |= gatherConditional(*node, describes);
    lists |= gatherDynamic(*node, describes);
    gather(node->negation, false);
    found[position].lists = lists && describes;
    return found[position].lists;
  }

  bool fits(const Node& node) const { return subject.evaluation.judge.apply(node, subject); }

  /// A union lists the properties if every branch that fits does. Where none fits, the judge will
  /// say why, so whatever some branch declares is left for it to see.
  bool gatherUnion(const Nodes& branches, bool describes) {
    Nodes fitting;
    Nodes possible;
    for (const Node* branch : branches) {
      if ((branch->possible & typesOf(subject.value)) == 0) {
        continue;
      }
      possible.push_back(branch);
      if (describes && fits(*branch)) {
        fitting.push_back(branch);
      } else if ((branch->present & Node::mask(kProperties, kAllOf, kAnyOf, kOneOf)) == 0) {
        // As in "an email or a phone", it only names what is required.
        gather(branch, false);
      }
    }
    bool lists = !possible.empty();
    for (const Node* branch : fitting.empty() ? possible : fitting) {
      lists &= gather(branch, describes);
    }
    return lists;
  }

  bool gatherConditional(const Node& node, bool describes) {
    bool lists = false;
    for (const Dependency& dependency : node.dependencies) {
      if (json::find(subject.value, dependency.property) != nullptr ||
          std::ranges::count(subject.deferred(), dependency.property) > 0) {
        lists |= gather(dependency.schema, describes);
      }
    }
    if (node.condition != nullptr) {
      gather(node.condition, false);
      const std::size_t guesses = subject.evaluation.guesses;
      const bool holds = fits(*node.condition);
      const bool isGuess = subject.evaluation.guesses != guesses;
      lists |= gather(holds || isGuess ? node.then : nullptr, describes);
      lists |= gather(!holds || isGuess ? node.otherwise : nullptr, describes);
    }
    return lists;
  }

  /// Any schema that bears the anchor may be the one meant.
  bool gatherDynamic(const Node& node, bool describes) {
    bool lists = false;
    for (std::size_t at = 0; node.has(kDynamicRef) && at < graph.resources.size(); ++at) {
      for (const Anchor& anchor : graph.resources[at]->dynamicAnchors) {
        lists |= gather(anchor.name == node.dynamicRef.name ? anchor.schema : nullptr, describes);
      }
    }
    return lists;
  }
};

struct Remover {
  const Graph& graph;
  Evaluation& evaluation;
  json::Problems& repairs;
  json::Problems& problems;

  /// A value is changed only after the judge has last looked at it, so what the judge remembers
  /// stays true.
  void visit(json::Value& value, const Step* step, const Schemas& given) {
    if (!value.is_structured() || given.empty()) {
      return;
    }
    const Subject subject{value, evaluation, step};
    Gathering gathering{graph, subject};
    bool lists = false;
    for (const Applied& applied : given) {
      lists |= gathering.gather(applied.node, applied.describes);
    }
    const Schemas& schemas = gathering.found;
    visitItems(value, step, schemas);
    visitMembers(value, subject, schemas, lists && std::ranges::none_of(schemas, constrainsOthers));
  }

  void visitItems(json::Value& value, const Step* step, const Schemas& schemas) {
    const auto items = json::editItems(value);
    for (std::size_t at = 0; at < items.size() && evaluation.budget.spend(schemas.size()); ++at) {
      Schemas ofItem;
      for (const auto& [node, describes, lists] : schemas) {
        const Node* item = node->item(at);
        add(ofItem, item != nullptr ? item : node->unevaluatedItems, describes);
        add(ofItem, node->contains, false);
      }
      const Step down{step, value, at};
      visit(items[at], &down, ofItem);
    }
  }

  void visitMembers(json::Value& value, const Subject& subject, const Schemas& schemas,
                    bool isClosed) {
    const auto members = json::editMembers(value);
    std::vector<std::uint8_t> removed;
    for (std::size_t at = 0; at < members.size() && evaluation.budget.spend(schemas.size()); ++at) {
      auto& [name, content] = members[at];
      const Schemas ofMember = schemasOf(name, schemas);
      const Step down{subject.step, value, at};
      if (isClosed && ofMember.empty() && !isMentioned(schemas, name, evaluation.budget) &&
          reportUndeclared({content, evaluation, &down}, name, subject, schemas)) {
        removed.resize(members.size());
        removed[at] = 1;
      }
      visit(content, &down, ofMember);
    }
    removeMembers(value, removed);
  }

  Schemas schemasOf(std::string_view name, const Schemas& schemas) {
    Schemas found;
    for (const auto& [node, describes, lists] : schemas) {
      const std::size_t before = found.size();
      add(found, node->property(name), describes);
      for (const auto& [pattern, schema] : node->patternProperties) {
        add(found, pattern->pattern.search(name, evaluation.budget) ? schema : nullptr, describes);
      }
      if (found.size() == before && describes) {
        add(found, node->additionalProperties, true);
      }
    }
    for (std::size_t at = 0; at < schemas.size() && found.empty(); ++at) {
      add(found, schemas[at].describes ? schemas[at].node->unevaluatedProperties : nullptr, true);
    }
    return found;
  }

  /// Lists the removal of an undeclared member and answers true, or refuses it as a misspelling.
  bool reportUndeclared(const Subject& member, std::string_view name, const Subject& owner,
                        const Schemas& schemas) {
    std::vector<std::string_view> absent;
    for (const Applied& applied : schemas) {
      for (const auto& [declared, source] : applied.node->declaredProperties()) {
        if (applied.describes && evaluation.budget.spend(kComparisonCost) &&
            json::find(owner.value, declared) == nullptr &&
            std::ranges::count(owner.deferred(), declared) == 0) {
          absent.emplace_back(declared);
        }
      }
    }
    // A null holds nothing that removing it could lose.
    const std::string hint = member.value.is_null() ? "" : text::didYouMean(name, absent);
    const std::string path = pathOf(member);
    evaluation.budget.spend(kListingCost + path.size());
    if (hint.empty()) {
      json::report(repairs, "property_removed", path,
                   "Removed a property that the schema does not declare.");
    } else if (problems.size() < evaluation.options.maxProblems) {
      json::report(problems, nameOf(kAdditionalProperties), path,
                   notAllowed(name, pathOf(owner)) + hint);
    }
    return hint.empty();
  }
};

}  // namespace

void removeUndeclared(const Graph& graph, json::Value& value, Evaluation& evaluation,
                      json::Problems& repairs, json::Problems& problems) {
  Remover{graph, evaluation, repairs, problems}.visit(value, nullptr, {{graph.root, true}});
}

}  // namespace callgate::schema
