// Classes of ASCII characters, and a cursor for the small grammars that are made of them.
#pragma once

#include <string_view>

#include "json/strings.hpp"

namespace callgate::text {

constexpr bool isLetter(char32_t c) {
  return (c | 0x20U) >= 'a' && (c | 0x20U) <= 'z';
}

constexpr bool isAlphanumeric(char32_t c) {
  return isLetter(c) || json::isDigit(c);
}

constexpr char lowerCase(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

constexpr bool isOneOf(char c, std::string_view characters) {
  return characters.find(c) != std::string_view::npos;
}

/// The first byte of `text`, or 0.
constexpr unsigned char peek(std::string_view text) {
  return text.empty() ? 0 : static_cast<unsigned char>(text.front());
}

/// Takes `expected` off the front of `text`, if it is there.
constexpr bool take(std::string_view& text, char expected) {
  if (text.empty() || text.front() != expected) {
    return false;
  }
  text.remove_prefix(1);
  return true;
}

constexpr bool take(std::string_view& text, std::string_view expected) {
  if (!text.starts_with(expected)) {
    return false;
  }
  text.remove_prefix(expected.size());
  return true;
}

/// The same in either case. `expected` is in lower case.
constexpr bool takeAnyCase(std::string_view& text, std::string_view expected) {
  for (std::size_t index = 0; index < expected.size(); ++index) {
    if (index == text.size() || lowerCase(text[index]) != expected[index]) {
      return false;
    }
  }
  text.remove_prefix(expected.size());
  return true;
}

/// Takes the first `count` bytes, or all if there are fewer.
constexpr std::string_view takeFirst(std::string_view& text, std::size_t count) {
  const std::string_view taken = text.substr(0, count);
  text.remove_prefix(taken.size());
  return taken;
}

/// Takes all that comes before the first of `stops`.
constexpr std::string_view takeUntil(std::string_view& text, std::string_view stops) {
  return takeFirst(text, text.find_first_of(stops));
}

constexpr std::string_view takeDigits(std::string_view& text) {
  std::size_t count = 0;
  while (count < text.size() && json::isDigit(text[count])) {
    ++count;
  }
  return takeFirst(text, count);
}

/// The length of the sign that `text` starts with, or 0, if it is one that comes along with pasted
/// text in place of ASCII's own: a no-break or thin space, a dash, a curly quote, a direction mark.
inline std::size_t typographicLength(std::string_view text) {
  if (peek(text) < 0x80) {
    return 0;
  }
  std::size_t length = 0;
  const char32_t c = json::nextCodePoint(text, length);
  const bool isSign =
      c == 0xA0 || (c >= 0x2000 && c <= 0x201F) || (c >= 0x2028 && c <= 0x202F) || c == 0x2212;
  return isSign ? length : 0;
}

/// The value of decimal `digits`, or `most` if it is greater.
constexpr int decimalValue(std::string_view digits, int most) {
  int value = 0;
  for (const char digit : digits) {
    value = value > most / 10 ? most : (value * 10) + (digit - '0');
  }
  return value < most ? value : most;
}

}  // namespace callgate::text
