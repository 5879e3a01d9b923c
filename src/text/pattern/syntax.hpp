// A pattern as a tree. Only whether it matches is ever asked, so groups capture nothing and a lazy
// quantifier is the same as a greedy one.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "json/limits.hpp"
#include "text/pattern/code_set.hpp"

namespace callgate::text {

// What may hold at a position between two characters, one bit each. Lookarounds have the bits
// that follow kAtWordEdge.
inline constexpr std::uint32_t kAtWordEdge = 1;
inline constexpr std::uint32_t kAtStart = 1U << 30U;
inline constexpr std::uint32_t kAtEnd = 1U << 31U;

constexpr std::uint32_t lookaroundBit(std::size_t index) {
  return kAtWordEdge << (index + 1);
}

static_assert(lookaroundBit(json::kMaxPatternLookarounds - 1) < kAtStart);

/// No text is this long, so greater counts are read as this one.
inline constexpr std::uint32_t kUnbounded = 1'000'000'000;

struct Node {
  enum class Kind : std::uint8_t {
    kSequence,
    kChoice,
    /// The only child, from `least` to `most` times.
    kRepeat,
    /// A character of the set numbered `value`.
    kSet,
    /// The condition whose bit is `value` holds, or does not.
    kIf,
    kUnless,
  };

  Kind kind = Kind::kSequence;
  std::uint32_t value = 0;
  std::uint32_t least = 1;
  std::uint32_t most = 1;
  std::vector<Node> children;
};

struct Lookaround {
  Node body;
  bool ahead;
};

/// The number of the set that holds every code point.
inline constexpr std::uint32_t kAnySet = 0;

struct Syntax {
  Node root;
  /// Each comes after those inside it.
  std::vector<Lookaround> lookarounds;
  std::vector<CodeSet> sets;
  /// Uses of `\p` and `\P`, each of which reads the Unicode tables.
  std::size_t properties = 0;
};

/// Fills `syntax`, or answers false and says why in `error`.
bool parsePattern(std::string_view source, Syntax& syntax, std::string& error);

/// Whether `source` is well formed and within the limits on size and nesting, though it may use
/// what cannot be matched here, such as a backreference.
bool isPattern(std::string_view source);

}  // namespace callgate::text
