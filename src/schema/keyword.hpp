// The keywords of every supported dialect, with the form that each one's value must have.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace callgate::schema {

enum class Dialect : std::uint8_t { kDraft4, kDraft6, kDraft7, k2019, k2020 };

/// From a short name such as "draft-07", or from a `$schema` URI.
std::optional<Dialect> dialectNamed(std::string_view name);

/// In the order of keywords(), which is also the order of checking: unevaluated* must come last.
enum class Keyword : std::uint8_t {
  kType,
  kConst,
  kEnum,
  kMinimum,
  kExclusiveMinimum,
  kMaximum,
  kExclusiveMaximum,
  kMultipleOf,
  kMinLength,
  kMaxLength,
  kPattern,
  kFormat,
  kMinItems,
  kMaxItems,
  kMinProperties,
  kMaxProperties,
  kMinContains,
  kMaxContains,
  kRequired,
  kDependencies,
  kDependentRequired,
  kDependentSchemas,
  kPropertyNames,
  kProperties,
  kPatternProperties,
  kAdditionalProperties,
  kPrefixItems,
  kItems,
  kAdditionalItems,
  kContains,
  kUniqueItems,
  kRef,
  kDynamicRef,
  kRecursiveRef,
  kAllOf,
  kAnyOf,
  kOneOf,
  kNot,
  kIf,
  kThen,
  kElse,
  kUnevaluatedItems,
  kUnevaluatedProperties,
  kDefs,
  kDefinitions,
  /// Known, but not a constraint: identifiers and annotations.
  kOther,
};

enum class Form : std::uint8_t {
  kAny,
  kBoolean,
  kNumber,
  kCount,
  kString,
  kArray,
  kNames,
  kObject,
  kSchemas,
};

struct KeywordEntry {
  std::string_view name;
  Form form = Form::kAny;
  Dialect since = Dialect::kDraft4;
  Dialect until = Dialect::k2020;
};

/// Indexed by Keyword; every entry from kOther on is such a keyword.
std::span<const KeywordEntry> keywords();

std::string_view nameOf(Keyword keyword);

}  // namespace callgate::schema
