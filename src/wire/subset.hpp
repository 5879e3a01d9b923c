// The part of JSON Schema that a provider accepts, and the copy of a schema that keeps within it.
// docs/reference/providers.md has the table.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "json/problem.hpp"
#include "schema/schema.hpp"
#include "wire/values.hpp"

namespace callgate::wire {

/// What strict schemas use of a provider's allowance. In an allowance, 0 is no limit.
struct Cost {
  std::size_t tools = 0;
  std::size_t properties = 0;
  std::size_t optional = 0;
  std::size_t unions = 0;
  std::size_t enumValues = 0;
  std::size_t characters = 0;
  std::size_t levels = 0;
};

struct Subset {
  /// The keywords and formats that it takes. Only a strict subset lists them.
  const char* keywords = nullptr;
  const char* formats = nullptr;
  /// The letters after a backslash that it refuses in a pattern, along with any lookaround.
  const char* refusedEscapes = nullptr;
  /// Whether `$ref` may have no other keyword beside it.
  bool bareReferences = false;
  /// Whether references are written out, which refuses recursion and counts each use.
  bool inlinesReferences = false;
  /// Whether every property must be required, so that an optional one is sent as nullable.
  bool nullsForOptional = false;
  /// Whether the names of the properties at the top are held to `[A-Za-z0-9_.-]{1,64}`.
  bool plainNames = false;
  /// Whether the allowance is for a whole request, rather than for each tool.
  bool sharesAllowance = false;
  Cost allowance;
};

extern const Subset kOpenAiLoose;
extern const Subset kOpenAiStrict;
extern const Subset kAnthropicLoose;
extern const Subset kAnthropicStrict;
extern const Subset kGeminiLoose;

struct SchemaCopy {
  Value schema;
  /// Each message is worded to follow the format's name. Each path is relative to the schema.
  json::Problems warnings;
  /// Why a strict subset cannot express the schema, if it cannot; the copy is then of no use.
  json::Problems obstacles;
};

/// Adds the copy's cost to `spent`.
SchemaCopy copySchema(const schema::Schema& source, std::span<const std::string> hidden,
                      const Subset& subset, Cost& spent);

}  // namespace callgate::wire
