#include "wire/framing.hpp"

#include <utility>

#include "json/limits.hpp"
#include "json/strings.hpp"

namespace callgate::wire {

std::size_t Nesting::read(std::string_view text) {
  std::size_t at = 0;
  while (!closed_ && at < text.size()) {
    const char c = text[at++];
    if (inString_) {
      inString_ = escaped_ || c != '"';
      escaped_ = !escaped_ && c == '\\';
    } else if (c == '"') {
      inString_ = true;
    } else if (c == '{' || c == '[') {
      ++depth_;
    } else if ((c == '}' || c == ']') && depth_ > 0) {
      closed_ = --depth_ == 0;
    }
  }
  return at;
}

bool Framer::next(std::string_view& input, Frame& frame) {
  bool whole = false;
  while (!whole && !input.empty()) {
    if (state_ == State::kLineStart) {
      whole = startLine(input);
      continue;
    }
    std::size_t length = 0;
    if (state_ == State::kObject) {
      length = nesting_.read(input);
      pending_.data += input.substr(0, length);
      whole = nesting_.closed();
    } else {
      while (length < input.size() && input[length] != '\n' && input[length] != '\r') {
        ++length;
      }
      line_ += input.substr(0, length);
      if (length < input.size()) {
        afterReturn_ = input[length++] == '\r';
        whole = endLine();
      }
    }
    input.remove_prefix(length);
  }
  if (whole) {
    take(frame);
  }
  return whole;
}

bool Framer::last(Frame& frame) {
  if (state_ != State::kLine || !endLine()) {
    return false;
  }
  take(frame);
  return true;
}

/// Reads one byte at the start of a line, and answers whether it ends an event.
bool Framer::startLine(std::string_view& input) {
  const char c = input.front();
  const bool inMark = mark_.starts_with(c);
  mark_.remove_prefix(inMark ? 1 : mark_.size());
  const bool endsReturn = std::exchange(afterReturn_, c == '\r') && c == '\n';
  const bool betweenEvents = pending_.data.empty();

  if (c == '\r' || c == '\n') {
    input.remove_prefix(1);
    if (!endsReturn && betweenEvents) {
      pending_.name.clear();
    }
    return !endsReturn && !betweenEvents;
  }
  if (betweenEvents && c == (inArray_ ? ']' : '[')) {
    inArray_ = !inArray_;
  } else if (!inMark && c != ' ' && c != '\t' && (c != ',' || !inArray_)) {
    // In an array nothing is skipped: what is no object becomes a frame that cannot be read.
    state_ = inArray_ || (betweenEvents && c == '{') ? State::kObject : State::kLine;
    return false;
  }
  input.remove_prefix(1);
  return false;
}

/// Answers whether the event is whole. That is as soon as its data is, because some servers leave
/// out the blank line.
bool Framer::endLine() {
  const std::string_view line = line_;
  const std::string_view field = line.substr(0, line.find(':'));
  std::string_view value = line.substr(field.size());
  value.remove_prefix(value.starts_with(": ") ? 2 : value.substr(0, 1).size());

  // llama.cpp has sent errors in a field of their own.
  if ((field == "data" || field == "error") && !value.empty()) {
    if (field == "error") {
      pending_.name = field;
    }
    if (!pending_.data.empty()) {
      pending_.data += '\n';
    }
    pending_.data += value;
    nesting_.read(value);
  } else if (field == "event") {
    pending_.name = value;
  } else if (stray_.empty() && !field.empty() && field != "data") {
    stray_ = json::prefix(line, json::kMaxMessageBytes);
  }
  line_.clear();
  state_ = State::kLineStart;
  return nesting_.closed();
}

void Framer::take(Frame& frame) {
  // Swapping hands the buffers back and forth, so that a stream of small events allocates none.
  frame.name.swap(pending_.name);
  frame.data.swap(pending_.data);
  pending_.name.clear();
  pending_.data.clear();
  nesting_ = {};
  state_ = State::kLineStart;
}

}  // namespace callgate::wire
