// A pattern on the first line and a text on each of the next. The matcher is compared with a plain
// reading of the tree, and a pattern that has been used with one that has not.
#include <bitset>
#include <cctype>

#include "json/strings.hpp"
#include "support.hpp"
#include "text/pattern.hpp"
#include "text/pattern/syntax.hpp"

using namespace callgate;

namespace {

constexpr std::size_t kLongestText = 40;
constexpr std::size_t kMostTexts = 4;

using Positions = std::bitset<kLongestText + 1>;

class Reference {
 public:
  Reference(const text::Syntax& syntax, std::string_view subject) : syntax_(syntax) {
    for (std::size_t offset = 0; offset < subject.size();) {
      characters_ += json::nextCodePoint(subject, offset);
    }
  }

  /// The answer, unless it takes too long to find this way.
  std::optional<bool> search() {
    const bool found = ends(syntax_.root, everywhere()).any();
    return budget_.exhausted() ? std::nullopt : std::optional(found);
  }

 private:
  Positions everywhere() const { return Positions().set() >> (kLongestText - characters_.size()); }

  bool isWord(std::size_t index) const {
    const char32_t c = index < characters_.size() ? characters_[index] : U' ';
    return c == '_' || (c < 0x80 && std::isalnum(static_cast<int>(c)) != 0);
  }

  bool holds(std::uint32_t condition, std::size_t position) {
    for (std::size_t index = 0; index < syntax_.lookarounds.size(); ++index) {
      if (condition == text::lookaroundBit(index)) {
        const auto& [body, ahead] = syntax_.lookarounds[index];
        return ahead ? ends(body, Positions().set(position)).any()
                     : ends(body, everywhere()).test(position);
      }
    }
    if (condition == text::kAtWordEdge) {
      return (position > 0 && isWord(position - 1)) != isWord(position);
    }
    return position == (condition == text::kAtStart ? 0 : characters_.size());
  }

  /// Where a match of `node` can end, if it starts at one of `from`.
  Positions ends(const text::Node& node, Positions from) {
    using Kind = text::Node::Kind;
    Positions to;
    if (!budget_.spend(1)) {
      return to;
    }
    if (node.kind == Kind::kSequence) {
      for (const text::Node& child : node.children) {
        from = ends(child, from);
      }
      return from;
    }
    if (node.kind == Kind::kChoice) {
      for (const text::Node& child : node.children) {
        to |= ends(child, from);
      }
      return to;
    }
    if (node.kind == Kind::kRepeat) {
      for (std::uint32_t count = 0; count <= node.most && (from & ~to).any(); ++count) {
        to |= count >= node.least ? from : Positions();
        from = ends(node.children.front(), from);
      }
      return to;
    }
    for (std::size_t at = 0; at <= characters_.size(); ++at) {
      if (from[at] && node.kind != Kind::kSet) {
        to[at] = holds(node.value, at) == (node.kind == Kind::kIf);
      } else if (from[at] && at < characters_.size()) {
        to[at + 1] = syntax_.sets[node.value].contains(characters_[at]);
      }
    }
    return to;
  }

  const text::Syntax& syntax_;
  std::u32string characters_;
  json::Budget budget_{5000};
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::string_view input = fuzz::asText(data, size);
  const std::string_view source = fuzz::takeLine(input);
  std::string error;
  json::Budget patternWork(json::kPatternLoadWork);
  const auto pattern = text::Pattern::compile(source, error, patternWork);
  fuzz::require(pattern.has_value() == error.empty(), "a refusal has a reason");
  text::Syntax syntax;
  if (!pattern || !text::parsePattern(source, syntax, error)) {
    return 0;
  }

  std::string_view subject;
  for (std::size_t count = 0; count < kMostTexts && !input.empty(); ++count) {
    subject = fuzz::takeLine(input);
    json::Budget budget(200'000);
    const bool found = pattern->search(subject, budget);
    if (subject.size() <= kLongestText && !budget.exhausted()) {
      const std::optional<bool> expected = Reference(syntax, subject).search();
      fuzz::require(expected.value_or(found) == found, "the reference agrees");
    }
  }

  // About what the search needs, so that the budget falls on either side.
  json::Budget warm(size * 3);
  json::Budget cold(size * 3);
  const bool fresh = text::Pattern::compile(source, error, patternWork)->search(subject, cold);
  fuzz::require(pattern->search(subject, warm) == fresh && warm.exhausted() == cold.exhausted(),
                "earlier searches change nothing");
  return 0;
}
