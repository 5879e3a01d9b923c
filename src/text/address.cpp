#include "text/address.hpp"

#include <algorithm>

#include "text/ascii.hpp"

namespace callgate::text {
namespace {

constexpr std::size_t kLongestLabel = 63;
constexpr std::size_t kLongestHostname = 253;

bool isLabel(std::string_view label) {
  return !label.empty() && label.size() <= kLongestLabel && label.front() != '-' &&
         label.back() != '-' &&
         std::ranges::all_of(label, [](char c) { return isAlphanumeric(c) || c == '-'; });
}

/// Takes the rest of a quoted string whose opening quote is already taken.
bool takeQuoted(std::string_view& text) {
  while (!take(text, '"')) {
    take(text, '\\');
    if (peek(text) < ' ' || peek(text) > '~') {
      return false;
    }
    text.remove_prefix(1);
  }
  return true;
}

bool takeDottedAtoms(std::string_view& text) {
  do {
    const std::size_t before = text.size();
    while (!text.empty() &&
           (isAlphanumeric(text.front()) || isOneOf(text.front(), "!#$%&'*+-/=?^_`{|}~"))) {
      text.remove_prefix(1);
    }
    if (text.size() == before) {
      return false;
    }
  } while (take(text, '.'));
  return true;
}

}  // namespace

bool isIpv4(std::string_view text) {
  for (int part = 0; part < 4; ++part) {
    if (part > 0 && !take(text, '.')) {
      return false;
    }
    const std::string_view digits = takeDigits(text);
    if (digits.empty() || (digits.size() > 1 && digits[0] == '0') ||
        decimalValue(digits, 256) > 255) {
      return false;
    }
  }
  return text.empty();
}

bool isIpv6(std::string_view text) {
  bool shortened = take(text, "::");
  std::size_t groups = 0;
  while (!text.empty()) {
    if (isIpv4(text)) {
      groups += 2;
      break;
    }
    const std::string_view group = takeUntil(text, ":");
    if (group.empty() || group.size() > 4 ||
        !std::ranges::all_of(group, [](char c) { return json::hexValue(c) >= 0; })) {
      return false;
    }
    ++groups;
    if (!shortened && take(text, "::")) {
      shortened = true;
    } else if (take(text, ':') && text.empty()) {
      return false;
    }
  }
  return shortened ? groups < 8 : groups == 8;
}

bool isHostname(std::string_view text) {
  if (text.size() > kLongestHostname) {
    return false;
  }
  do {
    if (!isLabel(takeFirst(text, text.find('.')))) {
      return false;
    }
  } while (take(text, '.'));
  return true;
}

bool isEmail(std::string_view text) {
  const bool local = take(text, '"') ? takeQuoted(text) : takeDottedAtoms(text);
  if (!local || !take(text, '@')) {
    return false;
  }
  if (text.ends_with(']') && take(text, '[')) {
    text.remove_suffix(1);
    return takeAnyCase(text, "ipv6:") ? isIpv6(text) : isIpv4(text);
  }
  return isHostname(text);
}

}  // namespace callgate::text
