// A rule's text while it is compiled: its tokens, and the first thing found wrong with it.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "rules/program.hpp"

namespace callgate::rules {

struct Token {
  enum class Kind : std::uint8_t { kEnd, kSymbol, kName, kQuotedName, kNumber, kString };

  Range range() const { return {offset, offset + text.size()}; }

  Kind kind = Kind::kEnd;
  std::size_t offset = 0;
  /// As it was written.
  std::string_view text;
  /// What a string or a name stands for, or a number in decimal.
  std::string content;
};

class Source {
 public:
  Source(std::string_view text, Mistake& mistake) : text_(text), mistake_(mistake) {}

  /// The next token. After a failure there is only kEnd.
  Token next();

  /// Keeps the first message, with the column at which `range` starts.
  void fail(Range range, std::initializer_list<std::string_view> message);

  bool hasFailed() const { return !mistake_.message.empty(); }

 private:
  /// A NUL past the end.
  char peek() const { return at_ < text_.size() ? text_[at_] : '\0'; }
  bool skip(std::string_view expected);
  void skipSpace();
  Token::Kind read(std::string& content);
  void readNumber(std::string& content);
  void readString(bool isRaw, std::string& content);
  void readEscape(std::string& content);

  std::string_view text_;
  std::size_t at_ = 0;
  Mistake& mistake_;
};

}  // namespace callgate::rules
