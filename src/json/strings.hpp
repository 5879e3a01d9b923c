// UTF-8 and message building, without streams or locales.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

namespace callgate::json {

inline constexpr char32_t kReplacement = 0xFFFD;

constexpr bool isDigit(char32_t c) {
  return c >= '0' && c <= '9';
}

/// The value of a hexadecimal digit, or -1.
constexpr int hexValue(char32_t c) {
  if (isDigit(c)) {
    return static_cast<int>(c - '0');
  }
  const char32_t lower = c | 0x20U;
  return lower >= 'a' && lower <= 'f' ? static_cast<int>(lower - 'a' + 10) : -1;
}

/// The length of the well-formed UTF-8 sequence that starts `text`, or 0.
std::size_t sequenceLength(std::string_view text);

/// Reads the code point at `offset` and moves past it. An ill-formed byte reads as U+FFFD.
char32_t nextCodePoint(std::string_view text, std::size_t& offset);

void appendCodePoint(std::string& text, char32_t codePoint);

/// Appends a streamed fragment, joining a surrogate pair that was cut between two fragments.
/// Such halves come only from Reading::kLenient.
void appendFragment(std::string& text, std::string_view fragment);

std::size_t countCodePoints(std::string_view text);

/// The longest prefix of at most `bytes` that cuts no code point.
std::string_view prefix(std::string_view text, std::size_t bytes);

/// `text`, or a prefix and an ellipsis, in at most `bytes` (3 or more).
std::string shorten(std::string_view text, std::size_t bytes);

std::string concat(std::initializer_list<std::string_view> parts);

/// A number in decimal.
std::string digits(std::int64_t value);
std::string count(std::size_t value);

/// The value of decimal digits after an optional minus sign, if that is all of `text` and it fits.
std::optional<std::int64_t> readInteger(std::string_view text);

}  // namespace callgate::json
