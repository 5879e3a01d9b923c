#include "json/strings.hpp"

#include <algorithm>

namespace callgate::json {
namespace {

unsigned byteAt(std::string_view text, std::size_t offset) {
  return offset < text.size() ? static_cast<unsigned char>(text[offset]) : 0U;
}

bool isContinuation(unsigned byte) {
  return (byte & 0xC0U) == 0x80;
}

/// The ten bits of the surrogate encoded at `offset`, if its second byte is in `half`; else -1.
int surrogateBits(std::string_view text, std::size_t offset, unsigned half) {
  const unsigned second = byteAt(text, offset + 1);
  const unsigned third = byteAt(text, offset + 2);
  if (byteAt(text, offset) != 0xED || (second & 0xF0U) != half || !isContinuation(third)) {
    return -1;
  }
  return static_cast<int>(((second & 0x0FU) << 6U) | (third & 0x3FU));
}

}  // namespace

std::size_t sequenceLength(std::string_view text) {
  const unsigned lead = byteAt(text, 0);
  if (lead < 0x80) {
    return text.empty() ? 0 : 1;
  }
  const unsigned second = byteAt(text, 1);
  if (lead < 0xC2 || lead > 0xF4 || !isContinuation(second)) {
    return 0;
  }
  if (lead < 0xE0) {
    return 2;
  }
  const bool overlong = (lead == 0xE0 && second < 0xA0) || (lead == 0xF0 && second < 0x90);
  const bool outside = (lead == 0xED && second > 0x9F) || (lead == 0xF4 && second > 0x8F);
  if (overlong || outside || !isContinuation(byteAt(text, 2))) {
    return 0;
  }
  if (lead < 0xF0) {
    return 3;
  }
  return isContinuation(byteAt(text, 3)) ? 4 : 0;
}

char32_t nextCodePoint(std::string_view text, std::size_t& offset) {
  const unsigned lead = byteAt(text, offset);
  const std::size_t length = lead < 0x80 ? 1 : sequenceLength(text.substr(offset));
  if (length <= 1) {
    ++offset;
    return length == 1 ? lead : kReplacement;
  }
  char32_t codePoint = lead & (0x7FU >> length);
  for (std::size_t index = 1; index < length; ++index) {
    codePoint = (codePoint << 6U) | (byteAt(text, offset + index) & 0x3FU);
  }
  offset += length;
  return codePoint;
}

void appendCodePoint(std::string& text, char32_t codePoint) {
  if (codePoint < 0x80) {
    text += static_cast<char>(codePoint);
    return;
  }
  unsigned following = 3;
  if (codePoint < 0x10000) {
    following = codePoint < 0x800 ? 1 : 2;
  }
  text += static_cast<char>((0xFF80U >> following) | (codePoint >> (6 * following)));
  while (following-- > 0) {
    text += static_cast<char>(0x80U | ((codePoint >> (6 * following)) & 0x3FU));
  }
}

void appendFragment(std::string& text, std::string_view fragment) {
  const int low = surrogateBits(fragment, 0, 0xB0);
  const int high = low >= 0 && text.size() >= 3 ? surrogateBits(text, text.size() - 3, 0xA0) : -1;
  if (high >= 0) {
    text.resize(text.size() - 3);
    appendCodePoint(text, static_cast<char32_t>(0x10000 + (high * 0x400) + low));
    fragment.remove_prefix(3);
  }
  text += fragment;
}

std::size_t countCodePoints(std::string_view text) {
  return static_cast<std::size_t>(
      std::ranges::count_if(text, [](unsigned char byte) { return !isContinuation(byte); }));
}

std::string_view prefix(std::string_view text, std::size_t bytes) {
  while (bytes > 0 && isContinuation(byteAt(text, bytes))) {
    --bytes;
  }
  return text.substr(0, bytes);
}

std::string shorten(std::string_view text, std::size_t bytes) {
  constexpr std::string_view kEllipsis = "…";
  if (text.size() <= bytes) {
    return std::string(text);
  }
  return concat({prefix(text, bytes - kEllipsis.size()), kEllipsis});
}

std::string concat(std::initializer_list<std::string_view> parts) {
  std::size_t size = 0;
  for (const std::string_view part : parts) {
    size += part.size();
  }
  std::string joined;
  joined.reserve(size);
  for (const std::string_view part : parts) {
    joined += part;
  }
  return joined;
}

std::string digits(std::int64_t value) {
  return std::to_string(value);
}

std::string count(std::size_t value) {
  return digits(static_cast<std::int64_t>(value));
}

// std::from_chars would bring its own tables into the module.
std::optional<std::int64_t> readInteger(std::string_view text) {
  const bool isNegative = text.starts_with('-');
  text.remove_prefix(isNegative ? 1 : 0);
  const std::uint64_t most = std::uint64_t{INT64_MAX} + (isNegative ? 1 : 0);
  std::uint64_t size = 0;
  for (const char c : text) {
    if (!isDigit(c) || size > INT64_MAX / 10) {
      return std::nullopt;
    }
    size = (size * 10) + static_cast<unsigned>(c - '0');
  }
  if (text.empty() || size > most) {
    return std::nullopt;
  }
  return static_cast<std::int64_t>(isNegative ? 0 - size : size);
}

}  // namespace callgate::json
