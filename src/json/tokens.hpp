// JSON's tokens (RFC 8259), shared by the reader and the schema scanner so that they cannot differ
// on what is well-formed. Each function takes the unread bytes as [at, end) and moves `at`.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace callgate::json {

enum class Token : std::uint8_t {
  kComplete,
  /// The text ended first. More of it may complete the token.
  kCut,
  kMalformed,
  /// A `\u` escape of half a surrogate pair.
  kLoneSurrogate,
};

inline void skipSpace(const char*& at, const char* end) {
  while (at != end && static_cast<unsigned char>(*at) <= ' ' &&
         (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t')) {
    ++at;
  }
}

/// Moves through a string's content, to the closing quote or to the start of the character or
/// escape that is cut or wrong; it can be called again from there. Sets `escaped` on an escape.
Token scanString(const char*& at, const char* end, bool& escaped);

/// Appends the text that scanned string content stands for. Half a surrogate pair becomes the three
/// bytes that appendFragment() can join.
void unescape(std::string_view content, std::string& out);

/// Moves past a number. kComplete at `end` means that it is whole if the text is. Clears `plain` on
/// a fraction or an exponent.
Token scanNumber(const char*& at, const char* end, bool& plain);

/// Whether a well-formed number is within the core's limits of length and range.
bool isNumberInRange(std::string_view number);

/// Moves past `word`, if it is there whole.
Token scanWord(const char*& at, const char* end, std::string_view word);

}  // namespace callgate::json
