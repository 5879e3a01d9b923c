#include "schema/keyword.hpp"

#include <iterator>

namespace callgate::schema {
namespace {

using enum Dialect;
using enum Form;

constexpr KeywordEntry kKeywords[] = {
    {"type"},
    {"const", kAny, kDraft6},
    {"enum", kArray},
    {"minimum", kNumber},
    {"exclusiveMinimum"},
    {"maximum", kNumber},
    {"exclusiveMaximum"},
    {"multipleOf", kNumber},
    {"minLength", kCount},
    {"maxLength", kCount},
    {"pattern", kString},
    {"format", kString},
    {"minItems", kCount},
    {"maxItems", kCount},
    {"minProperties", kCount},
    {"maxProperties", kCount},
    {"minContains", kCount, k2019},
    {"maxContains", kCount, k2019},
    {"required", kNames},
    {"dependencies", kObject},
    {"dependentRequired", kObject, k2019},
    {"dependentSchemas", kObject, k2019},
    {"propertyNames", kAny, kDraft6},
    {"properties", kObject},
    {"patternProperties", kObject},
    {"additionalProperties"},
    {"prefixItems", kSchemas, k2020},
    {"items"},
    {"additionalItems", kAny, kDraft4, k2019},
    {"contains", kAny, kDraft6},
    {"uniqueItems", kBoolean},
    {"$ref", kString},
    {"$dynamicRef", kString, k2020},
    {"$recursiveRef", kString, k2019, k2019},
    {"allOf", kSchemas},
    {"anyOf", kSchemas},
    {"oneOf", kSchemas},
    {"not"},
    {"if", kAny, kDraft7},
    {"then", kAny, kDraft7},
    {"else", kAny, kDraft7},
    {"unevaluatedItems", kAny, k2019},
    {"unevaluatedProperties", kAny, k2019},
    {"$defs", kObject},
    {"definitions", kObject},
    {"$schema", kString},
    {"$id", kString, kDraft6},
    {"id", kAny, kDraft4, kDraft4},
    {"$anchor", kString, k2019},
    {"$dynamicAnchor", kString, k2020},
    {"$recursiveAnchor", kBoolean, k2019, k2019},
    {"$vocabulary"},
    {"$comment"},
    {"title"},
    {"description"},
    {"default"},
    {"examples"},
    {"deprecated"},
    {"readOnly"},
    {"writeOnly"},
    {"contentEncoding"},
    {"contentMediaType"},
    {"contentSchema"},
    {"discriminator"},
};

static_assert(kKeywords[static_cast<std::size_t>(Keyword::kOther)].name == "$schema");

}  // namespace

std::optional<Dialect> dialectNamed(std::string_view name) {
  if (name.ends_with('#')) {
    name.remove_suffix(1);
  }
  for (const std::string_view site : {"http://json-schema.org/", "https://json-schema.org/"}) {
    if (name.starts_with(site) && name.ends_with("/schema")) {
      name.remove_suffix(std::string_view("/schema").size());
      // With no version, the address stands for the latest one.
      name = name.size() < site.size() ? "2020-12" : name.substr(name.rfind('/') + 1);
    }
  }
  constexpr std::string_view kShortNames[] = {"draft-04", "draft-06", "draft-07", "2019-09",
                                              "2020-12"};
  for (std::size_t index = 0; index < std::size(kShortNames); ++index) {
    if (name == kShortNames[index]) {
      return static_cast<Dialect>(index);
    }
  }
  return std::nullopt;
}

std::span<const KeywordEntry> keywords() {
  return kKeywords;
}

std::string_view nameOf(Keyword keyword) {
  return kKeywords[static_cast<std::size_t>(keyword)].name;
}

}  // namespace callgate::schema
