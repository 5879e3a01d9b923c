#include "wire/ids.hpp"

#include "json/strings.hpp"
#include "text/ascii.hpp"

namespace callgate::wire {
namespace {

constexpr std::string_view kAlphabet =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
constexpr std::size_t kMintedLength = 9;
constexpr std::size_t kLongestName = 64;

bool isPlain(char c, std::string_view punctuation) {
  return text::isAlphanumeric(c) || text::isOneOf(c, punctuation);
}

std::string mint(std::string_view seed) {
  std::uint64_t hash = 0xCBF29CE484222325U;  // FNV-1a
  for (const char c : seed) {
    hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001B3U;
  }
  std::string id;
  for (; id.size() < kMintedLength; hash /= kAlphabet.size()) {
    id += kAlphabet[hash % kAlphabet.size()];
  }
  return id;
}

}  // namespace

std::string Ids::claim(std::string_view id, std::string_view seed) {
  std::string claimed(id);
  while (!fits(claimed, rule_) || json::find(used_, claimed) != nullptr) {
    claimed = mint(json::concat({json::count(used_.size()), claimed, seed}));
  }
  json::set(used_, claimed, Value());
  return claimed;
}

bool fits(std::string_view id, const IdRule& rule) {
  for (std::size_t at = 0; at < id.size();) {
    // Ill-formed text would be written as U+FFFD, and could then equal another id.
    const char first = id[at];
    if (json::nextCodePoint(id, at) == json::kReplacement ||
        (rule.punctuation != nullptr && !isPlain(first, rule.punctuation))) {
      return false;
    }
  }
  return id.size() >= rule.shortest && id.size() <= rule.longest;
}

std::string fitName(std::string_view name) {
  std::string fit(name.empty() ? "unknown" : name.substr(0, kLongestName));
  for (char& c : fit) {
    c = isPlain(c, "_-") ? c : '_';
  }
  return fit;
}

}  // namespace callgate::wire
