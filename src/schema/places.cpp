#include "schema/places.hpp"

#include <algorithm>

namespace callgate::schema {
namespace {

using json::Kind;

constexpr std::size_t kVisitCost = 4;

/// Branches that lead to the same schema double a walk at each step of its path. One that gets this
/// long gives up, rather than spend a whole check's budget on a few bytes.
constexpr std::size_t kMaxVisits = 100'000;

class Walk {
 public:
  Walk(json::Budget& budget, Nodes* met) : budget_(budget), met_(met) {}

  Types from(const Node* node, std::span<const Descent> path) {
    if (++visits_ > kMaxVisits) {
      budget_.exhaust();
    }
    if (node == nullptr || nesting_ == json::kMaxSchemaNesting || !budget_.spend(kVisitCost)) {
      return kAllTypes;
    }
    if (path.empty()) {
      if (met_ != nullptr) {
        met_->push_back(node);
      }
      return node->possible;
    }
    if ((node->possible & bitOf(path[0].intoItem ? Kind::kArray : Kind::kObject)) == 0) {
      return 0;
    }
    ++nesting_;
    const Types own = path[0].intoItem ? fromItems(*node, path) : fromProperties(*node, path);
    const Types types = own & fromCombinations(*node, path);
    --nesting_;
    return types;
  }

 private:
  Types fromItems(const Node& node, std::span<const Descent> path) {
    Types types = from(node.item(path[0].index), path.subspan(1));
    for (const Node* item : node.prefixItems) {
      types |= path[0].index == Descent::kAnyItem ? from(item, path.subspan(1)) : 0;
    }
    return types;
  }

  Types fromProperties(const Node& node, std::span<const Descent> path) {
    const Node* declared = node.property(path[0].key);
    bool described = declared != nullptr;
    Types types = from(declared, path.subspan(1));
    for (const auto& [name, schema] : node.patternProperties) {
      if (budget_.spend(1) && name->pattern.search(path[0].key, budget_)) {
        described = true;
        types &= from(schema, path.subspan(1));
      }
    }
    return described ? types : from(node.additionalProperties, path.subspan(1));
  }

  Types fromCombinations(const Node& node, std::span<const Descent> path) {
    Types types = kAllTypes;
    for (const Node* part : node.allOf) {
      types &= from(part, path);
    }
    for (const Nodes* branches : {&node.anyOf, &node.oneOf}) {
      Types either = branches->empty() ? kAllTypes : 0;
      for (const Node* branch : *branches) {
        either |= isRuledOut(*branch, path[0].container) ? 0 : from(branch, path);
      }
      types &= either;
    }
    if (node.condition != nullptr) {
      types &= from(node.then, path) | from(node.otherwise, path);
    }
    // These may or may not apply, so they rule out no type, but what they declare counts.
    if (met_ != nullptr) {
      from(node.dynamicRef.schema, path);
      for (const Dependency& dependency : node.dependencies) {
        from(dependency.schema, path);
      }
    }
    return types;
  }

  /// Whether a string in `container` is not among the strings that `branch` lists for it.
  bool isRuledOut(const Node& branch, const json::Value* container) {
    if (container == nullptr) {
      return false;
    }
    for (const auto& [name, value] : json::members(*container)) {
      if (!budget_.spend(1)) {
        return false;
      }
      const Node* property = value.is_string() ? declaredProperty(branch, name, budget_) : nullptr;
      if (property != nullptr && property->possible == bitOf(Kind::kString) &&
          !choicesOf(*property).empty() && !isAmong(value, choicesOf(*property), budget_)) {
        return true;
      }
    }
    return false;
  }

  json::Budget& budget_;
  Nodes* met_;
  std::size_t nesting_ = 0;
  std::size_t visits_ = 0;
};

/// `node` and what is reached from it, breadth first: through allOf alone, or through every
/// combination but `not`.
Nodes reachable(const Node& node, bool onlyAllOf, json::Budget& budget) {
  Nodes found = {&node};
  for (std::size_t next = 0; next < found.size(); ++next) {
    const Node& current = *found[next];
    for (const Node* applied : onlyAllOf ? current.allOf : current.appliedInPlace()) {
      if (budget.spend(kVisitCost + (found.size() / 8)) && applied != current.negation &&
          std::ranges::find(found, applied) == found.end()) {
        found.push_back(applied);
      }
    }
  }
  return found;
}

}  // namespace

Types typesAt(const Node& node, std::span<const Descent> path, json::Budget& budget, Nodes* met) {
  const Types types = Walk(budget, met).from(&node, path);
  return budget.exhausted() ? kAllTypes : types;
}

Nodes describing(const Node& node, json::Budget& budget) {
  return reachable(node, false, budget);
}

std::vector<std::string_view> declaredNames(const Nodes& schemas, json::Budget& budget) {
  std::vector<std::string_view> names;
  for (const Node* schema : schemas) {
    const bool isFirst = names.empty();
    for (const json::Member& property : schema->declaredProperties()) {
      const bool isNew = isFirst || (budget.spend(1 + (names.size() / 4)) &&
                                     std::ranges::count(names, property.first) == 0);
      if (isNew) {
        names.emplace_back(property.first);
      }
    }
  }
  return names;
}

const Node* declaredProperty(const Node& node, std::string_view name, json::Budget& budget) {
  budget.spend(kVisitCost);
  for (const Node* schema : reachable(node, true, budget)) {
    if (const Node* property = schema->property(name)) {
      return property;
    }
  }
  return nullptr;
}

std::span<const json::Value> choicesOf(const Node& node) {
  const Node* schema = &node;
  for (std::size_t hops = 0; hops < json::kMaxSchemaNesting && schema->allOf.size() == 1 &&
                             schema->listedValues().empty();
       ++hops) {
    schema = schema->allOf.front();
  }
  return schema->listedValues();
}

bool isAmong(const json::Value& value, std::span<const json::Value> choices, json::Budget& budget) {
  return std::ranges::any_of(
      choices, [&](const json::Value& choice) { return json::equal(choice, value, budget); });
}

}  // namespace callgate::schema
