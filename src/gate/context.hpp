// What a check is given besides the call. js/core/context.ts writes it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "manifest/manifest.hpp"
#include "rules/value.hpp"

namespace callgate::gate {

using manifest::Confirm;
using manifest::Counts;
using manifest::Effect;
using manifest::Manifest;
using manifest::Run;
using manifest::Tool;

enum class Stage : std::uint8_t {
  /// The call as the model wrote it: `askVisitor` properties are refused, and what needs them
  /// waits.
  kModel,
  kConfirmed,
};

/// Gives the JSON text of a record at once, or "" to leave it to the next round. The text must last
/// as long as the check.
using Fetch = std::string_view (*)(std::string_view tool, std::string_view arguments);

struct Context {
  /// Nothing means the manifest's default.
  std::optional<std::string> audience;
  /// Milliseconds since 1970.
  std::int64_t now = 0;
  /// The visitor's offset from UTC, such as "+02:00", or empty.
  std::string offset;
  /// When the call was proposed, if not now. It is the `now` of its preview.
  std::optional<std::int64_t> proposedAt;
  /// This tool's calls that already count towards its limits.
  Counts usage;
  Stage stage = Stage::kModel;
  /// A null may stand for an optional property left out.
  bool strict = false;
  /// Leave to a server, which will check again, what a page cannot know of a server tool.
  bool defer = false;
  /// Say why a rule could not be evaluated. For its owner only: that may quote private data.
  bool explain = false;
  /// The problems are for the visitor's card alone, so they may quote `askVisitor` values.
  bool reveal = false;
  /// Name the records that a write holds, for a host that makes writes take turns.
  bool holds = false;
  /// Say which rules were skipped, and which rules and conditions were true or false.
  bool coverage = false;
  /// It could not be read, so every call is refused.
  bool isUnreadable = false;

  rules::Value user;
  /// Completed calls by tool name.
  rules::Value calls;
  /// The arguments as they were proposed, for `readOnly`; or null.
  rules::Value proposed;
  /// What the host has answered to the needs of earlier rounds, by their keys: a list of the one
  /// answer, or an empty list if it failed to get one.
  rules::Value answers;
  std::int64_t rounds = 0;
  /// For a host that has some records at hand; or null.
  Fetch fetch = nullptr;
  /// Holds those values.
  std::shared_ptr<rules::Work> memory;
};

/// From a JSON object with the same keys as Context.
Context readContext(std::string_view text);

/// The same with no copy, into a context that must outlive neither `text` nor `work`.
void readContext(Context& context, std::string_view text, rules::Work& work);

}  // namespace callgate::gate
