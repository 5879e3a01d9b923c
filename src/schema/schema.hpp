// A loaded JSON Schema, and the two stages that check a value against it.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "json/limits.hpp"
#include "json/problem.hpp"
#include "json/value.hpp"

namespace callgate::schema {

struct Graph;
struct Node;
class Judge;
class Plans;

struct LoadOptions {
  /// For a schema without `$schema`: "2020-12", "2019-09", "draft-07", "draft-06" or "draft-04".
  /// Empty means 2020-12, with the older spellings that can mean only one thing.
  std::string_view dialect;
  /// Whether the known formats are asserted.
  bool formats = true;
  /// An object of schemas by URI, for external references. Nothing is ever fetched.
  json::Value resources;
  /// Put before the path of every load problem, such as "/tools/2/inputSchema".
  std::string_view place;
  /// For reading patterns, when several schemas share kPatternLoadWork.
  json::Budget* patternWork = nullptr;
};

struct JudgeOptions {
  std::size_t maxProblems = json::Limits().problems;
  /// Top-level properties that the visitor will type later. A keyword that depends on them passes.
  std::span<const std::string> deferred;
  /// Top-level properties whose values no problem may quote.
  std::span<const std::string> unquoted;
};

/// The model sent a property that is `deferred`.
void reportDeferred(std::string_view property, json::Problems& problems);

/// The repairs that a tool allows.
struct Leniency {
  /// Read "3", "false" or JSON text as the declared type, where a string is not allowed.
  bool coerce = false;
  /// Remove a null from an optional property that cannot be null, as OpenAI's strict mode needs.
  bool dropNulls = false;
};

/// A set of JSON kinds, one bit for each json::Kind.
using Kinds = std::uint8_t;

constexpr Kinds bitOf(json::Kind kind) {
  return static_cast<Kinds>(1U << static_cast<unsigned>(kind));
}

/// What a schema says of one place in a value, through references and combinations.
struct Outline {
  /// The kinds that a valid value can have. None means that the place cannot exist.
  Kinds kinds = 0;
  /// Whether it declares no property at all, or describes others by pattern, schema or `true`.
  bool isOpen = false;
  /// Whether some schema of the place says `readOnly`.
  bool isReadOnly = false;
  /// The schemas that describe the place. They last as long as their Schema.
  std::vector<const Node*> schemas;

  bool declares(std::string_view property) const;

  /// The declared properties, to suggest one. It takes time in their number.
  std::vector<std::string_view> properties() const;
};

/// Not safe to share between threads: each stage prepares itself on first use.
class Schema {
 public:
  /// The schema, or nullptr and every problem in it (code `schema`), each with its place.
  static std::unique_ptr<Schema> load(json::Value source, LoadOptions options,
                                      json::Problems& problems);
  ~Schema();

  const json::Value& source() const;

  /// Keywords and formats that are only annotations, with the nearest known name if there is one.
  /// The codes are `unknown_keyword` and `unknown_format`.
  json::Problems warnings() const;

  /// The scanner, which is the fast stage: true if `text` is well-formed, within `limits` and
  /// valid, with nothing for removeUndeclared() to do. False only means that judge() must decide.
  bool accepts(std::string_view text, const json::Limits& limits) const;

  /// The judge, which is the full check. Adds at least one problem when it answers false;
  /// `too_large` if the budget ran out.
  bool judge(const json::Value& value, json::Budget& budget, json::Problems& problems,
             const JudgeOptions& options = {}) const;

  /// Both stages, from text. No problems means valid.
  json::Problems validate(std::string_view text, const json::Limits& limits = {}) const;

  /// Repairs `value` in place, and lists each change with the code `coerced` or `null_removed`.
  /// The result still has to be judged.
  void repair(json::Value& value, const Leniency& leniency, const json::Limits& limits,
              json::Budget& budget, json::Problems& repairs) const;

  /// For a tool's arguments, before they are judged. Where an object lists its `properties` and
  /// says nothing of others, removes the others and lists each as `property_removed`. One that
  /// looks like an absent property misspelt stays, and is a problem.
  void removeUndeclared(json::Value& value, json::Budget& budget, json::Problems& repairs,
                        json::Problems& problems, const JudgeOptions& options = {}) const;

  /// The place that `path` leads to from the top, through property names; "*" is any array item.
  Outline outline(std::span<const std::string> path) const;

  /// Every subschema of the source, with references and dialects resolved: a list of rows that name
  /// one another by position. The first that is not null is the whole schema's.
  json::Value table() const;

  const Graph& graph() const { return *graph_; }

  /// For the scanner.
  Plans& plans() const;

 private:
  explicit Schema(std::unique_ptr<Graph> graph);

  Judge& preparedJudge() const;

  std::unique_ptr<Graph> graph_;
  mutable std::unique_ptr<Judge> judge_;
  mutable std::unique_ptr<Plans> plans_;
};

}  // namespace callgate::schema
