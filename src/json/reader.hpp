// Strict reading of JSON text into a document. It accepts what JSON.parse does, less duplicate
// keys, half surrogate pairs and what is past a limit; tests/node/core/reader.test.js shows it.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "json/limits.hpp"
#include "json/problem.hpp"
#include "json/value.hpp"

namespace callgate::json {

enum class Reading : std::uint8_t {
  kStrict,
  /// For a provider's envelope or a handler's result. Half surrogate pairs, out-of-range numbers
  /// and both of two equal keys are kept, so that arguments written out again are judged as sent.
  kLenient,
};

struct ReadOptions {
  std::size_t bytes = kMaxSourceBytes;
  std::size_t depth = kMaxDepth;
  Reading reading = Reading::kStrict;
};

/// The value, or nothing and one problem with its line and column: `malformed_json`, `too_large`,
/// or `truncated` if the text is the beginning of a value.
std::optional<Value> read(std::string_view text, Problems& problems,
                          const ReadOptions& options = {});

/// The same, for a caller that does not need to know why it failed.
std::optional<Value> read(std::string_view text, const ReadOptions& options = {});

}  // namespace callgate::json
