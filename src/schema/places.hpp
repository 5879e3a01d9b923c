// What a schema says of a place in a value, looking through references and combinations. In doubt,
// or once the budget has run out, a type counts as allowed.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "schema/graph.hpp"

namespace callgate::schema {

/// One step of a path to a place.
struct Descent {
  static constexpr std::size_t kAnyItem = Range::kUnbounded;

  bool intoItem = false;
  std::size_t index = kAnyItem;
  std::string_view key;
  /// The actual container, if there is one. It rules out the branches that it does not select.
  const json::Value* container = nullptr;
};

/// The types that a valid value can have at `path`. Adds the schemas met there to `met`, if given.
Types typesAt(const Node& node, std::span<const Descent> path, json::Budget& budget,
              Nodes* met = nullptr);

/// `node` and, once each, the schemas that can describe the same value.
Nodes describing(const Node& node, json::Budget& budget);

/// The property names that `schemas` declare, each once.
std::vector<std::string_view> declaredNames(const Nodes& schemas, json::Budget& budget);

/// A schema that `node`, or one that always applies with it, gives to a property; or nullptr.
const Node* declaredProperty(const Node& node, std::string_view name, json::Budget& budget);

/// The values that `const` or `enum` limits a schema to, through a plain reference; or none.
std::span<const json::Value> choicesOf(const Node& node);

bool isAmong(const json::Value& value, std::span<const json::Value> choices, json::Budget& budget);

}  // namespace callgate::schema
