// Moves all threads of a program over one character together, which is what keeps matching linear.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "text/pattern/program.hpp"

namespace callgate::text {

/// Two words a thread: its instruction, and how many characters it has read there.
using Threads = std::vector<std::uint32_t>;

class Stepper {
 public:
  struct Result {
    /// Whether a match ends before the character.
    bool matched;
    /// Threads looked at.
    std::uint32_t work;
  };

  /// Follows `from` through a position where `conditions` hold, then over `character`, and adds
  /// the threads that are left to the empty `to`. None is left if kAtEnd holds.
  Result step(const Program& program, std::span<const std::uint32_t> from, std::uint32_t conditions,
              std::uint32_t character, Threads& to);

 private:
  void enter(std::uint32_t instruction);
  void advance(const Instruction& run, std::uint32_t at, std::uint32_t count, Threads& to);

  Threads queue_;
  // Both are by instruction, and are 0 between steps.
  /// Whether this step has entered it.
  std::vector<std::uint32_t> entered_;
  /// If one of its threads has read at least `least` characters, the position in `to` of that
  /// count.
  std::vector<std::uint32_t> satisfied_;
};

}  // namespace callgate::text
