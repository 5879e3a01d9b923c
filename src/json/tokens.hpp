// JSON's tokens (RFC 8259), shared by the reader and the schema scanner so that they cannot differ
// on what is well-formed. Each function takes the unread bytes as [at, end) and moves `at`.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "json/strings.hpp"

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

/// The first byte that is a quote, a backslash, a control character or not ASCII.
inline const char* skipOrdinary(const char* at, const char* end) {
#if defined(__wasm_simd128__)
  using Bytes = signed char __attribute__((vector_size(16)));
  for (; end - at >= 16; at += 16) {
    Bytes bytes;
    std::memcpy(&bytes, at, sizeof bytes);
    const auto special = static_cast<unsigned>(
        __builtin_wasm_bitmask_i8x16((bytes < ' ') | (bytes == '"') | (bytes == '\\')));
    if (special != 0) {
      return at + std::countr_zero(special);
    }
  }
#endif
  while (at != end && static_cast<signed char>(*at) >= ' ' && *at != '"' && *at != '\\') {
    ++at;
  }
  return at;
}

/// Moves through a string's content, to the closing quote or to the start of the character or
/// escape that is cut or wrong; it can be called again from there. Sets `escaped` on an escape.
Token scanString(const char*& at, const char* end, bool& escaped);

/// Appends the text that scanned string content stands for. Half a surrogate pair becomes the three
/// bytes that appendFragment() can join.
void unescape(std::string_view content, std::string& out);

inline Token scanDigits(const char*& at, const char* end) {
  if (at == end) {
    return Token::kCut;
  }
  const char* first = at;
  while (at != end && isDigit(*at)) {
    ++at;
  }
  return at == first ? Token::kMalformed : Token::kComplete;
}

/// Moves past a number. kComplete at `end` means that it is whole if the text is. Clears `plain` on
/// a fraction or an exponent.
inline Token scanNumber(const char*& at, const char* end, bool& plain) {
  if (at != end && *at == '-') {
    ++at;
  }
  Token token = Token::kComplete;
  if (at != end && *at == '0') {
    ++at;
  } else {
    token = scanDigits(at, end);
  }
  if (token == Token::kComplete && at != end && *at == '.') {
    plain = false;
    token = scanDigits(++at, end);
  }
  if (token == Token::kComplete && at != end && (*at == 'e' || *at == 'E')) {
    plain = false;
    ++at;
    if (at != end && (*at == '+' || *at == '-')) {
      ++at;
    }
    token = scanDigits(at, end);
  }
  return token;
}

/// Whether a well-formed number is within the core's limits of length and range.
bool isNumberInRange(std::string_view number);

/// Moves past `word`, if it is there whole.
Token scanWord(const char*& at, const char* end, std::string_view word);

}  // namespace callgate::json
