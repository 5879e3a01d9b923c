// ECMA-262 patterns over code points, matched in time linear in the text.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "json/limits.hpp"

namespace callgate::text {

class Matcher;

/// Searches fill a cache, so two threads must not search with one Pattern at once.
class Pattern {
 public:
  /// The pattern, or nothing and a sentence in `error` that says what is wrong and where.
  /// `budget` is charged whether or not it succeeds, since a short source can take much time and
  /// memory. Each step that is charged stands for at most about 16 bytes.
  static std::optional<Pattern> compile(std::string_view source, std::string& error,
                                        json::Budget& budget);

  Pattern(Pattern&&) noexcept;
  Pattern& operator=(Pattern&&) noexcept;
  ~Pattern();

  /// Whether it matches anywhere in `text`. Answers false once `budget` is exhausted.
  bool search(std::string_view text, json::Budget& budget) const;

 private:
  explicit Pattern(std::unique_ptr<Matcher> matcher);

  std::unique_ptr<Matcher> matcher_;
};

}  // namespace callgate::text
