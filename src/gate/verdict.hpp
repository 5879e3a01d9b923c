// What a check is given besides the call, and what it answers.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "manifest/manifest.hpp"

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

struct Context {
  /// Nothing means the manifest's default.
  std::optional<std::string> audience;
  json::Value user;
  /// Milliseconds since 1970.
  std::int64_t now = 0;
  /// Completed calls by tool name.
  json::Value calls;
  /// This tool's calls that already count towards its limits.
  Counts usage;
  Stage stage = Stage::kModel;
  /// A null may stand for an optional property left out.
  bool strict = false;
  /// Skip a server tool's rules that read `user`, `calls` or `now`: a server will check again.
  bool defer = false;
  /// Say why a rule could not be evaluated. For its owner only: that may quote private data.
  bool explain = false;
};

/// From an object with the same keys as Context.
Context readContext(json::Value source);

enum class Decision : std::uint8_t { kAllow, kConfirm, kDeny };

struct Verdict {
  Decision decision() const;

  /// Null for a tool that is unknown or outside the audience. It belongs to the gate.
  const Tool* tool = nullptr;
  /// The declared name, or else the one that was asked for, shortened.
  std::string name;
  /// The text that was checked, repairs included.
  std::string arguments;
  /// The call is denied if there is one, so adding one refuses it.
  json::Problems problems;
  json::Problems repairs;
};

/// Appends the verdict as the JSON that js/core/verdict.ts takes.
void appendVerdict(std::string& out, const Verdict& verdict, bool withArguments = true);

}  // namespace callgate::gate
