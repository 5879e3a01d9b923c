// Reads the parts of a pattern that stand for one character: literals, escapes and classes.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "text/pattern/code_set.hpp"

namespace callgate::text {

class Scanner {
 public:
  Scanner(std::string_view source, std::string& error)
      : rest(source), source_(source), error_(error) {}

  /// Reads a literal, a dot, an escape or a class into the empty `set`. `rest` is not empty.
  bool readSet(CodeSet& set);

  /// Records what is wrong with the part that starts at `at`, and answers false.
  bool fail(std::string_view at, std::string_view reason);
  bool failPast(std::string_view at, std::size_t limit, std::string_view things);

  std::size_t properties() const { return properties_; }

  /// What is left to read.
  std::string_view rest;
  /// The pattern will not be matched, so only its form counts, and the sets need not be right.
  bool formOnly = false;

 private:
  bool readClass(std::string_view at, CodeSet& set);
  /// Reads one character into `single`, or adds an escape such as `\d` to `set`.
  bool readMember(CodeSet& set, std::uint32_t& single);
  bool readProperty(std::string_view at, CodeSet& set);
  bool readCharacterEscape(std::string_view at, std::uint32_t& single);

  std::string_view source_;
  std::string& error_;
  std::size_t properties_ = 0;
};

}  // namespace callgate::text
