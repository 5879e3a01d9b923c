// Sets of code points.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace callgate::text {

inline constexpr std::uint32_t kLastCodePoint = 0x10FFFF;

/// How many of the ascending `values` are at most `value`.
std::size_t rank(std::span<const std::uint32_t> values, std::uint32_t value);

class CodeSet {
 public:
  /// Adds the code points from `first` to `last`, both included.
  void add(std::uint32_t first, std::uint32_t last);
  void add(const CodeSet& other);
  void invert();

  bool contains(std::uint32_t codePoint) const { return rank(edges_, codePoint) % 2 == 1; }

  /// In ascending order, the start of each range and the code point after its end.
  std::span<const std::uint32_t> edges() const { return edges_; }

  bool operator==(const CodeSet&) const = default;

 private:
  std::vector<std::uint32_t> edges_;
};

/// Code points that no set of a pattern tells apart are one letter, so that a state of the matcher
/// needs a handful of transitions and not a million.
class Alphabet {
 public:
  explicit Alphabet(std::span<const CodeSet> sets);

  std::size_t size() const { return examples_.size(); }
  std::uint32_t letterOf(std::uint32_t codePoint) const;
  std::uint32_t exampleOf(std::size_t letter) const { return examples_[letter]; }

  /// `letterOf` each ASCII character. Letters are numbered by first appearance, so these fit.
  const std::uint8_t* asciiLetters() const { return ascii_; }

 private:
  /// The first code point of each interval, and its letter.
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> letters_;
  std::vector<std::uint32_t> examples_;
  std::uint8_t ascii_[128];
};

}  // namespace callgate::text
