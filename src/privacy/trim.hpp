// A tool's result, reduced to what its `result` key lets the model and the page see.
#pragma once

#include <string>
#include <string_view>

#include "manifest/manifest.hpp"

namespace callgate::privacy {

/// JSON texts of at most `result.maxBytes` each. One that had to be cut is
/// `{"truncated": true, "partial": ...}`.
struct Trimmed {
  std::string result;
  /// Empty unless the tool lists `result.page`.
  std::string display;
  /// For the owner, if no pointer of `result.model`, or none of `result.page`, fits the value.
  std::string fault;
};

/// `value` and `arguments` are JSON texts. `result` repeats no `askVisitor` value of `arguments`.
Trimmed trim(const manifest::Tool& tool, std::string_view value, std::string_view arguments = "{}");

}  // namespace callgate::privacy
