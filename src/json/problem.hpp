// What is wrong with an input, and where. Errors are values throughout the core.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "json/value.hpp"

namespace callgate::json {

struct Problem {
  std::string code;
  /// A JSON Pointer into the input.
  std::string path;
  std::string message;
  /// JSON text of what the failed keyword asks for, so that a page can word the problem in its own
  /// language. Empty when there is nothing short to give.
  std::string expected;
  /// For a rule: JSON text of its message by language, if it has several, and its position.
  std::string messages;
  int rule = -1;
  /// For a mistake within a text: the part of it, in UTF-16 units.
  int start = -1;
  int end = -1;
};

using Problems = std::vector<Problem>;

/// Adds a problem, with its path and message shortened to kMaxMessageBytes.
Problem& report(Problems& problems, std::string_view code, std::string_view path,
                std::string_view message);

/// The same, with the message in parts.
Problem& report(Problems& problems, std::string_view code, std::string_view path,
                std::initializer_list<std::string_view> message);

/// Appends `[{"code", "path", "message", "expected"?, "messages"?, "rule"?, "start"?, "end"?},
/// ...]`.
void appendProblems(std::string& out, const Problems& problems);

/// The same list as a value.
Value toValue(const Problems& problems);

}  // namespace callgate::json
