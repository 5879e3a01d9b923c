#include "text/pattern/scanner.hpp"

#include "json/limits.hpp"
#include "text/ascii.hpp"
#include "text/pattern/unicode.hpp"

namespace callgate::text {
namespace {

constexpr std::uint32_t kNoCodePoint = kLastCodePoint + 1;

// The first and last character of each range.
constexpr std::u16string_view kDigits = u"09";
constexpr std::u16string_view kWordCharacters = u"09AZ__az";
constexpr std::u16string_view kLineEnds = u"\n\n\r\r\u2028\u2029";
constexpr std::u16string_view kSpaces =
    u"\t\r  \u00A0\u00A0\u1680\u1680\u2000\u200A\u2028\u2029\u202F\u202F\u205F\u205F\u3000\u3000"
    u"\uFEFF\uFEFF";

void addRanges(CodeSet& set, std::u16string_view ranges) {
  for (std::size_t index = 0; index < ranges.size(); index += 2) {
    set.add(ranges[index], ranges[index + 1]);
  }
}

std::uint32_t takeCodePoint(std::string_view& text) {
  std::size_t length = 0;
  const char32_t codePoint = json::nextCodePoint(text, length);
  text.remove_prefix(length);
  return codePoint;
}

/// Takes `count` hexadecimal digits as a code point, or answers kNoCodePoint.
std::uint32_t takeHex(std::string_view& text, std::size_t count) {
  std::uint32_t value = count == 0 ? kNoCodePoint : 0;
  for (; count > 0 && value < kNoCodePoint; --count) {
    const int digit = json::hexValue(peek(takeFirst(text, 1)));
    value = digit < 0 ? kNoCodePoint : (value * 16) + static_cast<std::uint32_t>(digit);
  }
  return value < kNoCodePoint ? value : kNoCodePoint;
}

/// Takes what follows `\u`. Two escapes that make a surrogate pair are one code point.
std::uint32_t takeUnicodeEscape(std::string_view& text) {
  if (take(text, '{')) {
    const std::uint32_t value = takeHex(text, text.find('}'));
    take(text, '}');
    return value;
  }
  const std::uint32_t high = takeHex(text, 4);
  if (std::string_view after = text; high >= 0xD800 && high < 0xDC00 && take(after, "\\u")) {
    if (const std::uint32_t low = takeHex(after, 4); low >= 0xDC00 && low < 0xE000) {
      text = after;
      return 0x10000 + ((high - 0xD800) * 0x400) + (low - 0xDC00);
    }
  }
  return high;
}

/// Whether `text` starts as "[:alpha:]" does, which ECMA-262 would take for seven characters.
bool isPosixClass(std::string_view text) {
  if (!take(text, "[:")) {
    return false;
  }
  const std::size_t letters = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz");
  return takeFirst(text, letters).size() >= 4 && text.starts_with(":]");
}

}  // namespace

bool Scanner::fail(std::string_view at, std::string_view reason) {
  const std::size_t before = json::countCodePoints(source_.substr(0, source_.size() - at.size()));
  error_ = json::concat({reason, " (at character ", json::count(before + 1), " of the pattern)."});
  return false;
}

bool Scanner::failPast(std::string_view at, std::size_t limit, std::string_view things) {
  return fail(at, json::concat({"A pattern may have at most ", json::count(limit), " ", things}));
}

bool Scanner::readSet(CodeSet& set) {
  const std::string_view at = rest;
  if (take(rest, '[')) {
    return readClass(at, set);
  }
  if (take(rest, '.')) {
    addRanges(set, kLineEnds);
    set.invert();
    return true;
  }
  std::uint32_t single = kNoCodePoint;
  const bool read = readMember(set, single);
  if (single != kNoCodePoint) {
    set.add(single, single);
  }
  return read;
}

bool Scanner::readClass(std::string_view at, CodeSet& set) {
  const bool negated = take(rest, '^');
  while (!take(rest, ']')) {
    const std::string_view member = rest;
    if (rest.empty()) {
      return fail(at, "This \"[\" is never closed");
    }
    if (!formOnly && isPosixClass(rest)) {
      return fail(member, "POSIX classes are not supported: use a range such as a-z, or \\p{L}");
    }
    std::uint32_t first = kNoCodePoint;
    std::uint32_t last = kNoCodePoint;
    if (!readMember(set, first)) {
      return false;
    }
    const bool dash = rest.size() > 1 && rest[1] != ']' && take(rest, '-');
    if (dash && !readMember(set, last)) {
      return false;
    }
    if (first != kNoCodePoint && last != kNoCodePoint) {
      if (first > last) {
        return fail(member, "This range ends before it starts");
      }
      set.add(first, last);
      continue;
    }
    // Beside an escape such as \w, a dash stands for itself (Annex B).
    for (const std::uint32_t single : {first, last, dash ? std::uint32_t{'-'} : kNoCodePoint}) {
      if (single != kNoCodePoint) {
        set.add(single, single);
      }
    }
  }
  if (negated) {
    set.invert();
  }
  return true;
}

bool Scanner::readMember(CodeSet& set, std::uint32_t& single) {
  const std::string_view at = rest;
  if (!take(rest, '\\')) {
    single = takeCodePoint(rest);
    return true;
  }
  const bool negated = peek(rest) < 'a';
  CodeSet named;
  if (takeAnyCase(rest, "d")) {
    addRanges(named, kDigits);
  } else if (takeAnyCase(rest, "w")) {
    addRanges(named, kWordCharacters);
  } else if (takeAnyCase(rest, "s")) {
    addRanges(named, kSpaces);
  } else if (!takeAnyCase(rest, "p")) {
    return readCharacterEscape(at, single);
  } else if (!readProperty(at, named)) {
    return false;
  }
  if (negated) {
    named.invert();
  }
  set.add(named);
  return true;
}

bool Scanner::readProperty(std::string_view at, CodeSet& set) {
  if (!formOnly && ++properties_ > json::kMaxPatternProperties) {
    return failPast(at, json::kMaxPatternProperties, "Unicode properties");
  }
  const bool opened = take(rest, '{');
  const std::string_view name = takeUntil(rest, "}");
  if (!opened || !take(rest, '}')) {
    return fail(at, "Expected a Unicode property in braces, as in \\p{L}");
  }
  return (formOnly ? isLetter(peek(name)) : addProperty(set, name)) ||
         fail(at,
              json::concat({"The Unicode property \"", json::shorten(name, json::kMaxQuoteBytes),
                            "\" is not supported: use one such as L, Nd or Script=Latin"}));
}

bool Scanner::readCharacterEscape(std::string_view at, std::uint32_t& single) {
  if (rest.empty()) {
    return fail(at, "Nothing follows this backslash");
  }
  const std::uint32_t escaped = takeCodePoint(rest);
  // Other dialects give meanings to letters (\A, \h), so only what is not one may stand for itself.
  if (!isAlphanumeric(escaped)) {
    single = escaped;
    return true;
  }
  const std::size_t control = std::string_view("btnvfr").find(static_cast<char>(escaped));
  if (control != std::string_view::npos) {
    single = '\b' + static_cast<std::uint32_t>(control);
  } else if (escaped == '0' && !json::isDigit(peek(rest))) {
    single = 0;
  } else if (escaped == 'c' && isLetter(peek(rest))) {
    single = takeCodePoint(rest) % 32;
  } else if (escaped == 'x') {
    single = takeHex(rest, 2);
  } else if (escaped == 'u') {
    single = takeUnicodeEscape(rest);
  } else if (escaped == 'k' || (escaped >= '1' && escaped <= '9')) {
    return (formOnly && (escaped != 'k' || peek(rest) == '<')) ||
           fail(at, "Backreferences are not supported, as they cannot be matched in linear time");
  }
  return single != kNoCodePoint ||
         fail(at, json::concat({"This ", at.substr(0, 2), " is not a valid ECMA-262 escape"}));
}

}  // namespace callgate::text
