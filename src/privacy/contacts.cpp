#include "privacy/contacts.hpp"

#include "json/strings.hpp"
#include "privacy/echoes.hpp"
#include "text/ascii.hpp"

namespace callgate::privacy {
namespace {

constexpr std::size_t kFewestDigits = 9;
constexpr std::size_t kMostDigits = 15;

using json::isDigit;

/// Any byte of a character beyond ASCII counts as a letter.
bool isLetter(char c) {
  return static_cast<unsigned char>(c) >= 0x80 || text::isLetter(c);
}

bool isAlphanumericOr(char c, std::string_view others) {
  return isLetter(c) || isDigit(c) || text::isOneOf(c, others);
}

/// Whether a number that stands beside `c` is part of something longer, such as an id or a date.
bool joinsNumber(char c, std::string_view joiners) {
  return text::isAlphanumeric(c) || text::isOneOf(c, joiners);
}

/// The length of the "@" and the domain that `text` starts with, or 0.
std::size_t domainLength(std::string_view text) {
  if (!text.starts_with('@') && !text.starts_with("%40")) {
    return 0;
  }
  std::size_t length = 0;
  bool hasDot = false;
  for (std::size_t at = 1; at < text.size() && isAlphanumericOr(text[at], ".-"); ++at) {
    hasDot = hasDot || text[at] == '.';
    length = hasDot && isLetter(text[at]) ? at + 1 : length;
  }
  return length;
}

/// The length of the sign between digits that `text` starts with, or 0.
std::size_t separatorLength(std::string_view text) {
  return text::isOneOf(text.front(), " .-()") ? 1 : text::typographicLength(text);
}

/// The length of the phone number that `text` starts with, or 0. It reads a bounded number of
/// bytes.
std::size_t phoneLength(std::string_view text) {
  const bool hasCountry = text.starts_with('+');
  // Three zeros are the thousands of an amount.
  if (!hasCountry && (!text.starts_with('0') || text.starts_with("000"))) {
    return 0;
  }
  std::size_t length = 0;
  std::size_t digits = 0;
  std::size_t groups = 1;
  std::size_t separators = 0;
  for (std::size_t at = hasCountry ? 1 : 0; at < text.size() && digits < kMostDigits;) {
    if (isDigit(text[at])) {
      ++at;
      ++digits;
      groups += separators > 0 ? 1 : 0;
      separators = 0;
      const bool endsGroup = at == text.size() || !isDigit(text[at]);
      length = endsGroup && digits >= kFewestDigits && (hasCountry || groups > 2) ? at : length;
    } else if (const std::size_t sign = separatorLength(text.substr(at));
               sign > 0 && ++separators <= 2) {
      at += sign;
    } else {
      break;
    }
  }
  // "01.02.2030 10:00" is a date and a time.
  std::string_view after = text.substr(length);
  return text::take(after, ':') && isDigit(text::peek(after)) ? 0 : length;
}

bool fitsShape(char c, char wanted) {
  return wanted == '#' || wanted == 'N' ? isDigit(c) && (wanted == '#' || c != '0') : c == wanted;
}

/// The length of the national number that `text` starts with, or 0. It finds what phoneLength()
/// does not, by its exact shape, in which `#` is any digit and `N` any but zero.
std::size_t nationalLength(std::string_view text) {
  for (const std::string_view shape :
       {"(N##) ###-####", "(N##) ### ####", "N##-###-####", "N##.###.####", "N## ### ####",
        "N## ###-####", "1-N##-###-####", "0N########", "0N#########", "0N### ######"}) {
    std::size_t at = 0;
    while (at < shape.size() && at < text.size() && fitsShape(text[at], shape[at])) {
      ++at;
    }
    if (at == shape.size() && (at == text.size() || !joinsNumber(text[at], "-_"))) {
      return at;
    }
  }
  return 0;
}

}  // namespace

std::string hideContacts(std::string_view text) {
  std::string out;
  std::size_t copied = 0;
  for (std::size_t at = 0; at < text.size();) {
    std::size_t start = at;
    std::size_t length = domainLength(text.substr(at));
    if (length > 0) {
      while (start > copied && isAlphanumericOr(text[start - 1], "._+-'")) {
        --start;
      }
      length = start < at ? length : 0;
    } else if (at == 0 || !joinsNumber(text[at - 1], ".-_/")) {
      length = phoneLength(text.substr(at));
      length = length > 0 ? length : nationalLength(text.substr(at));
    }
    if (length == 0) {
      ++at;
      continue;
    }
    out += text.substr(copied, start - copied);
    out += kHidden;
    at += length;
    copied = at;
  }
  out += text.substr(copied);
  return out;
}

bool hideContactsIn(json::Value& value) {
  bool isChanged = false;
  if (value.is_string()) {
    const std::string hidden = hideContacts(json::textOf(value));
    isChanged = hidden != json::textOf(value);
    value = json::string(hidden);
  }
  bool isInKeys = false;
  for (auto& [key, content] : json::editMembers(value)) {
    isInKeys = isInKeys || hideContacts(key) != key;
    isChanged = hideContactsIn(content) || isInKeys || isChanged;
  }
  if (isInKeys) {
    json::Value hidden = json::object();
    for (auto& [key, content] : json::editMembers(value)) {
      json::set(hidden, hideContacts(key), std::move(content));
    }
    value = std::move(hidden);
  }
  for (json::Value& item : json::editItems(value)) {
    isChanged = hideContactsIn(item) || isChanged;
  }
  return isChanged;
}

}  // namespace callgate::privacy
