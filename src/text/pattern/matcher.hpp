// A deterministic automaton, built as texts need it and kept between searches.
//
// A state is a list of threads and the conditions known to hold where they stand. Its transitions
// are one for each letter, one for the end of the text, and one to add each condition.
//
// A search is charged as if the cache were empty: the full price the first time it takes a
// transition, and one step after that. So what was searched before changes the time, but never the
// charge or the answer. tests/fuzz/text_pattern.cpp checks this, and the answers themselves.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "json/limits.hpp"
#include "text/pattern/stepper.hpp"

namespace callgate::text {

class Matcher {
 public:
  explicit Matcher(Program program);

  bool search(std::string_view text, json::Budget& budget);

 private:
  /// Runs a pass. `marks` has the conditions that hold at each byte offset, if any pass asks.
  bool scan(std::uint32_t pass, std::string_view text, std::uint32_t* marks, json::Budget& budget);
  void build(std::uint32_t state, std::uint32_t column);
  /// The state of `threads_` and `conditions`, added if it is new.
  std::uint32_t intern(std::uint32_t conditions);
  std::span<const std::uint32_t> threadsOf(std::uint32_t state) const;
  /// Forgets every state but `kept`, and answers where that one now is.
  std::uint32_t forget(std::uint32_t kept);

  Program program_;
  Alphabet alphabet_;
  /// The column for the end of the text. Letters come before it and conditions after.
  std::uint32_t endColumn_;
  /// Words in a state, before its threads.
  std::uint32_t stateWords_;
  /// The conditions that any pass asks about.
  std::uint32_t asks_ = 0;

  /// All states, end to end. A state is named by its offset.
  std::vector<std::uint32_t> words_;
  /// By hash, the latest state in a chain.
  std::vector<std::uint32_t> buckets_;
  /// The number of this search, written in each state and transition that it has been charged for.
  std::uint32_t stamp_ = 0;
  /// The size of those states, in words.
  std::uint32_t gathered_ = 0;

  Stepper stepper_;
  Threads threads_;
};

}  // namespace callgate::text
