#include "wire/plain_schema.hpp"

#include <vector>

#include "json/pointer.hpp"
#include "json/strings.hpp"
#include "text/uri.hpp"
#include "wire/ids.hpp"

namespace callgate::wire {
namespace {

std::string_view identifierOf(const Value& schema) {
  const std::string_view id = textAt(schema, has(schema, "$id") ? "$id" : "id");
  return id.ends_with('#') ? id.substr(0, id.size() - 1) : id;
}

/// Whether references inside it start from it.
bool isResource(const Value& schema) {
  return !identifierOf(schema).empty() && !identifierOf(schema).starts_with('#');
}

/// The first schema with an identifier or anchor that `name` can mean.
const Value* findNamed(const Value& value, std::string_view name) {
  const std::string_view id = identifierOf(value);
  const bool found = name.starts_with('#')
                         ? id == name || textAt(value, "$anchor") == name.substr(1) ||
                               textAt(value, "$dynamicAnchor") == name.substr(1)
                         : isResource(value) && text::resolveUri(id, name) == id;
  if (found || id == name) {
    return &value;
  }
  const Value* inner = nullptr;
  for (const json::Member& member : json::members(value)) {
    inner = inner != nullptr ? inner : findNamed(member.second, name);
  }
  for (const Value& item : json::items(value)) {
    inner = inner != nullptr ? inner : findNamed(item, name);
  }
  return inner;
}

class Converter {
 public:
  explicit Converter(const Value& source) : source_(source) {}

  PlainSchema run() {
    Value root = convert(source_, &source_);
    // A list rather than recursion, because a chain of references has no bound on its length.
    while (!waiting_.empty()) {
      const Target target = waiting_.back();
      waiting_.pop_back();
      Value converted = convert(*target.schema, target.resource);
      json::editMembers(definitions_)[target.position].second = std::move(converted);
    }
    return {std::move(root), std::move(definitions_)};
  }

 private:
  struct Target {
    const Value* schema;
    const Value* resource;
    std::size_t position;
  };

  /// The name of the definition that stands for what `reference` leads to, or "".
  std::string follow(std::string_view reference, const Value* resource) {
    const std::string_view base = reference.substr(0, reference.find('#'));
    const std::string fragment = text::percentDecode(reference.substr(base.size()));
    const Value* schema = base.empty() ? resource : findNamed(source_, base);
    resource = schema;
    std::string name;
    if (schema != nullptr && fragment.starts_with("#/")) {
      const auto tokens = json::splitPointer(std::string_view(fragment).substr(1));
      schema = tokens ? schema : nullptr;
      for (std::size_t at = 0; schema != nullptr && at < tokens->size(); ++at) {
        resource = isResource(*schema) ? schema : resource;
        schema = json::step(*schema, (*tokens)[at]);
        // Any other token could be the name of a property that the model must not hear of.
        name = at > 0 && listed("$defs definitions", (*tokens)[at - 1]) ? (*tokens)[at] : "";
      }
    } else if (schema != nullptr && fragment.size() > 1) {
      schema = findNamed(*schema, fragment);
    }
    if (schema == nullptr) {
      return {};
    }

    Value& known = slotAt(names_, json::count(reinterpret_cast<std::uintptr_t>(schema)));
    if (known.is_null()) {
      name = fitName(name.empty() ? "schema" : name);
      while (json::find(definitions_, name) != nullptr) {
        name += json::count(definitions_.size());
      }
      known = json::string(name);
      waiting_.push_back({schema, resource, json::members(definitions_).size()});
      json::set(definitions_, name, Value());
    }
    return std::string(json::textOf(known));
  }

  Value convert(const Value& schema, const Value* resource) {
    if (!schema.is_object()) {
      return schema;
    }
    resource = isResource(schema) ? &schema : resource;
    Value out = json::object();
    // Up to draft 7, a reference silences every keyword beside it.
    const bool isBare =
        has(schema, "$ref") && textAt(source_, "$schema").find("draft-0") != std::string_view::npos;
    for (const auto& [key, value] : json::members(schema)) {
      if (!isBare || listed("$ref title description", key)) {
        convertKeyword(schema, key, value, resource, out);
      }
    }
    if (json::isTrue(json::member(schema, "nullable"))) {
      allowNull(out);
    }
    return out;
  }

  void convertKeyword(const Value& schema, std::string_view key, const Value& value,
                      const Value* resource, Value& out) {
    if (listed("$ref $dynamicRef $recursiveRef", key)) {
      const std::string name = follow(json::textOf(value), resource);
      if (!name.empty()) {
        setText(out, "$ref", json::concat({kDefinitionPrefix, name}));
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
      key = json::isTrue(json::member(schema, exclusive)) ? exclusive : key;
    } else if (isTuple && listed("items additionalItems", key)) {
      key = key == "items" ? "prefixItems" : "items";
    } else if (key == "dependencies") {
      for (const auto& [name, content] : json::members(value)) {
        json::set(slotAt(out, content.is_array() ? "dependentRequired" : "dependentSchemas"), name,
                  convert(content, resource));
      }
      return;
    }

    const Holds held = holds(key);
    if (held == Holds::kNothing && value.is_structured() &&
        !listed("type enum const default examples required dependentRequired", key)) {
      return;  // An unknown keyword, which may hold references that lead nowhere in the copy.
    }
    if (held == Holds::kNothing || held == Holds::kOne) {
      json::set(out, key, held == Holds::kOne ? convert(value, resource) : value);
      return;
    }
    Value& copy = json::set(out, key, held == Holds::kList ? json::array() : json::object());
    for (const Value& item : json::items(value)) {
      json::push(copy, convert(item, resource));
    }
    for (const auto& [name, content] : json::members(value)) {
      json::set(copy, name, convert(content, resource));
    }
  }

  const Value& source_;
  Value definitions_;
  /// The name of each definition, by the address of its schema.
  Value names_;
  std::vector<Target> waiting_;
};

}  // namespace

PlainSchema plainSchema(const Value& source) {
  return Converter(source).run();
}

Holds holds(std::string_view keyword) {
  if (listed("properties patternProperties dependentSchemas", keyword)) {
    return Holds::kMap;
  }
  if (listed("allOf anyOf oneOf prefixItems", keyword)) {
    return Holds::kList;
  }
  return listed(
             "items additionalProperties contains not if then else propertyNames "
             "unevaluatedItems unevaluatedProperties contentSchema",
             keyword)
             ? Holds::kOne
             : Holds::kNothing;
}

bool hasType(const Value& schema, std::string_view name) {
  return textAt(schema, "type") == name ||
         contains(json::member(schema, "type"), json::string(name));
}

void allowNull(Value& schema) {
  const Value onlyNull = json::object({{"type", "null"}});
  if (has(schema, "$ref")) {
    // Taken first, because removing a member moves the others.
    Value reference = json::object({{"$ref", take(schema, "$ref")}});
    json::push(slotAt(schema, "anyOf"), std::move(reference));
  }
  if (Value* branches = json::find(schema, "anyOf")) {
    pushOnce(*branches, onlyNull);
  }
  if (json::find(schema, "const") != nullptr) {
    json::set(schema, "enum", arrayOf(take(schema, "const")));
  }
  if (Value* values = json::find(schema, "enum")) {
    pushOnce(*values, Value());
  }
  if (Value* type = json::find(schema, "type"); type != nullptr && !hasType(schema, "null")) {
    if (!type->is_array()) {
      *type = arrayOf(std::move(*type));
    }
    json::push(*type, json::string("null"));
  }
}

bool contains(const Value& array, const Value& item) {
  for (const Value& other : json::items(array)) {
    if (json::equal(other, item)) {
      return true;
    }
  }
  return false;
}

void pushOnce(Value& array, Value item) {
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
