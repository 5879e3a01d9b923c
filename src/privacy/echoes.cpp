#include "privacy/echoes.hpp"

#include <algorithm>

#include "text/ascii.hpp"
#include "text/uri.hpp"

namespace callgate::privacy {
namespace {

/// This much of a value is enough to recognise it, and bounds the cost of each comparison.
constexpr std::size_t kHeadLength = 16;
/// A value shorter than this must stand as a word, or "Ann" would be found in "planned".
constexpr std::size_t kDistinctiveLength = 6;

/// A text's letters and digits, in lower case.
struct Skeleton {
  explicit Skeleton(std::string_view text) {
    for (std::size_t at = 0; at < text.size();) {
      const std::size_t start = at;
      const int escaped = text::escapedByte(text.substr(at));
      const auto c = static_cast<unsigned char>(escaped < 0 ? text[at] : escaped);
      at += escaped < 0 ? 1 : 3;
      // In UTF-8, the capitals of Latin-1 differ from their small letters as ASCII's do.
      const bool isCapital =
          (c >= 'A' && c <= 'Z') || (letters.ends_with('\xC3') && c >= 0x80 && c <= 0x9E);
      if (text::isAlphanumeric(c) || c >= 0x80) {
        letters += static_cast<char>(isCapital ? c + 0x20 : c);
        starts.push_back(start);
        ends.push_back(at);
      }
      if (c >= 0x80) {
        dropTypographicSign();
      }
    }
  }

  /// Takes back the last bytes, if they turn out to be a no-break space, a dash or the like.
  void dropTypographicSign() {
    for (const std::size_t length : {2, 3}) {
      const std::size_t size = letters.size() - std::min(length, letters.size());
      if (text::typographicLength(std::string_view(letters).substr(size)) == length) {
        letters.resize(size);
        starts.resize(size);
        ends.resize(size);
      }
    }
  }

  /// Whether something other than a letter or digit lies just before this position.
  bool isBoundary(std::size_t at) const {
    return at == 0 || at == letters.size() || ends[at - 1] != starts[at] ||
           static_cast<unsigned char>(letters[at - 1] | letters[at]) >= 0x80;
  }

  std::string letters;
  /// Where each letter starts and ends in the text.
  std::vector<std::size_t> starts;
  std::vector<std::size_t> ends;
};

/// Sets `marks` wherever `needle` stands in `haystack`.
void markEchoes(const Skeleton& haystack, std::string_view needle, std::string& marks) {
  const std::string_view letters = haystack.letters;
  const std::string_view head = needle.substr(0, kHeadLength);
  for (std::size_t at = letters.find(head); at != std::string_view::npos;) {
    std::size_t end = at + head.size();
    while (end < letters.size() && end - at < needle.size() && letters[end] == needle[end - at]) {
      ++end;
    }
    const bool isEcho = needle.size() >= kDistinctiveLength ||
                        (haystack.isBoundary(at) && haystack.isBoundary(end));
    if (isEcho) {
      std::fill_n(&marks[at], end - at, 1);
    }
    at = letters.find(head, isEcho ? end : at + 1);
  }
}

}  // namespace

void Echoes::add(const json::Value& value) {
  for (const json::Value& item : json::items(value)) {
    add(item);
  }
  for (const json::Member& member : json::members(value)) {
    add(member.second);
  }
  std::string needle =
      Skeleton(value.is_string() ? json::textOf(value) : json::numberText(value)).letters;
  if (needle.empty()) {
    return;
  }
  // A national phone number loses its zero when it comes back with a country code.
  if (needle.size() > kDistinctiveLength + 1 && needle[0] == '0') {
    needles_.push_back(needle.substr(1));
  }
  needles_.push_back(std::move(needle));
}

std::string Echoes::hideIn(std::string_view text) {
  if (!budget_.spend(std::uint64_t{needles_.size()} * (text.size() + kHeadLength))) {
    return std::string(kHidden);
  }
  if (needles_.empty()) {
    return std::string(text);
  }
  const Skeleton skeleton(text);
  std::string marks(skeleton.letters.size(), 0);
  for (const std::string& needle : needles_) {
    markEchoes(skeleton, needle, marks);
  }
  if (!marks.empty() && marks.find('\0') == std::string::npos) {
    return std::string(kHidden);
  }
  std::string out;
  std::size_t copied = 0;
  for (std::size_t at = marks.find(1); at != std::string::npos; at = marks.find(1, at)) {
    out += text.substr(copied, skeleton.starts[at] - copied);
    out += kHidden;
    at = std::min(marks.find('\0', at), marks.size());
    copied = skeleton.ends[at - 1];
  }
  out += text.substr(copied);
  return out;
}

void Echoes::hideIn(json::Value& value) {
  if (needles_.empty() && !budget_.exhausted()) {
    return;
  }
  if (value.is_string()) {
    value = json::string(hideIn(json::textOf(value)));
  } else if (value.is_object()) {
    json::Value hidden = json::object();
    for (auto& [key, content] : json::editMembers(value)) {
      hideIn(content);
      json::set(hidden, hideIn(std::string_view(key)), std::move(content));
    }
    value = std::move(hidden);
  } else if (const std::string number = json::numberText(value);
             !number.empty() && hideIn(std::string_view(number)) != number) {
    value = json::string(kHidden);
  }
  for (json::Value& item : json::editItems(value)) {
    hideIn(item);
  }
}

}  // namespace callgate::privacy
