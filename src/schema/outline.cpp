// The resolved graph as a table, for hosts that draw forms from a schema or look for its weak
// places. js/core/outline.ts describes each member.
#include <map>

#include "json/pointer.hpp"
#include "json/writer.hpp"
#include "schema/graph.hpp"

namespace callgate::schema {
namespace {

using enum json::Kind;
using NodesBySource = std::map<const json::Value*, const Node*>;

/// In the order in which a form should prefer them.
constexpr json::Kind kKinds[] = {kString, kNumber, kBoolean, kObject, kArray, kNull};

json::Value idsOf(const Nodes& nodes) {
  json::Value ids = json::array();
  for (const Node* node : nodes) {
    if (node != nullptr) {
      json::push(ids, json::integer(static_cast<std::int64_t>(node->id)));
    }
  }
  return ids;
}

/// The schemas within a schema, by the part that they play.
json::Value linksOf(const Node& node) {
  Nodes parts = node.allOf;
  parts.push_back(node.dynamicRef.schema);
  Nodes patterned;
  for (const PatternProperty& property : node.patternProperties) {
    patterned.push_back(property.schema);
  }
  return json::object({
      {"properties", idsOf(node.properties)},
      {"patterned", idsOf(patterned)},
      {"others", idsOf({node.additionalProperties, node.unevaluatedProperties})},
      {"prefixItems", idsOf(node.prefixItems)},
      {"items", idsOf({node.items})},
      {"parts", idsOf(parts)},
      {"anyOf", idsOf(node.anyOf)},
      {"oneOf", idsOf(node.oneOf)},
  });
}

json::Value rowOf(const Node& node, std::string_view path) {
  json::Value keywords = json::object();
  for (const auto& [name, value] : json::members(*node.source)) {
    if (!value.is_structured() || name == "examples") {
      json::set(keywords, name, value);
    }
  }
  json::Value choices;
  for (const json::Value& value : node.listedValues()) {
    json::pushText(choices, json::write(value));
  }
  json::Value names;
  for (const json::Member& property : node.declaredProperties()) {
    json::pushText(names, property.first);
  }
  json::Value required = json::array();
  for (const json::Value& name : node.required) {
    json::push(required, name);
  }
  json::Value kinds = json::array();
  for (const json::Kind kind : kKinds) {
    if (node.has(Keyword::kType) && (node.types & bitOf(kind)) != 0) {
      json::pushText(kinds, json::nameOf(kind));
    }
  }
  const bool isInteger = (node.types & (bitOf(kNumber) | kFractions)) == bitOf(kNumber);

  return json::object({
      {"path", path},
      {"forbidden", node.types == 0},
      {"kinds", std::move(kinds)},
      {"integer", isInteger},
      {"keywords", std::move(keywords)},
      {"choices", std::move(choices)},
      {"required", std::move(required)},
      {"listsProperties", node.listsProperties(path.empty())},
      {"names", std::move(names)},
      {"links", linksOf(node)},
  });
}

void addRows(const json::Value& source, const std::string& path, NodesBySource& nodes,
             std::span<json::Value> rows) {
  if (const Node* node = nodes[&source]) {
    rows[node->id] = rowOf(*node, path);
  }
  for (const auto& [key, child] : json::members(source)) {
    addRows(child, json::childPointer(path, key), nodes, rows);
  }
  std::size_t index = 0;
  for (const json::Value& child : json::items(source)) {
    addRows(child, json::childPointer(path, index++), nodes, rows);
  }
}

}  // namespace

json::Value Schema::table() const {
  NodesBySource nodes;
  json::Value rows = json::array();
  for (const auto& node : graph_->nodes) {
    nodes[node->source] = node.get();
    json::push(rows, json::Value());
  }
  addRows(graph_->source, "", nodes, json::editItems(rows));
  return rows;
}

}  // namespace callgate::schema
