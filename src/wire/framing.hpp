// Cuts a response body into the texts of its events. A body is server-sent events, one JSON object,
// an array of objects, or a mixture: Gemini reports an error as bare JSON in the middle of a
// stream. Every decision is made byte by byte, so it cannot depend on where the body was cut;
// tests/fuzz/wire_turn.cpp shows it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace callgate::wire {

/// Follows brackets and strings to find where a JSON object or array ends, without judging it.
class Nesting {
 public:
  /// Reads until the outermost bracket closes, and answers how many bytes that took, or all.
  std::size_t read(std::string_view text);

  bool closed() const { return closed_; }

 private:
  std::size_t depth_ = 0;
  bool inString_ = false;
  bool escaped_ = false;
  bool closed_ = false;
};

struct Frame {
  /// The `event` field of a server-sent event.
  std::string name;
  std::string data;
};

class Framer {
 public:
  /// Takes bytes off `input` until a frame is whole, and answers whether one is.
  bool next(std::string_view& input, Frame& frame);

  /// At the end of the body, gives the frame that lacks only its line end. False if there is none.
  bool last(Frame& frame);

  /// After last(): whether the body stopped inside an event or an array.
  bool wasCut() const { return inArray_ || !pending_.data.empty(); }

  /// Whether no event is partly read.
  bool isBetweenEvents() const {
    return state_ == State::kLineStart && pending_.data.empty() && pending_.name.empty();
  }

  /// The start of the first line that was no part of an event, such as a proxy's error page.
  const std::string& stray() const { return stray_; }

 private:
  enum class State : std::uint8_t { kLineStart, kLine, kObject };

  bool startLine(std::string_view& input);
  bool endLine();
  void take(Frame& frame);

  State state_ = State::kLineStart;
  /// The part of a byte order mark that may still come.
  std::string_view mark_ = "\xEF\xBB\xBF";
  bool afterReturn_ = false;
  bool inArray_ = false;
  Nesting nesting_;
  std::string line_;
  std::string stray_;
  Frame pending_;
};

}  // namespace callgate::wire
