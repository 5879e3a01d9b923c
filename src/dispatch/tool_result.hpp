// What a model is told of a call, whichever provider or protocol carries it.
#pragma once

#include <string>

#include "json/value.hpp"

namespace callgate::dispatch {

struct ToolResult {
  /// `content` as text, for the formats whose results are text.
  std::string text() const;

  json::Value content;
  bool isError = false;
};

/// Reads the outcome's `status`, `result`, `problems` and `edited`, and whether it has a `view`. A
/// status that is not known counts as `unknown`.
ToolResult toolResult(const json::Value& outcome);

}  // namespace callgate::dispatch
