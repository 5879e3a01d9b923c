// Checks a record against its schema. The validator of arguments (schema/judge) cannot make the
// allowances that conformity.hpp lists, and needs a JSON document, which costs ten times what
// reading a record does. So this walks the rules' own values, and shares the validator's tests of
// strings and numbers. tests/node/core/typed-records.test.js compares the two.
#include "gate/conformity.hpp"

#include <algorithm>

#include "json/pointer.hpp"
#include "json/strings.hpp"
#include "json/writer.hpp"
#include "rules/data.hpp"
#include "schema/places.hpp"
#include "schema/predicates.hpp"

namespace callgate::gate {
namespace {

using json::Kind;
using rules::Type;
using rules::Value;
using schema::bitOf;
using schema::Keyword;
using schema::Node;

constexpr std::size_t kVisitCost = 2;
constexpr std::uint64_t kStringKeywords =
    Node::mask(Keyword::kMinLength, Keyword::kMaxLength, Keyword::kPattern, Keyword::kFormat);
/// What most schemas of records are made of.
constexpr std::uint64_t kStructure =
    Node::mask(Keyword::kType, Keyword::kRequired, Keyword::kProperties,
               Keyword::kAdditionalProperties, Keyword::kItems);

schema::Types typesOf(const Value& value) {
  switch (value.type()) {
    case Type::kNull:
      return bitOf(Kind::kNull);
    case Type::kBoolean:
      return bitOf(Kind::kBoolean);
    case Type::kString:
      return bitOf(Kind::kString);
    case Type::kList:
      return bitOf(Kind::kArray);
    case Type::kMap:
      return bitOf(Kind::kObject);
    default:
      return bitOf(Kind::kNumber);
  }
}

bool lists(std::span<const json::Value> texts, std::string_view text) {
  return std::ranges::any_of(
      texts, [&](const json::Value& one) { return one.is_string() && json::textOf(one) == text; });
}

class Fitting {
 public:
  explicit Fitting(rules::Work& work) : work_(work) {}

  /// `mayBeText` says that a schema around this one allows the value to stay a text.
  bool fits(const Node* node, Value& value, bool mayBeText = false) {
    if (node == nullptr) {
      return true;
    }
    if (!work_.spend(kVisitCost) || value.isError() || depth_ == json::kMaxSchemaNesting) {
      return refuse("type", value);
    }
    if (value.type() == Type::kString && (node->possible & bitOf(Kind::kString)) == 0 &&
        !mayBeText && rules::isDecimal(value)) {
      Value number = rules::asNumber(value, work_);
      const bool isFit = fits(node, number);
      value = isFit && !isTrial_ ? number : value;
      return isFit;
    }
    if ((node->types & typesOf(value)) == 0 ||
        ((node->types & schema::kFractions) == 0 && value.isNumeric() && !isWhole(value))) {
      return refuse("type", value);
    }
    ++depth_;
    const bool isFit = (!value.isCollection() || fitsContent(*node, value)) &&
                       ((node->present & ~kStructure) == 0 ||
                        (fitsKeywords(*node, value) && fitsCombinations(*node, value)));
    --depth_;
    return isFit;
  }

  /// After a refusal: where, by which keyword, and what was there.
  std::string pointer;
  std::string_view keyword;
  Value found;

 private:
  [[gnu::cold]] bool refuse(std::string_view name, const Value& value) {
    pointer.clear();
    keyword = name;
    found = value;
    return false;
  }

  /// Adds a step to the place of a refusal, on the way out.
  [[gnu::cold]] bool within(const Value& collection, std::size_t at) {
    const bool isMap = collection.type() == Type::kMap;
    pointer.insert(
        0, isMap ? json::childPointer("", collection.item(at).text()) : json::childPointer("", at));
    return false;
  }

  bool isWhole(const Value& number) {
    return (number.isFixed() && number.fixed().exponent >= 0) ||
           number.number().truncated(work_).compare(number.number(), work_) == 0;
  }

  /// Whether it would fit, with nothing changed.
  [[gnu::cold]] bool tries(const Node* node, Value value, bool mayBeText) {
    const bool wasTrial = std::exchange(isTrial_, true);
    const bool isFit = fits(node, value, mayBeText);
    isTrial_ = wasTrial;
    return isFit;
  }

  bool hasAll(const Value& map, std::span<const json::Value> names) {
    for (const json::Value& name : names) {
      const Value key = Value::view(json::textOf(name));
      if (map.find(key, work_) == nullptr) {
        return refuse("required", key);
      }
    }
    return true;
  }

  bool fitsContent(const Node& node, Value& collection) {
    const bool isMap = collection.type() == Type::kMap;
    for (std::size_t at = 0; at < collection.size(); ++at) {
      if (!(isMap ? fitsField(node, collection.item(at), collection.edit(at))
                  : fits(node.item(at), collection.edit(at)))) {
        return within(collection, at);
      }
    }
    return !isMap || hasAll(collection, node.required);
  }

  bool fitsField(const Node& node, Value name, Value& value) {
    if (value.isNull() && !lists(node.required, name.text())) {
      return true;
    }
    const Node* declared = node.property(name.text());
    bool isListed = declared != nullptr;
    for (const auto& [pattern, schema] : node.patternProperties) {
      if (pattern->pattern.search(name.text(), work_)) {
        isListed = true;
        if (!fits(schema, value)) {
          return false;
        }
      }
    }
    const Node* others = node.additionalProperties;
    return fits(node.propertyNames, name) &&
           fits(isListed || others == nullptr || others->types == 0 ? declared : others, value);
  }

  bool isAmong(const Value& value, std::span<const json::Value> choices) {
    return value.type() == Type::kString
               ? work_.spend(choices.size()) && lists(choices, value.text())
               : schema::isAmong(rules::toJson(value, work_), choices, work_);
  }

  [[gnu::cold]] bool fitsKeywords(const Node& node, const Value& value) {
    for (const Keyword listing : {Keyword::kConst, Keyword::kEnum}) {
      if (node.has(listing) &&
          !isAmong(value, listing == Keyword::kConst ? node.constant : node.enumeration)) {
        return refuse("enum", value);
      }
    }
    if (value.type() == Type::kString && (node.present & kStringKeywords) != 0) {
      for (const Keyword own :
           {Keyword::kMinLength, Keyword::kMaxLength, Keyword::kPattern, Keyword::kFormat}) {
        if (node.has(own) && !schema::meetsStringKeyword(node, own, value.text(), work_)) {
          return refuse(schema::nameOf(own), value);
        }
      }
    }
    for (const schema::Bound& bound : node.bounds) {
      if (value.isNumeric() &&
          !schema::meetsBound(bound, json::Decimal(*rules::textOf(value, work_)), work_)) {
        return refuse(schema::nameOf(bound.keyword), value);
      }
    }
    return value.type() == Type::kList ? fitsList(node, value)
                                       : value.type() != Type::kMap || fitsMap(node, value);
  }

  [[gnu::cold]] bool fitsList(const Node& node, const Value& list) {
    std::size_t matches = 0;
    json::Value seen;
    for (std::size_t at = 0; at < list.size(); ++at) {
      matches += node.contains != nullptr && tries(node.contains, list.item(at), false) ? 1 : 0;
      if (node.has(Keyword::kUniqueItems)) {
        json::set(seen, json::canonical(rules::toJson(list.item(at), work_)), {});
        if (json::members(seen).size() == at) {
          return refuse("uniqueItems", list);
        }
      }
    }
    if (node.contains != nullptr && !node.containsCount.contains(matches)) {
      return refuse("contains", list);
    }
    return node.itemCount.contains(list.size()) ||
           refuse(list.size() < node.itemCount.min ? "minItems" : "maxItems", list);
  }

  [[gnu::cold]] bool fitsMap(const Node& node, Value map) {
    for (const schema::Dependency& dependency : node.dependencies) {
      if (!rules::member(map, dependency.property).isNull() &&
          !(hasAll(map, dependency.required) && fits(dependency.schema, map))) {
        return false;
      }
    }
    return node.propertyCount.contains(map.size()) ||
           refuse(map.size() < node.propertyCount.min ? "minProperties" : "maxProperties", map);
  }

  [[gnu::cold]] bool fitsCombinations(const Node& node, Value& value) {
    // A text that has come this far is not taken for a number by only a part of the schema.
    for (const Node* part : node.allOf) {
      if (!fits(part, value, true)) {
        return false;
      }
    }
    // With unlisted fields allowed, several branches of a `oneOf` may fit, so the first is taken.
    for (const schema::Nodes* branches : {&node.anyOf, &node.oneOf}) {
      const auto branch =
          std::ranges::find_if(*branches, [&](const Node* one) { return tries(one, value, true); });
      if (branch != branches->end()) {
        if (!isTrial_) {
          fits(*branch, value, true);
        }
      } else if (!branches->empty()) {
        return refuse(branches == &node.anyOf ? "anyOf" : "oneOf", value);
      }
    }
    if (node.negation != nullptr && tries(node.negation, value, true)) {
      return refuse("not", value);
    }
    return fits(node.dynamicRef.schema, value, true) &&
           (node.condition == nullptr ||
            fits(tries(node.condition, value, true) ? node.then : node.otherwise, value, true));
  }

  rules::Work& work_;
  std::size_t depth_ = 0;
  bool isTrial_ = false;
};

}  // namespace

Value conform(Value value, const schema::Schema& schema, std::string_view tool, rules::Work& work) {
  Fitting fitting(work);
  if (value.isNull() || fitting.fits(schema.graph().root, value)) {
    return value;
  }
  const Value& found = fitting.found;
  return rules::fault(
      {tool.empty() ? "The user breaks the userSchema"
                    : json::concat({"A record of \"", tool, "\" breaks its outputSchema"}),
       fitting.pointer.empty() ? "" : " at ", fitting.pointer, ": ",
       found.isError() ? found.text()
       : fitting.keyword == "required"
           ? json::concat({rules::quote(found), " is required, and is not there."})
           : json::concat({rules::quote(found), " does not meet \"", fitting.keyword, "\"."})},
      work);
}

}  // namespace callgate::gate
