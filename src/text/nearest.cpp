// Edit distance in which swapping two neighbours is one edit (optimal string alignment).
#include "text/nearest.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "json/limits.hpp"
#include "text/ascii.hpp"

namespace callgate::text {
namespace {

/// Longer words get no suggestion and are not suggested.
constexpr std::size_t kLongestWord = 128;
constexpr std::size_t kMostEdits = 3;

std::string fold(std::string_view word) {
  std::string folded;
  for (const char c : word) {
    if (c != '_' && c != '-') {
      folded += lowerCase(c);
    }
  }
  return folded;
}

/// The edits from `left` to `right`, or any greater number than `most` if it takes more.
std::size_t distance(std::string_view left, std::string_view right, std::size_t most) {
  if (left.size() > right.size() + most || right.size() > left.size() + most) {
    return most + 1;
  }
  std::array<std::array<std::uint8_t, kLongestWord + 1>, 3> rows{};
  for (std::size_t row = 0; row <= left.size(); ++row) {
    auto& current = rows[row % 3];
    const auto& previous = rows[(row + 2) % 3];
    const auto& earlier = rows[(row + 1) % 3];
    std::size_t least = row;
    for (std::size_t column = 0; column <= right.size(); ++column) {
      std::size_t edits = row + column;
      if (row > 0 && column > 0) {
        edits = std::min(previous[column], current[column - 1]) + 1U;
        const std::size_t replaced = left[row - 1] == right[column - 1] ? 0 : 1;
        edits = std::min(edits, previous[column - 1] + replaced);
      }
      if (row > 1 && column > 1 && left[row - 1] == right[column - 2] &&
          left[row - 2] == right[column - 1]) {
        edits = std::min(edits, earlier[column - 2] + std::size_t{1});
      }
      current[column] = static_cast<std::uint8_t>(edits);
      least = std::min(least, edits);
    }
    if (least > most) {
      return least;
    }
  }
  return rows[left.size() % 3][right.size()];
}

}  // namespace

std::string didYouMean(std::string_view word, std::span<const std::string_view> known) {
  if (word.size() > kLongestWord) {
    return {};
  }
  const std::string folded = fold(word);
  std::string_view nearest;
  std::size_t fewest = kMostEdits + 1;
  for (const std::string_view candidate : known) {
    if (candidate.size() > kLongestWord || candidate == word) {
      continue;
    }
    const std::string other = fold(candidate);
    // One edit in three characters, so that short words are not all near one another.
    const std::size_t most = std::min(kMostEdits, std::max(folded.size(), other.size()) / 3);
    const std::size_t edits = distance(folded, other, most);
    if (edits <= most && edits < fewest) {
      fewest = edits;
      nearest = candidate;
    }
  }
  return nearest.empty() ? std::string() : json::concat({" Did you mean \"", nearest, "\"?"});
}

std::string suggest(std::string_view word, std::span<const std::string_view> known) {
  std::string sentence = didYouMean(word, known);
  if (!sentence.empty() || known.empty()) {
    return sentence;
  }
  for (const std::string_view choice : known) {
    sentence += sentence.empty() ? " Expected one of: " : ", ";
    sentence += choice;
    if (sentence.size() > json::kMaxMessageBytes) {
      break;
    }
  }
  return json::concat({sentence, "."});
}

}  // namespace callgate::text
