#include "text/idna.hpp"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "text/address.hpp"
#include "text/ascii.hpp"
#include "text/pattern.hpp"
#include "text/pattern/code_set.hpp"

namespace callgate::text {
namespace {

/// Finds what a decoded label must not hold: RFC 5891, section 4.2.3, then RFC 5892, section 2
/// and appendix A. It is looser in two ways: any nonspacing mark counts as a virama, and any
/// letter without case counts as a joining one.
constexpr std::string_view kForbidden =
    R"(^\p{M}|^-|-$|^..--)"
    R"(|[^\p{Ll}\p{Lo}\p{Lm}\p{Mn}\p{Mc}\p{Nd}\u13A0-\u13F5)"
    R"(\-\xB7\u0375\u05F3\u05F4\u06FD\u06FE\u0F0B\u200C\u200D\u3007\u30FB])"
    R"(|[\u0640\u07FA\u302E\u302F\u3031-\u3035\u303B])"
    R"(|(^|[^l])\xB7|\xB7($|[^l]))"
    R"(|\u0375($|\P{sc=Greek}))"
    R"(|(^|\P{sc=Hebrew})[\u05F3\u05F4])"
    R"(|^(?=.*\u30FB)[^\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Han}]*$)"
    R"(|[\u0660-\u0669].*[\u06F0-\u06F9]|[\u06F0-\u06F9].*[\u0660-\u0669])"
    R"(|(^|\P{Mn})\u200D|(^|[^\p{Mn}\p{Lo}])\u200C)";

// The parameters of Punycode (RFC 3492, section 5).
constexpr int kBase = 36;
constexpr int kLeastThreshold = 1;
constexpr int kMostThreshold = 26;
constexpr int kSkew = 38;
constexpr int kDamp = 700;
constexpr int kFirstBias = 72;

/// Section 6.1, from where `delta` has been damped.
int adaptBias(std::uint64_t delta, std::size_t length) {
  delta += delta / length;
  int bias = 0;
  for (; delta > (kBase - kLeastThreshold) * kMostThreshold / 2; bias += kBase) {
    delta /= kBase - kLeastThreshold;
  }
  return bias + static_cast<int>(kBase * delta / (delta + kSkew));
}

/// Takes a number of variable length (section 3.3) from letters and digits.
bool takeDelta(std::string_view& text, int bias, std::uint64_t& delta) {
  std::uint64_t weight = 1;
  for (int place = kBase; isAlphanumeric(peek(text)) && weight <= UINT32_MAX; place += kBase) {
    const char c = lowerCase(takeFirst(text, 1).front());
    const int digit = json::isDigit(c) ? c - '0' + 26 : c - 'a';
    const int threshold = std::clamp(place - bias, kLeastThreshold, kMostThreshold);
    delta += weight * static_cast<std::uint64_t>(digit);
    if (digit < threshold) {
      return true;
    }
    weight *= static_cast<std::uint64_t>(kBase - threshold);
  }
  return false;
}

/// Section 6.2, giving UTF-8 in `decoded`.
bool decodePunycode(std::string_view text, std::string& decoded) {
  std::vector<std::uint32_t> characters;
  if (const std::size_t dash = text.rfind('-'); dash != std::string_view::npos && dash > 0) {
    for (const char c : takeFirst(text, dash)) {
      characters.push_back(static_cast<unsigned char>(lowerCase(c)));
    }
    take(text, '-');
  }
  std::uint64_t character = 0x80;
  std::uint64_t index = 0;
  int bias = kFirstBias;
  for (std::uint64_t damping = kDamp; !text.empty(); damping = 2) {
    std::uint64_t delta = 0;
    if (!takeDelta(text, bias, delta)) {
      return false;
    }
    const std::size_t length = characters.size() + 1;
    bias = adaptBias(delta / damping, length);
    character += (index + delta) / length;
    index = (index + delta) % length;
    if (character > kLastCodePoint) {
      return false;
    }
    const auto codePoint = static_cast<std::uint32_t>(character);
    characters.insert(characters.begin() + static_cast<std::ptrdiff_t>(index++), codePoint);
  }
  for (const std::uint32_t c : characters) {
    json::appendCodePoint(decoded, c);
  }
  return true;
}

bool isAllowed(std::string_view decoded) {
  std::string error;
  json::Budget patternWork(json::kPatternLoadWork);
  thread_local const std::optional<Pattern> forbidden =
      Pattern::compile(kForbidden, error, patternWork);
  json::Budget budget(json::Limits().work);
  return forbidden && !forbidden->search(decoded, budget);
}

}  // namespace

bool isRegistrableHostname(std::string_view text) {
  if (!isHostname(text)) {
    return false;
  }
  do {
    std::string_view label = takeUntil(text, ".");
    std::string decoded;
    if (takeAnyCase(label, "xn--") && !(decodePunycode(label, decoded) && isAllowed(decoded))) {
      return false;
    }
  } while (take(text, '.'));
  return true;
}

}  // namespace callgate::text
