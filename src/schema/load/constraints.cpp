// The part of the Loader that reads a schema's keywords into its Node.
#include <algorithm>

#include "json/strings.hpp"
#include "json/writer.hpp"
#include "schema/load/loader.hpp"
#include "text/nearest.hpp"

namespace callgate::schema {
namespace {

using enum Keyword;
using json::Kind;

constexpr std::string_view kTypeNames[] = {"null",  "boolean", "integer", "string",
                                           "array", "object",  "number"};

const KeywordEntry* findKeyword(std::string_view name) {
  const auto table = keywords();
  const auto found = std::ranges::find(table, name, &KeywordEntry::name);
  return found == table.end() ? nullptr : &*found;
}

/// Counts too large to matter saturate.
std::size_t countOf(const json::Value& value) {
  const auto count = static_cast<std::uint64_t>(json::integerOf(value).value_or(-1));
  return static_cast<std::size_t>(std::min<std::uint64_t>(count, Range::kUnbounded));
}

std::size_t* countSlot(Node& node, Keyword keyword) {
  switch (keyword) {
    case kMinLength:
      return &node.length.min;
    case kMaxLength:
      return &node.length.max;
    case kMinItems:
      return &node.itemCount.min;
    case kMaxItems:
      return &node.itemCount.max;
    case kMinProperties:
      return &node.propertyCount.min;
    case kMaxProperties:
      return &node.propertyCount.max;
    case kMinContains:
      return &node.containsCount.min;
    case kMaxContains:
      return &node.containsCount.max;
    default:
      return nullptr;
  }
}

const Node** schemaSlot(Node& node, Keyword keyword) {
  switch (keyword) {
    case kPropertyNames:
      return &node.propertyNames;
    case kAdditionalProperties:
      return &node.additionalProperties;
    case kContains:
      return &node.contains;
    case kNot:
      return &node.negation;
    case kIf:
      return &node.condition;
    case kThen:
      return &node.then;
    case kElse:
      return &node.otherwise;
    case kUnevaluatedItems:
      return &node.unevaluatedItems;
    case kUnevaluatedProperties:
      return &node.unevaluatedProperties;
    default:
      return nullptr;
  }
}

/// The keyword under which `keyword` is checked, or kOther if it checks nothing by itself. Bounds,
/// formats, uniqueItems and references are marked where they are found to have an effect.
Keyword checkedAs(Keyword keyword) {
  switch (keyword) {
    case kDependentRequired:
    case kDependentSchemas:
      return kDependencies;
    case kPatternProperties:
    case kAdditionalProperties:
      return kProperties;
    case kPrefixItems:
      return kItems;
    case kMinimum:
    case kExclusiveMinimum:
    case kMaximum:
    case kExclusiveMaximum:
    case kMultipleOf:
    case kFormat:
    case kUniqueItems:
    case kRef:
    case kDynamicRef:
    case kRecursiveRef:
    case kMinContains:
    case kMaxContains:
    case kAdditionalItems:
    case kThen:
    case kElse:
    case kDefs:
    case kDefinitions:
      return kOther;
    default:
      return keyword;
  }
}

}  // namespace

void Loader::readKeywords(Node& node, const Scope& scope) {
  const bool onlyRef =
      scope.dialect < Dialect::k2019 && json::find(*node.source, "$ref") != nullptr;
  node.containsEvaluates = scope.dialect == Dialect::k2020;

  for (const auto& [name, value] : json::members(*node.source)) {
    const KeywordEntry* entry = findKeyword(name);
    if (entry == nullptr) {
      if (name == "nullable" && scope.lacksDialect) {
        hasForm(value, Form::kBoolean);
      } else if (!name.starts_with("x-")) {
        graph_.notes.push_back({&value, name, Note::Kind::kUnknownKeyword});
      }
      continue;
    }
    const auto keyword = std::min(static_cast<Keyword>(entry - keywords().data()), kOther);
    if (!scope.isLoose() && (scope.dialect < entry->since || scope.dialect > entry->until)) {
      graph_.notes.push_back({&value, name, Note::Kind::kOtherDialect});
    } else if (onlyRef && keyword != kRef && keyword < kDefs) {
      graph_.notes.push_back({&value, name, Note::Kind::kBesideRef});
    } else if (hasForm(value, entry->form)) {
      readKeyword(node, keyword, value, scope);
      node.present |= Node::mask(checkedAs(keyword)) & ~Node::mask(kOther);
    }
  }
}

bool Loader::hasForm(const json::Value& value, Form form) {
  const Kind kind = json::kindOf(value);
  const auto require = [&](bool holds, std::string_view what) {
    if (!holds) {
      expect(value, what);
    }
    return holds;
  };
  switch (form) {
    case Form::kBoolean:
      return require(kind == Kind::kBoolean, "true or false");
    case Form::kNumber:
      return require(kind == Kind::kNumber, "a number");
    case Form::kCount:
      return require(typesOf(value) == bitOf(Kind::kNumber) &&
                         !json::Decimal(json::numberText(value)).isNegative(),
                     "an integer, 0 or more");
    case Form::kString:
      return require(kind == Kind::kString, "a string");
    case Form::kArray:
      return require(kind == Kind::kArray, "an array");
    case Form::kNames:
      return require(
          kind == Kind::kArray && std::ranges::all_of(json::items(value), &json::Value::is_string),
          "an array of property names");
    case Form::kObject:
      return require(kind == Kind::kObject, "an object");
    case Form::kSchemas:
      return require(!json::items(value).empty(), "an array of one or more schemas");
    default:
      return true;
  }
}

void Loader::readKeyword(Node& node, Keyword keyword, const json::Value& value,
                         const Scope& scope) {
  switch (keyword) {
    case kType:
      return readType(node, value, scope);
    case kConst:
      node.constant = {&value, 1};
      return;
    case kEnum:
      node.enumeration = json::items(value);
      return;
    case kMinimum:
    case kExclusiveMinimum:
    case kMaximum:
    case kExclusiveMaximum:
    case kMultipleOf:
      return readBound(node, keyword, value, scope);
    case kPattern:
      node.pattern = readPattern(json::textOf(value), value);
      return;
    case kFormat:
      return readFormat(node, value);
    case kRequired:
      node.required = json::items(value);
      return;
    case kUniqueItems:
      node.present |= json::isTrue(value) ? Node::mask(kUniqueItems) : 0;
      return;
    case kPrefixItems:
    case kItems:
    case kAdditionalItems:
      return readItems(node, keyword, value, scope);
    case kRef:
    case kDynamicRef:
    case kRecursiveRef:
      return references_.push_back({&node, keyword, &value});
    case kAllOf:
      return readList(node.allOf, value, scope);
    case kAnyOf:
      return readList(node.anyOf, value, scope);
    case kOneOf:
      return readList(node.oneOf, value, scope);
    case kOther:
      return;
    default:
      break;
  }
  if (std::size_t* count = countSlot(node, keyword)) {
    *count = countOf(value);
  } else if (const Node** schema = schemaSlot(node, keyword)) {
    *schema = loadSchema(value, scope);
  } else {
    readMap(node, keyword, value, scope);
  }
}

void Loader::readType(Node& node, const json::Value& value, const Scope& scope) {
  const bool nullable = scope.lacksDialect && json::flagAt(*node.source, "nullable");
  node.types = nullable ? bitOf(Kind::kNull) : 0;
  const auto listed = json::items(value);
  for (const json::Value& name : listed.empty() ? std::span(&value, 1) : listed) {
    const auto* found = std::ranges::find(kTypeNames, json::textOf(name));
    if (found == std::end(kTypeNames)) {
      expect(name, "one of the types string, number, integer, boolean, object, array and null",
             text::didYouMean(json::textOf(name), kTypeNames));
      continue;
    }
    const auto bit = static_cast<Types>(1U << static_cast<unsigned>(found - kTypeNames));
    node.types |= bit == kFractions ? bit | bitOf(Kind::kNumber) : bit;
  }
}

void Loader::readBound(Node& node, Keyword keyword, const json::Value& value, const Scope& scope) {
  // In draft 4, exclusiveMinimum is a flag on minimum, and exclusiveMaximum on maximum.
  const bool flags = scope.dialect == Dialect::kDraft4 || scope.isLoose();
  if (keyword == kMinimum || keyword == kMaximum) {
    const Keyword exclusive = keyword == kMinimum ? kExclusiveMinimum : kExclusiveMaximum;
    keyword = json::flagAt(*node.source, nameOf(exclusive)) ? exclusive : keyword;
  } else if (flags && value.is_boolean()) {
    const std::string_view plain = nameOf(keyword == kExclusiveMinimum ? kMinimum : kMaximum);
    if (json::isTrue(value) && json::find(*node.source, plain) == nullptr) {
      fail(value, {"Expected a number, or true beside a ", plain, "."});
    }
    return;
  } else if (!hasForm(value, Form::kNumber)) {
    return;
  }
  json::Decimal limit(json::numberText(value));
  if (keyword == kMultipleOf && (limit.isZero() || limit.isNegative())) {
    return expect(value, "a number above 0");
  }
  node.bounds.push_back({keyword, &value, std::move(limit)});
  node.present |= Node::mask(keyword);
}

void Loader::readFormat(Node& node, const json::Value& value) {
  const auto known = text::formats();
  const auto found = std::ranges::find(known, json::textOf(value), &text::Format::name);
  if (found == known.end()) {
    graph_.notes.push_back({&value, json::textOf(value), Note::Kind::kUnknownFormat});
  } else if (formats_) {
    node.format = &*found;
    node.present |= Node::mask(kFormat);
  }
}

void Loader::readItems(Node& node, Keyword keyword, const json::Value& value, const Scope& scope) {
  const bool hasPrefix = json::find(*node.source, "prefixItems") != nullptr;
  const bool oldTuple = json::member(*node.source, "items").is_array() &&
                        (scope.dialect < Dialect::k2020 || (scope.isLoose() && !hasPrefix));
  if (keyword == kPrefixItems || (keyword == kItems && oldTuple)) {
    return readList(node.prefixItems, value, scope);
  }
  if (value.is_array()) {
    return expect(value, "one schema", " In 2020-12, a list of schemas goes in prefixItems.");
  }
  const Node* schema = loadSchema(value, scope);
  if (keyword == kItems || oldTuple) {
    node.items = schema;
  } else if (hasPrefix && scope.isLoose()) {
    fail(value, {"After prefixItems, the schema of further items goes in items."});
  }
}

void Loader::readMap(Node& node, Keyword keyword, const json::Value& value, const Scope& scope) {
  if (keyword == kProperties) {
    node.declared = &value;
  }
  for (const auto& [name, content] : json::members(value)) {
    if (keyword == kDependentRequired || (keyword == kDependencies && content.is_array())) {
      hasForm(content, Form::kNames);
      node.dependencies.push_back({keyword, name, json::items(content)});
      continue;
    }
    const Node* schema = loadSchema(content, scope);
    if (keyword == kProperties) {
      node.properties.push_back(schema);
    } else if (keyword == kPatternProperties) {
      node.patternProperties.push_back({readPattern(name, content), schema});
    } else if (keyword == kDependencies || keyword == kDependentSchemas) {
      node.dependencies.push_back({keyword, name, {}, schema});
    }
  }
}

void Loader::readList(Nodes& list, const json::Value& value, const Scope& scope) {
  for (const json::Value& item : json::items(value)) {
    list.push_back(loadSchema(item, scope));
  }
}

const NamedPattern* Loader::readPattern(std::string_view source, const json::Value& place) {
  if (const auto known = patterns_.find(source); known != patterns_.end()) {
    return graph_.patterns[known->second].get();
  }
  std::string error;
  auto pattern = text::Pattern::compile(source, error, patternWork_);
  if (!pattern) {
    fail(place, {"The pattern ", json::quoteText(source), " cannot be used: ", error});
    return nullptr;
  }
  patterns_.emplace(std::string(source), graph_.patterns.size());
  return graph_.patterns
      .emplace_back(std::make_unique<NamedPattern>(NamedPattern{source, std::move(*pattern)}))
      .get();
}

}  // namespace callgate::schema
