// A loaded manifest. docs/reference/manifest.md describes its keys.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "json/limits.hpp"
#include "json/problem.hpp"
#include "json/value.hpp"
#include "manifest/policy.hpp"
#include "schema/schema.hpp"

namespace callgate::manifest {

enum class Effect : std::uint8_t { kRead, kWrite, kDestructive };
enum class Confirm : std::uint8_t { kNone, kVisitor, kStaff };
enum class Run : std::uint8_t { kHandler, kPage, kHttp, kWebhook };

/// As a manifest spells them, in the order of the enumerations.
extern const std::span<const std::string_view> kEffects;
extern const std::span<const std::string_view> kConfirms;

/// Numbers of calls to one tool: its limits, or what already counts towards them.
struct Counts {
  std::int64_t session = 0;
  std::int64_t minute = 0;
  std::int64_t day = 0;
};

/// The expressions of `run.http` that say what a response means. Each may be null.
struct ResponsePolicy {
  std::unique_ptr<rules::Program> failedIf;
  std::unique_ptr<rules::Program> doneIf;
  std::unique_ptr<rules::Program> value;
};

struct Tool {
  Tool();
  ~Tool();

  bool isOpenTo(std::string_view audience) const;

  std::string name;
  std::string description;
  std::unique_ptr<schema::Schema> schema;
  /// Its `outputSchema`, or null.
  std::unique_ptr<schema::Schema> output;
  Effect effect = Effect::kWrite;
  Confirm confirm = Confirm::kVisitor;
  Run run = Run::kHandler;
  bool coerce = false;
  /// Whether a write that looks up this read holds the record. `hold: false` turns that off.
  bool isHeld = true;
  /// Its `http` template names one of its `let` values.
  bool requestNeedsValues = false;
  /// It has no `audiences` key. If it has, only those may call it, and the list may be empty.
  bool isForEveryone = true;
  std::vector<std::string> audiences;
  /// Top-level properties that the model is not told of.
  std::vector<std::string> askVisitor;
  Policy policy;
  ResponsePolicy response;
  Counts limit;
  /// Every key but the two schemas, with its default filled in.
  json::Value resolved;
};

struct Manifest {
  /// The tool with exactly this name, whatever its audience, or nullptr.
  const Tool* find(std::string_view name) const;

  /// The tools that an audience may call, in the manifest's order.
  std::vector<const Tool*> toolsOf(std::string_view audience) const;

  /// The `let` of the manifest or of `tool` with this name, or nullptr. Sets its position, among
  /// the manifest's and then the tool's.
  const Clause* findLet(const Tool* tool, std::string_view name, std::size_t& position) const;

  json::Limits limits;
  std::string defaultAudience;
  json::Value egress;
  /// The origins that a reply may link to, and that pictures may come from.
  json::Value links;
  /// Its `userSchema`, or null.
  std::unique_ptr<schema::Schema> user;
  std::vector<Tool> tools;
  Clauses lets;
  json::Value resolvedLets;
  /// The time zones that it names, each with a place that does. Only a host can check them.
  json::Value zones;
  /// The expressions that contain conditions, for coverage. Conditions are numbered in this order.
  std::vector<const rules::Program*> programs;
  std::size_t conditionCount = 0;
  /// Each tool's position, by name.
  json::Value positions;
  /// The work that loading may still take, shared by all of its patterns and expressions.
  mutable json::Budget loadWork{json::kPatternLoadWork};
};

/// Reads the text of a manifest, schema or the like as an editor may have saved it.
std::optional<json::Value> readSource(std::string_view text, json::Problems& problems);

/// Fills `manifest`, which is usable only if no problem was added.
void loadManifest(json::Value source, Manifest& manifest, json::Problems& problems);

/// The defaults, changed by the object at `place`, which may be absent.
json::Limits loadLimits(json::Value* source, std::string_view place, json::Problems& problems);

json::Value describe(const json::Limits& limits);

/// From text or text by language: the English one, else the first.
std::string_view inEnglish(const json::Value& text);

}  // namespace callgate::manifest
