#include "wire/subset.hpp"

#include "json/pointer.hpp"
#include "json/strings.hpp"
#include "json/writer.hpp"
#include "wire/flatten.hpp"
#include "wire/ids.hpp"
#include "wire/plain_schema.hpp"

namespace callgate::wire {

constinit const Subset kOpenAiLoose{.refusedEscapes = "pP"};

constinit const Subset kOpenAiStrict{
    .keywords =
        "type properties required additionalProperties items anyOf $ref enum const title "
        "description pattern format minimum maximum exclusiveMinimum exclusiveMaximum multipleOf "
        "minItems maxItems",
    .formats = "date-time time date duration email hostname ipv4 ipv6 uuid",
    .refusedEscapes = "pP",
    .bareReferences = true,
    .nullsForOptional = true,
    .allowance = {.properties = 5000, .enumValues = 1000, .characters = 120'000, .levels = 10},
};

constinit const Subset kAnthropicLoose{.plainNames = true};

constinit const Subset kAnthropicStrict{
    .keywords =
        "type properties required additionalProperties items anyOf enum const title description "
        "pattern format default minItems",
    .formats = "date-time time date duration email hostname ipv4 ipv6 uuid uri",
    .refusedEscapes = "pPbB",
    .inlinesReferences = true,
    .plainNames = true,
    .sharesAllowance = true,
    .allowance = {.tools = 20, .optional = 24, .unions = 16},
};

constinit const Subset kGeminiLoose{.bareReferences = true};

namespace {

struct Measure {
  std::size_t Cost::* member;
  const char* name;
};

constexpr Measure kMeasures[] = {
    {&Cost::tools, "strict tools"},           {&Cost::properties, "properties"},
    {&Cost::optional, "optional properties"}, {&Cost::unions, "unions"},
    {&Cost::enumValues, "enum values"},       {&Cost::characters, "characters of names and values"},
    {&Cost::levels, "levels of objects"},
};

bool isPlainPattern(std::string_view pattern, std::string_view refusedEscapes) {
  for (std::size_t at = 0; at + 1 < pattern.size(); ++at) {
    const std::string_view rest = pattern.substr(at);
    if (rest[0] == '\\' ? refusedEscapes.find(pattern[++at]) != std::string_view::npos
                        : rest.starts_with("(?") && !rest.starts_with("(?:")) {
      return false;
    }
  }
  return true;
}

class Copier {
 public:
  Copier(const Value& definitions, std::span<const std::string> hidden, const Subset& subset,
         Cost& spent, SchemaCopy& copy)
      : definitions_(definitions),
        flattener_(definitions, hidden, copy.warnings),
        subset_(subset),
        strict_(subset.keywords != nullptr),
        spent_(spent),
        copy_(copy) {}

  void run() {
    Value& root = copy_.schema;
    flattener_.flattenRoot(root);
    if (!strict_ && !has(root, "properties")) {
      json::set(root, "properties", json::object());  // OpenAI wants it even when it is empty.
    }
    fit(root, "", 0, 0);
    checkNames(json::member(root, "properties"));
    // `used_` grows while it is read. A definition that nothing refers to any more stays out.
    for (std::size_t at = 0; at < json::members(used_).size(); ++at) {
      const std::string name = json::members(used_)[at].first;
      Value definition = json::member(definitions_, name);
      fit(definition, json::childPointer("/$defs", name), 0, 1);
      json::set(slotAt(root, "$defs"), name, std::move(definition));
    }
    if (strict_) {
      checkCost();
    }
  }

 private:
  void ruleOutStrict(std::string_view path, std::string_view cause) {
    json::report(copy_.obstacles, "not_strict", path, cause);
  }

  void checkNames(const Value& properties) {
    for (const auto& [name, property] : json::members(properties)) {
      if (subset_.plainNames && !fits(name, {1, 64, "_.-"})) {
        json::report(copy_.warnings, "refused_name", json::childPointer("/properties", name),
                     "refuses a property name that is not 1 to 64 of A-Z, a-z, 0-9, _, . and -.");
      }
    }
  }

  void checkCost() {
    ++spent_.tools;
    for (const auto& [member, name] : kMeasures) {
      const std::size_t allowed = subset_.allowance.*member;
      if (allowed > 0 && spent_.*member > allowed) {
        ruleOutStrict(
            "", json::concat({"it would pass the limit of ", json::count(allowed), " ", name}));
      }
    }
    // The model would write null for another branch's properties, and those nulls could not be
    // removed.
    if (subset_.nullsForOptional && flattener_.hasLifted()) {
      ruleOutStrict("", "its alternatives have different properties");
    }
    if (flattener_.gaveUp()) {
      ruleOutStrict("", "it is recursive or has too many parts");
    }
  }

  bool takes(std::string_view key, const Value& value) const {
    if (key == "pattern" && subset_.refusedEscapes != nullptr) {
      return isPlainPattern(json::textOf(value), subset_.refusedEscapes);
    }
    if (!strict_) {
      return true;
    }
    if (key == "format") {
      return listed(subset_.formats, json::textOf(value));
    }
    // A provider that does not take `maxItems` takes `minItems` only up to 1.
    const bool bounded = key != "minItems" || listed(subset_.keywords, "maxItems") ||
                         json::integerOf(value).value_or(2) <= 1;
    return bounded && listed(subset_.keywords, key);
  }

  /// What the provider does not take goes into the description, so that the model still reads it.
  void dropKeywords(Value& schema, std::string_view path) {
    Value kept = json::object();
    Value leftOut;
    for (auto& [key, value] : json::editMembers(schema)) {
      if (takes(key, value)) {
        json::set(kept, key, std::move(value));
        continue;
      }
      flattener_.reportDropped(path, key);
      if (subschemasOf(key) == Subschemas::kNothing && !value.is_null()) {
        json::set(leftOut, key, std::move(value));
      }
    }
    if (!leftOut.empty()) {
      describe(kept, json::write(leftOut));
    }
    schema = std::move(kept);
  }

  /// Leaves a schema with one of `$ref`, `anyOf` or `type`, which is all that strict modes know.
  void simplify(Value& schema, std::string_view path) {
    const std::string_view annotations = "$ref allOf title description default examples";
    Value* only = json::find(schema, "allOf");
    if (only != nullptr && only->size() == 1 && !otherKey(schema, annotations) &&
        has(*lastOf(*only), "$ref") && lastOf(*only)->size() == 1 && !has(schema, "$ref")) {
      Value wrapper = take(schema, "allOf");  // How older dialects describe a reference.
      json::set(schema, "$ref", take(*lastOf(wrapper), "$ref"));
    }
    if (subset_.inlinesReferences || has(schema, "allOf") || otherKey(schema, annotations)) {
      flattener_.combine(schema, path);
    }
    if (has(schema, "properties")) {
      flattener_.flattenUnion(schema, path);
    } else if (has(schema, "oneOf") && !has(schema, "anyOf")) {
      json::set(schema, "anyOf", take(schema, "oneOf"));
    }
    if (has(schema, "anyOf")) {
      const Value type = take(schema, "type");
      for (Value& branch : json::editItems(slotAt(schema, "anyOf"))) {
        if (!type.is_null() && branch.is_object() && !has(branch, "type") && !has(branch, "$ref")) {
          json::set(branch, "type", type);
        }
      }
    }
    if (!has(schema, "anyOf") && !has(schema, "$ref") && !has(schema, "type")) {
      inferType(schema, path);
    }
  }

  void inferType(Value& schema, std::string_view path) {
    const Value* only = json::find(schema, "const");
    Value types = has(schema, "properties") ? arrayOf(json::string("object")) : Value();
    for (const Value& value :
         only != nullptr ? std::span(only, 1) : json::itemsAt(schema, "enum")) {
      pushOnce(types, json::string(json::nameOf(json::kindOf(value))));
    }
    if (types.empty()) {
      ruleOutStrict(path, "a value there can be of any type");
    } else {
      json::set(schema, "type", types.size() == 1 ? std::move(*lastOf(types)) : std::move(types));
    }
  }

  /// Rules out strict mode where it would refuse values that the owner's schema allows.
  void checkShape(const Value& schema, std::string_view path) {
    const Value& others = json::member(schema, "additionalProperties");
    const bool open =
        others.is_null() ? !has(schema, "properties") : others.is_object() || json::isTrue(others);
    if (hasType(schema, "object") ? open || has(schema, "patternProperties")
                                  : has(schema, "required") || has(schema, "properties")) {
      ruleOutStrict(path, "an object there takes properties that are not listed");
    }
    if (has(schema, "prefixItems")) {
      ruleOutStrict(path, "an array there is a tuple");
    }
    bool structured = json::member(schema, "const").is_structured();
    for (const Value& value : json::itemsAt(schema, "enum")) {
      structured = structured || value.is_structured();
      ++spent_.enumValues;
      spent_.characters += json::textOf(value).size();
    }
    spent_.characters += textAt(schema, "const").size();
    if (structured) {
      ruleOutStrict(path, "a listed value there is an object or an array");
    }
    spent_.unions += has(schema, "anyOf") || json::member(schema, "type").is_array() ? 1 : 0;
  }

  void closeObject(Value& schema, std::string_view path) {
    Value& properties = slotAt(schema, "properties");
    if (properties.is_null()) {
      properties = json::object();
    }
    Value required;  // As keys, so that a wide object takes linear time.
    for (const Value& name : json::itemsAt(schema, "required")) {
      slotAt(required, json::textOf(name));
      if (!has(properties, json::textOf(name))) {
        ruleOutStrict(path, "an object there requires a property that is not listed");
      }
    }
    Value all = json::array();
    for (auto& [name, property] : json::editMembers(properties)) {
      ++spent_.properties;
      spent_.characters += name.size();
      json::pushText(all, name);
      if (json::find(required, name) == nullptr) {
        ++spent_.optional;
        if (subset_.nullsForOptional) {
          spent_.enumValues += has(property, "enum") ? 1 : 0;
          allowNull(property);
        }
      }
    }
    if (subset_.nullsForOptional) {
      json::set(schema, "required", std::move(all));
    }
    json::set(schema, "additionalProperties", json::boolean(false));
  }

  /// `depth` counts schemas, and `level` the objects among them.
  void fit(Value& schema, const std::string& path, std::size_t depth, std::size_t level) {
    if (strict_) {
      if (depth == json::kMaxStrictNesting) {
        ruleOutStrict("", "it is recursive or has too many parts");
      }
      if (!copy_.obstacles.empty()) {
        return;
      }
      simplify(schema, path);
      checkShape(schema, path);
      level += hasType(schema, "object") ? 1 : 0;
      spent_.levels = std::max(spent_.levels, level);
    }
    if (!schema.is_object()) {
      return;
    }
    dropKeywords(schema, path);
    if (hasType(schema, "array") && !has(schema, "items")) {
      json::set(schema, "items", json::object());  // OpenAI refuses an array without it.
    }
    if (has(schema, "$ref")) {
      slotAt(used_, textAt(schema, "$ref").substr(kDefinitionPrefix.size()));
    }

    for (auto& [key, value] : json::editMembers(schema)) {
      const std::string place = json::childPointer(path, key);
      const Subschemas nested = subschemasOf(key);
      if (nested == Subschemas::kOne && (value.is_object() || key == "items")) {
        fit(value, place, depth + 1, level);
      } else if (nested == Subschemas::kList) {
        std::size_t index = 0;
        for (Value& item : json::editItems(value)) {
          fit(item, json::childPointer(place, index++), depth + 1, level);
        }
      } else if (nested == Subschemas::kMap) {
        for (auto& [name, content] : json::editMembers(value)) {
          fit(content, json::childPointer(place, name), depth + 1, level);
        }
      }
    }

    if (subset_.bareReferences && has(schema, "$ref") && schema.size() > 1) {
      Value reference = json::object({{"$ref", take(schema, "$ref")}});
      json::push(slotAt(schema, has(schema, "anyOf") ? "allOf" : "anyOf"), std::move(reference));
    }
    if (strict_ && hasType(schema, "object")) {
      closeObject(schema, path);
    }
  }

  const Value& definitions_;
  Flattener flattener_;
  const Subset& subset_;
  bool strict_;
  Cost& spent_;
  SchemaCopy& copy_;
  /// The names of the definitions that the copy refers to, as keys.
  Value used_;
};

}  // namespace

SchemaCopy copySchema(const schema::Schema& source, std::span<const std::string> hidden,
                      const Subset& subset, Cost& spent) {
  PlainSchema plain = plainSchema(source);
  SchemaCopy copy{.schema = std::move(plain.root)};
  Copier(plain.definitions, hidden, subset, spent, copy).run();
  return copy;
}

}  // namespace callgate::wire
