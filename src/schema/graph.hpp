// The resolved form of a schema: one Node for each subschema, with dialects and references gone.
// Texts and values point into the sources, which the Graph owns.
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "json/decimal.hpp"
#include "json/value.hpp"
#include "schema/keyword.hpp"
#include "schema/schema.hpp"
#include "text/format.hpp"
#include "text/pattern.hpp"

namespace callgate::schema {

/// A bit for each json::Kind, as in Kinds. The bit of numbers admits only integers, unless
/// kFractions is set too.
using Types = std::uint8_t;
inline constexpr Types kFractions = 1U << 6U;
inline constexpr Types kAllTypes = (1U << 7U) - 1;

struct Node;
using Nodes = std::vector<const Node*>;

struct Range {
  static constexpr std::size_t kUnbounded = std::numeric_limits<std::size_t>::max();

  std::size_t min = 0;
  std::size_t max = kUnbounded;

  bool contains(std::size_t count) const { return count >= min && count <= max; }
};

/// minimum, maximum, their exclusive forms, or multipleOf.
struct Bound {
  Keyword keyword;
  const json::Value* source;
  json::Decimal value;
};

struct NamedPattern {
  std::string_view source;
  text::Pattern pattern;
};

struct PatternProperty {
  const NamedPattern* name;
  const Node* schema;
};

/// What an object must also have if it has `property`: the `required` names, or a `schema`.
struct Dependency {
  Keyword keyword;
  std::string_view property;
  std::span<const json::Value> required;
  const Node* schema = nullptr;
};

struct Anchor {
  std::string_view name;
  const Node* schema;
};

/// A schema with a URI of its own. `$recursiveAnchor` is a dynamic anchor with an empty name.
struct Resource {
  std::string uri;
  const json::Value* source = nullptr;
  std::vector<Anchor> dynamicAnchors;
};

struct Node {
  /// The position in Graph::nodes.
  std::size_t id = 0;
  const json::Value* source = nullptr;
  const Resource* resource = nullptr;
  /// One bit for each Keyword that constrains.
  std::uint64_t present = 0;

  /// What `type` admits; none for the schema `false`.
  Types types = kAllTypes;
  /// What a valid value can be, given `enum`, references and combinations too.
  Types possible = kAllTypes;
  std::span<const json::Value> constant;
  std::span<const json::Value> enumeration;

  std::vector<Bound> bounds;

  Range length;
  const NamedPattern* pattern = nullptr;
  const text::Format* format = nullptr;

  Range itemCount;
  Nodes prefixItems;
  /// For the items after prefixItems.
  const Node* items = nullptr;
  const Node* contains = nullptr;
  Range containsCount = {.min = 1};
  /// From 2020-12 on, the items that `contains` matches count as evaluated.
  bool containsEvaluates = false;
  const Node* unevaluatedItems = nullptr;

  Range propertyCount;
  std::span<const json::Value> required;
  std::vector<Dependency> dependencies;
  /// The `properties` object, and the schema of each of its members.
  const json::Value* declared = nullptr;
  Nodes properties;
  std::vector<PatternProperty> patternProperties;
  const Node* additionalProperties = nullptr;
  const Node* propertyNames = nullptr;
  const Node* unevaluatedProperties = nullptr;

  /// The members of `allOf`, and the target of `$ref`.
  Nodes allOf;
  Nodes anyOf;
  Nodes oneOf;
  const Node* negation = nullptr;
  const Node* condition = nullptr;
  const Node* then = nullptr;
  const Node* otherwise = nullptr;
  /// The anchor to look for in the dynamic scope, and the schema to use if it is not there.
  Anchor dynamicRef = {};

  template <class... Keywords>
  static constexpr std::uint64_t mask(Keywords... keyword) {
    return ((std::uint64_t{1} << static_cast<unsigned>(keyword)) | ...);
  }

  bool has(Keyword keyword) const { return (present & mask(keyword)) != 0; }

  std::span<const json::Member> declaredProperties() const;

  /// The value of its own `const`, or else those of its own `enum`.
  std::span<const json::Value> listedValues() const {
    return constant.empty() ? enumeration : constant;
  }

  /// An empty `properties` means no arguments at the top. Further down, it is how generators write
  /// an object that may hold anything.
  bool listsProperties(bool atTop) const {
    return atTop ? declared != nullptr : !properties.empty();
  }

  /// The schema that `properties` gives to `name`, or nullptr.
  const Node* property(std::string_view name) const;

  /// The schema for the item at `index`, or nullptr.
  const Node* item(std::size_t index) const {
    return index < prefixItems.size() ? prefixItems[index] : items;
  }

  /// Every schema that applies to the same value as this one does.
  Nodes appliedInPlace() const;
};

/// An annotation that was probably meant as a constraint.
struct Note {
  const json::Value* place;
  std::string_view word;
  enum class Kind : std::uint8_t {
    kUnknownKeyword,
    kOtherDialect,
    kBesideRef,
    kUnknownFormat
  } kind;
};

struct Graph {
  json::Value source;
  json::Value externals;
  std::string place;

  const Node* root = nullptr;
  /// The first node is the schema `true`.
  std::vector<std::unique_ptr<Node>> nodes;
  std::vector<std::unique_ptr<Resource>> resources;
  std::vector<std::unique_ptr<NamedPattern>> patterns;
  std::vector<Note> notes;

  const Node& anything() const { return *nodes.front(); }

  /// The pointer to a value of the sources; in an external one, its URI is the first token.
  /// It is found by searching them, so that a schema with no problem builds no paths.
  std::string pathTo(const json::Value& value) const;
};

/// The types of one value.
Types typesOf(const json::Value& value);

}  // namespace callgate::schema
