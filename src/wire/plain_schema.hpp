// Rewrites an owner's schema in one dialect, with one kind of reference. Each provider's copy is
// made from the result.
#pragma once

#include <cstdint>
#include <string_view>

#include "schema/schema.hpp"
#include "wire/values.hpp"

namespace callgate::wire {

inline constexpr std::string_view kDefinitionPrefix = "#/$defs/";

struct PlainSchema {
  /// In 2020-12, without identifiers or definitions. Each `$ref` is kDefinitionPrefix and a name.
  Value root;
  /// What is referred to, by name.
  Value definitions;
};

/// A reference that the gate ignores is left out.
PlainSchema plainSchema(const schema::Schema& source);

/// How a keyword of 2020-12 holds other schemas.
enum class Subschemas : std::uint8_t { kNothing, kOne, kList, kMap };

Subschemas subschemasOf(std::string_view keyword);

/// Whether `type` is, or lists, this name.
bool hasType(const Value& schema, std::string_view name);

/// Widens a schema to let null through as well.
void allowNull(Value& schema);

/// Adds `item` to an array unless it is there.
void pushOnce(Value& array, Value&& item);

bool contains(const Value& array, const Value& item);

/// Adds a sentence to a schema's description.
void describe(Value& schema, std::string_view sentence);

}  // namespace callgate::wire
