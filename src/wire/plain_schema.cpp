#include "wire/plain_schema.hpp"

#include "json/strings.hpp"
#include "schema/graph.hpp"
#include "wire/ids.hpp"

namespace callgate::wire {
namespace {

std::string keyOf(const void* address) {
  return json::count(reinterpret_cast<std::uintptr_t>(address));
}

void addNullType(Value& schema) {
  if (Value* type = json::find(schema, "type"); type != nullptr && !hasType(schema, "null")) {
    if (!type->is_array()) {
      *type = arrayOf(std::move(*type));
    }
    json::pushText(*type, "null");
  }
}

/// Takes each reference's target from the loaded graph, so that the copy means what is enforced.
class Converter {
 public:
  explicit Converter(const schema::Graph& graph) : graph_(graph) {}

  PlainSchema run() {
    for (const auto& node : graph_.nodes) {
      const schema::Node* target = node->allOf.empty() ? nullptr : node->allOf.back();
      target = node->dynamicRef.schema != nullptr ? node->dynamicRef.schema : target;
      if (target != nullptr) {
        json::set(targets_, keyOf(node->source),
                  json::integer(static_cast<std::int64_t>(target->id)));
      }
    }
    Value root = convert(graph_.source);
    // A list rather than recursion, because a chain of references has no bound on its length.
    for (std::size_t at = 0; at < defined_.size(); ++at) {
      Value converted = convert(*defined_[at]->source);
      json::editMembers(definitions_)[at].second = std::move(converted);
    }
    return {std::move(root), std::move(definitions_)};
  }

 private:
  /// The name of the definition that stands for `target`, which `reference` leads to.
  std::string_view define(const schema::Node* target, std::string_view reference) {
    Value& known = slotAt(names_, keyOf(target));
    if (known.is_null()) {
      // Only a definition's own name is used. Another part of the pointer could be the name of an
      // `askVisitor` property, which the model must not see.
      const std::string_view parent = reference.substr(0, reference.rfind('/') + 1);
      const bool isNamed = parent.ends_with("/$defs/") || parent.ends_with("/definitions/");
      std::string name = fitName(isNamed ? reference.substr(parent.size()) : "schema");
      while (json::find(definitions_, name) != nullptr) {
        name += json::count(definitions_.size());
      }
      known = json::string(name);
      defined_.push_back(target);
      json::set(definitions_, name, Value());
    }
    return json::textOf(known);
  }

  Value convert(const Value& schema) {
    if (!schema.is_object()) {
      return schema;
    }
    Value out = json::object();
    // Up to draft 7, a reference silences every keyword beside it.
    const bool isBare = has(schema, "$ref") &&
                        textAt(graph_.source, "$schema").find("draft-0") != std::string_view::npos;
    for (const auto& [key, value] : json::members(schema)) {
      if (!isBare || listed("$ref title description", key)) {
        convertKeyword(schema, key, value, out);
      }
    }
    // As the gate does: `nullable` widens only `type`, and only where no dialect is declared.
    if (json::flagAt(schema, "nullable") && !has(graph_.source, "$schema")) {
      addNullType(out);
    }
    return out;
  }

  void convertKeyword(const Value& schema, std::string_view key, const Value& value, Value& out) {
    if (listed("$ref $dynamicRef $recursiveRef", key)) {
      if (const auto id = json::integerAt(targets_, keyOf(&schema))) {
        const schema::Node* target = graph_.nodes[static_cast<std::size_t>(*id)].get();
        setText(out, "$ref",
                json::concat({kDefinitionPrefix, define(target, json::textOf(value))}));
      }
      return;
    }
    const bool isTuple = json::member(schema, "items").is_array();
    // Draft 4 says that a bound is exclusive, and draft 3 that a property is required, with a flag.
    const bool isFlag =
        value.is_boolean() && listed("exclusiveMinimum exclusiveMaximum required", key);
    if (isFlag || key.starts_with('$') || listed("id definitions nullable", key) ||
        (key == "additionalItems" && !isTuple)) {
      return;
    }
    if (listed("minimum maximum", key)) {
      const std::string_view exclusive = key == "minimum" ? "exclusiveMinimum" : "exclusiveMaximum";
      key = json::flagAt(schema, exclusive) ? exclusive : key;
    } else if (isTuple && listed("items additionalItems", key)) {
      key = key == "items" ? "prefixItems" : "items";
    } else if (key == "dependencies") {
      for (const auto& [name, content] : json::members(value)) {
        json::set(slotAt(out, content.is_array() ? "dependentRequired" : "dependentSchemas"), name,
                  convert(content));
      }
      return;
    }

    const Subschemas nested = subschemasOf(key);
    if (nested == Subschemas::kNothing && value.is_structured() &&
        !listed("type enum const default examples required dependentRequired", key)) {
      return;  // An unknown keyword, which may hold references that lead nowhere in the copy.
    }
    if (nested == Subschemas::kNothing || nested == Subschemas::kOne) {
      json::set(out, key, nested == Subschemas::kOne ? convert(value) : value);
      return;
    }
    Value& copy = json::set(out, key, nested == Subschemas::kList ? json::array() : json::object());
    for (const Value& item : json::items(value)) {
      json::push(copy, convert(item));
    }
    for (const auto& [name, content] : json::members(value)) {
      json::set(copy, name, convert(content));
    }
  }

  const schema::Graph& graph_;
  /// The id of the node that a schema refers to, by that schema's address.
  Value targets_;
  Value definitions_;
  /// The node of each definition, in order, and the name of each by that node's address.
  schema::Nodes defined_;
  Value names_;
};

}  // namespace

PlainSchema plainSchema(const schema::Schema& source) {
  return Converter(source.graph()).run();
}

Subschemas subschemasOf(std::string_view keyword) {
  if (listed("properties patternProperties dependentSchemas", keyword)) {
    return Subschemas::kMap;
  }
  if (listed("allOf anyOf oneOf prefixItems", keyword)) {
    return Subschemas::kList;
  }
  return listed(
             "items additionalProperties contains not if then else propertyNames "
             "unevaluatedItems unevaluatedProperties contentSchema",
             keyword)
             ? Subschemas::kOne
             : Subschemas::kNothing;
}

bool hasType(const Value& schema, std::string_view name) {
  return textAt(schema, "type") == name ||
         contains(json::member(schema, "type"), json::string(name));
}

void allowNull(Value& schema) {
  if (has(schema, "$ref")) {
    // Taken first, because removing a member moves the others.
    Value reference = json::object({{"$ref", take(schema, "$ref")}});
    json::push(slotAt(schema, "anyOf"), std::move(reference));
  }
  if (Value* branches = json::find(schema, "anyOf")) {
    pushOnce(*branches, json::object({{"type", "null"}}));
  }
  if (json::find(schema, "const") != nullptr) {
    json::set(schema, "enum", arrayOf(take(schema, "const")));
  }
  if (Value* values = json::find(schema, "enum")) {
    pushOnce(*values, Value());
  }
  addNullType(schema);
}

bool contains(const Value& array, const Value& item) {
  for (const Value& other : json::items(array)) {
    if (json::equal(other, item)) {
      return true;
    }
  }
  return false;
}

void pushOnce(Value& array, Value&& item) {
  if (!contains(array, item)) {
    json::push(array, std::move(item));
  }
}

void describe(Value& schema, std::string_view sentence) {
  Value& description = slotAt(schema, "description");
  appendText(description, json::textOf(description).empty() ? "" : "\n");
  appendText(description, sentence);
}

}  // namespace callgate::wire
