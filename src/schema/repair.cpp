#include "schema/repair.hpp"

#include "json/pointer.hpp"
#include "json/reader.hpp"
#include "json/strings.hpp"
#include "schema/judge/explain.hpp"
#include "schema/places.hpp"

namespace callgate::schema {
namespace {

using json::Kind;

/// What listing one repair costs, so that the budget bounds the list too.
constexpr std::size_t kListingCost = 200;

struct Repairer {
  const Node& root;
  const Leniency& leniency;
  const json::Limits& limits;
  json::Budget& budget;
  json::Problems& repairs;
  std::vector<Descent> path = {};

  void repairChildren(json::Value& value) {
    const auto items = json::editItems(value);
    for (std::size_t index = 0; index < items.size() && !budget.exhausted(); ++index) {
      path.push_back({.intoItem = true, .index = index});
      repairValue(items[index]);
      path.pop_back();
    }

    std::vector<std::uint8_t> dropped;
    const auto members = json::editMembers(value);
    for (std::size_t index = 0; index < members.size() && !budget.exhausted(); ++index) {
      path.push_back({.key = members[index].first, .container = &value});
      if (leniency.dropNulls && members[index].second.is_null() && !allows(Kind::kNull) &&
          !isRequired()) {
        dropped.resize(members.size());
        dropped[index] = 1;
        list("null_removed", "Removed a null from a property that cannot be null.");
      }
      repairValue(members[index].second);
      path.pop_back();
    }
    removeMembers(value, dropped);
  }

  void repairValue(json::Value& value) {
    if (leniency.coerce && value.is_string()) {
      coerce(value);
    }
    repairChildren(value);
  }

  void coerce(json::Value& value) {
    const Types allowed = typesAt(root, path, budget);
    if ((allowed & bitOf(Kind::kString)) != 0 || path.size() > limits.depth ||
        !budget.spend(json::textOf(value).size())) {
      return;
    }
    auto spelled = spelledValue(json::textOf(value), limits.depth - path.size());
    if (spelled && (typesOf(*spelled) & ~allowed) == 0) {
      value = std::move(*spelled);
      list("coerced", json::concat({"Read a string as ", describeTypes(typesOf(value)), "."}));
    }
  }

  bool allows(Kind kind) { return (typesAt(root, path, budget) & bitOf(kind)) != 0; }

  /// Whether the current member is sure to be required, so that its null is a wrong type.
  bool isRequired() {
    Nodes owners;
    typesAt(root, std::span(path).first(path.size() - 1), budget, &owners);
    const json::Value name = json::string(path.back().key);
    std::size_t requiring = 0;
    for (const Node* owner : owners) {
      requiring += isAmong(name, owner->required, budget) ? 1 : 0;
    }
    return requiring > 0 && requiring == owners.size();
  }

  void list(std::string_view code, std::string_view message) {
    std::string pointer;
    for (const Descent& step : path) {
      json::appendToken(pointer, step.intoItem ? json::count(step.index) : step.key);
    }
    budget.spend(kListingCost + pointer.size());
    json::report(repairs, code, pointer, message);
  }
};

}  // namespace

void repairInside(const Node& node, json::Value& value, const Leniency& leniency,
                  const json::Limits& limits, json::Budget& budget, json::Problems& repairs) {
  if (leniency.coerce || leniency.dropNulls) {
    Repairer{node, leniency, limits, budget, repairs}.repairChildren(value);
  }
}

void removeMembers(json::Value& object, std::span<const std::uint8_t> marks) {
  if (marks.empty()) {
    return;
  }
  json::Value kept = json::object();
  const auto members = json::editMembers(object);
  for (std::size_t index = 0; index < members.size(); ++index) {
    if (marks[index] == 0) {
      json::set(kept, members[index].first, std::move(members[index].second));
    }
  }
  object = std::move(kept);
}

std::optional<json::Value> spelledValue(std::string_view text, std::size_t depth) {
  auto value = json::read(text, {.bytes = text.size(), .depth = depth});
  // " 3" is not the literal 3, though JSON would read it.
  if (value && !value->is_structured() && text.find_first_of(" \t\r\n") != std::string_view::npos) {
    return std::nullopt;
  }
  return value;
}

}  // namespace callgate::schema
