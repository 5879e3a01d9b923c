#include "wire/flatten.hpp"

#include <algorithm>

#include "json/pointer.hpp"
#include "json/strings.hpp"
#include "json/writer.hpp"
#include "wire/plain_schema.hpp"

namespace callgate::wire {

void Flattener::combine(Value& schema, std::string_view path) {
  Value parts = take(schema, "allOf");
  if (has(schema, "$ref")) {
    const Value reference = take(schema, "$ref");
    const Value& target =
        json::member(definitions_, json::textOf(reference).substr(kDefinitionPrefix.size()));
    // A large definition counts as several merges, so that its copies stay within a source's size.
    constexpr std::size_t kBytesPerMerge = json::kMaxSourceBytes / json::kMaxSchemaMerges;
    const bool isAffordable =
        !budget_.exhausted() && budget_.spend(json::write(target).size() / kBytesPerMerge);
    json::push(parts, isAffordable ? target : Value());
  }
  for (Value& part : json::editItems(parts)) {
    if (!budget_.spend(1)) {
      reportDropped(path, "allOf");
      return;
    }
    combine(part, path);
    if (has(part, "anyOf") ? has(schema, "anyOf") : has(part, "oneOf") && has(schema, "oneOf")) {
      flattenUnion(schema, path);
    }
    merge(schema, part, path);
  }
}

void Flattener::merge(Value& into, Value& from, std::string_view path) {
  for (auto& [key, value] : json::editMembers(from)) {
    Value* present = json::find(into, key);
    if (listed("if then else", key)) {
      // Two conditions cannot share one set of keywords.
      reportDropped(path, key);
      for (auto& [name, property] : json::editMembers(slotAt(value, "properties"))) {
        if (key != "if" && !has(json::member(from, "properties"), name)) {
          lift(into, name, std::move(property));
        }
      }
    } else if (present == nullptr) {
      json::set(into, key, std::move(value));
    } else if (key == "properties") {
      for (auto& [name, property] : json::editMembers(value)) {
        merge(slotAt(*present, name), property,
              json::childPointer(json::childPointer(path, key), name));
      }
    } else if (key == "required") {
      for (Value& name : json::editItems(value)) {
        pushOnce(*present, std::move(name));
      }
    } else if (!listed("title description", key) && !json::equal(*present, value)) {
      reportDropped(path, key);
    }
  }
  if (into.is_null()) {
    into = std::move(from);
  }
}

void Flattener::flattenUnion(Value& schema, std::string_view path) {
  for (const std::string_view keyword : {"anyOf", "oneOf"}) {
    Value branches = take(schema, keyword);
    if (!branches.empty()) {
      reportDropped(path, keyword);
      flattenBranches(schema, branches, path);
    }
  }
}

void Flattener::flattenBranches(Value& schema, Value& branches, std::string_view path) {
  // By property: its schemas in the branches, and a list with an item for each that requires it.
  Value choices;
  Value requiredBy;
  std::size_t objectBranches = 0;
  // What each branch requires, for the description. It is no help if some branch requires nothing.
  std::string alternatives;
  bool eachRequires = true;
  bool closed = true;
  for (Value& branch : json::editItems(branches)) {
    if (!budget_.spend(1)) {
      return;
    }
    combine(branch, path);
    flattenUnion(branch, path);
    if (has(branch, "type") && !hasType(branch, "object")) {
      continue;
    }
    ++objectBranches;
    closed = closed && !has(branch, "patternProperties") &&
             json::equal(json::member(branch, "additionalProperties"), json::boolean(false));

    std::string names;
    for (const Value& required : json::itemsAt(branch, "required")) {
      const std::string_view name = json::textOf(required);
      json::push(slotAt(requiredBy, name), Value());
      if (!path.empty() || !isHidden(name)) {
        const Value* fixed =
            json::find(json::member(json::member(branch, "properties"), name), "const");
        names += json::concat({names.empty() ? "" : ", ", name, fixed != nullptr ? " = " : "",
                               fixed != nullptr ? json::write(*fixed) : ""});
      }
    }
    eachRequires = eachRequires && !names.empty();
    alternatives += json::concat({alternatives.empty() ? "(" : " or (", names, ")"});
    for (auto& [name, property] : json::editMembers(slotAt(branch, "properties"))) {
      // `false` only keeps a property out of this branch.
      if (property.is_object() || json::isTrue(property)) {
        pushOnce(slotAt(choices, name), std::move(property));
      }
    }
  }

  for (auto& [name, options] : json::editMembers(choices)) {
    lift(schema, name,
         options.size() == 1 ? std::move(*lastOf(options))
                             : json::object({{"anyOf", std::move(options)}}));
  }
  for (const auto& [name, requiring] : json::members(requiredBy)) {
    if (requiring.size() == objectBranches) {
      pushOnce(slotAt(schema, "required"), json::string(name));
    }
  }
  if (closed && objectBranches > 0) {
    json::set(schema, "additionalProperties", json::boolean(false));
  }
  if (eachRequires && objectBranches > 1) {
    describe(schema, json::concat({"Give these properties: ", alternatives, "."}));
  }
}

void Flattener::lift(Value& schema, std::string_view name, Value&& property) {
  Value& present = slotAt(slotAt(schema, "properties"), name);
  if (!present.is_object() || present.empty()) {
    present = std::move(property);
    lifted_ = true;
  }
}

void Flattener::flattenRoot(Value& schema) {
  if (!schema.is_object()) {
    schema = json::object();
  }
  combine(schema, "");
  flattenUnion(schema, "");

  bool dropsCondition = false;
  for (const std::string_view keyword : {"if", "then", "else"}) {
    dropsCondition = dropsCondition || mayMentionHidden(json::member(schema, keyword));
  }
  Value flat = json::object({{"type", "object"}});
  Value condition;
  for (auto& [key, value] : json::editMembers(schema)) {
    if (key == "required") {
      Value visible = json::array();
      for (Value& name : json::editItems(value)) {
        if (!isHidden(json::textOf(name))) {
          json::push(visible, std::move(name));
        }
      }
      value = std::move(visible);
    } else if (dropsCondition && listed("if then else", key)) {
      json::set(condition, key, std::move(value));
      continue;
    } else if (listed("enum const not", key) || (key != "properties" && mayMentionHidden(value)) ||
               (key == "minProperties" && !hidden_.empty())) {
      reportDropped("", key);
      continue;
    }
    if (key != "type") {
      json::set(flat, key, std::move(value));
    }
  }
  merge(flat, condition, "");
  if (Value* properties = json::find(flat, "properties")) {
    for (const std::string& name : hidden_) {
      json::erase(*properties, name);
    }
  }
  schema = std::move(flat);
}

void Flattener::reportDropped(std::string_view path, std::string_view keyword) {
  if (listed("default examples deprecated readOnly writeOnly title description", keyword)) {
    return;  // These constrain nothing.
  }
  json::report(unseen_, "unseen_keyword", json::childPointer(path, keyword),
               {"is not sent ", json::quoteText(keyword),
                " as a keyword. The gate checks the original schema."});
}

bool Flattener::isHidden(std::string_view name) const {
  return std::ranges::find(hidden_, name) != hidden_.end();
}

bool Flattener::mayMentionHidden(const Value& value) const {
  bool found = value.is_string() && isHidden(json::textOf(value));
  for (const auto& [key, content] : json::members(value)) {
    found =
        found || isHidden(key) || (key == "$ref" && !hidden_.empty()) || mayMentionHidden(content);
  }
  for (const Value& item : json::items(value)) {
    found = found || mayMentionHidden(item);
  }
  return found;
}

}  // namespace callgate::wire
