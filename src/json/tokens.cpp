#include "json/tokens.hpp"

#include <bit>

#include "json/decimal.hpp"
#include "json/limits.hpp"
#include "json/strings.hpp"

namespace callgate::json {
namespace {

constexpr std::string_view kEscapeLetters = "\"\\/bfnrt";
constexpr std::string_view kEscapeMeanings = "\"\\/\b\f\n\r\t";
constexpr std::ptrdiff_t kUnitLength = 6;

/// Reads `\uXXXX` at `at`.
Token readUnit(const char* at, const char* end, char32_t& unit) {
  const Token opening = scanWord(at, end, "\\u");
  if (opening != Token::kComplete) {
    return opening;
  }
  unit = 0;
  for (int digit = 0; digit < 4; ++digit, ++at) {
    if (at == end) {
      return Token::kCut;
    }
    if (hexValue(*at) < 0) {
      return Token::kMalformed;
    }
    unit = (unit * 16) + static_cast<char32_t>(hexValue(*at));
  }
  return Token::kComplete;
}

/// Reads one escape, or a surrogate pair of two, and moves past it if it is complete.
Token readEscape(const char*& at, const char* end, char32_t& codePoint) {
  const std::size_t letter = end - at > 1 ? kEscapeLetters.find(at[1]) : std::string_view::npos;
  if (letter != std::string_view::npos) {
    codePoint = static_cast<unsigned char>(kEscapeMeanings[letter]);
    at += 2;
    return Token::kComplete;
  }
  const Token first = readUnit(at, end, codePoint);
  if (first != Token::kComplete) {
    return first;
  }
  if (codePoint < 0xD800 || codePoint > 0xDFFF) {
    at += kUnitLength;
    return Token::kComplete;
  }
  char32_t low = 0;
  const Token second =
      codePoint < 0xDC00 ? readUnit(at + kUnitLength, end, low) : Token::kMalformed;
  if (second == Token::kCut) {
    return Token::kCut;
  }
  if (second != Token::kComplete || low < 0xDC00 || low > 0xDFFF) {
    return Token::kLoneSurrogate;
  }
  codePoint = 0x10000 + ((codePoint - 0xD800) << 10U) + (low - 0xDC00);
  at += 2 * kUnitLength;
  return Token::kComplete;
}

/// Moves past one character that is not ASCII.
Token scanSequence(const char*& at, const char* end) {
  const std::size_t length = sequenceLength({at, end});
  if (length > 0) {
    at += length;
    return Token::kComplete;
  }
  const int announced = std::countl_one(static_cast<unsigned char>(*at));
  return end - at < announced && announced <= 4 ? Token::kCut : Token::kMalformed;
}

}  // namespace

Token scanString(const char*& at, const char* end, bool& escaped) {
  for (;;) {
    at = skipOrdinary(at, end);
    if (at == end) {
      return Token::kCut;
    }
    if (*at == '"') {
      return Token::kComplete;
    }
    Token token = Token::kMalformed;
    if (*at == '\\') {
      char32_t unused = 0;
      escaped = true;
      token = readEscape(at, end, unused);
    } else if (static_cast<unsigned char>(*at) >= 0x80) {
      token = scanSequence(at, end);
    }
    if (token != Token::kComplete) {
      return token;
    }
  }
}

void unescape(std::string_view content, std::string& out) {
  for (;;) {
    const std::size_t backslash = content.find('\\');
    out += content.substr(0, backslash);
    if (backslash == std::string_view::npos) {
      return;
    }
    const char* at = &content[backslash];
    const char* end = content.data() + content.size();
    char32_t codePoint = 0;
    if (readEscape(at, end, codePoint) != Token::kComplete) {
      at += kUnitLength;
    }
    appendCodePoint(out, codePoint);
    content = {at, end};
  }
}

bool isNumberInRange(std::string_view number) {
  // Without an exponent, 300 digits cannot leave a double's range.
  bool modest = number.size() <= 300;
  for (const char c : number) {
    modest = modest && c <= '9';
  }
  return modest || (number.size() <= kMaxNumberDigits && Decimal(number).isInRange());
}

Token scanWord(const char*& at, const char* end, std::string_view word) {
  const char* next = at;
  for (const char c : word) {
    if (next == end) {
      return Token::kCut;
    }
    if (*next++ != c) {
      return Token::kMalformed;
    }
  }
  at = next;
  return Token::kComplete;
}

}  // namespace callgate::json
