// Turns Vertex AI's streamed arguments, which are values at paths such as `$.items[0].sku`, into
// JSON text, so that they are watched and judged like anyone else's. The pieces come in the order
// of the text. One that returns to an earlier place writes its key twice, and the call is refused.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "wire/values.hpp"

namespace callgate::wire {

class PathWriter {
 public:
  /// Appends the text for one of `partialArgs`; the opening brace is the caller's. False if the
  /// path is malformed or skips an item.
  bool write(const Value& piece, std::string& out);

  /// Appends what closes the arguments, and is then ready for the next call.
  void close(std::string& out);

  /// Whether a piece has been written, and its value is complete.
  bool isBetweenValues() const { return isBetweenValues_; }

 private:
  void closeTo(std::size_t depth, std::string& out);

  /// The latest piece's path: `"key":` for a member, and digits for an item.
  std::vector<std::string> path_;
  bool inString_ = false;
  bool isBetweenValues_ = false;
};

}  // namespace callgate::wire
