// A pattern as a nondeterministic automaton (Thompson's construction).
#pragma once

#include <cstdint>
#include <vector>

#include "text/pattern/syntax.hpp"

namespace callgate::text {

struct Instruction {
  enum class Kind : std::uint8_t {
    kMatch,
    /// Reads from `least` to `most` characters of the set numbered `value`. The count is kept by
    /// the matcher, so `.{0,5000}` is one instruction.
    kRun,
    /// Goes both to `next` and to `value`.
    kFork,
    /// Goes on if the condition whose bit is `value` holds, or does not.
    kIf,
    kUnless,
  };

  Kind kind = Kind::kMatch;
  std::uint32_t next = 0;
  std::uint32_t value = 0;
  std::uint32_t least = 0;
  std::uint32_t most = 0;
};

/// One run over the text, for a lookaround or for the pattern itself. A lookbehind holds wherever a
/// match of its body ends, so one pass finds every such place. A lookahead is the same with its
/// body and the text both read backwards.
struct Pass {
  std::uint32_t entry = 0;
  /// The bits of the conditions that it tests, other than kAtStart and kAtEnd.
  std::uint32_t asks = 0;
  /// The bit of the lookaround that it decides, or 0 for the pattern itself.
  std::uint32_t decides = 0;
  /// If so, kAtStart and kAtEnd are swapped in its instructions, to follow the reading.
  bool backwards = false;
};

struct Program {
  std::vector<Instruction> instructions;
  /// Each comes after those that it asks about, so the pattern's own is last.
  std::vector<Pass> passes;
  std::vector<CodeSet> sets;
};

/// Fills `program` and counts its parts. Past kMaxPatternParts it stops, and `program` is useless.
std::size_t buildProgram(Syntax syntax, Program& program);

}  // namespace callgate::text
