#include "text/pattern/code_set.hpp"

namespace callgate::text {
namespace {

void insertAt(std::vector<std::uint32_t>& values, std::size_t index, std::uint32_t value) {
  values.insert(values.begin() + static_cast<std::ptrdiff_t>(index), value);
}

}  // namespace

std::size_t rank(std::span<const std::uint32_t> values, std::uint32_t value) {
  std::size_t low = 0;
  std::size_t high = values.size();
  while (low < high) {
    const std::size_t middle = (low + high) / 2;
    if (values[middle] <= value) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

void CodeSet::add(std::uint32_t first, std::uint32_t last) {
  const std::size_t from = first == 0 ? 0 : rank(edges_, first - 1);
  const std::size_t to = rank(edges_, last + 1);
  edges_.erase(edges_.begin() + static_cast<std::ptrdiff_t>(from),
               edges_.begin() + static_cast<std::ptrdiff_t>(to));
  // An end of the new range is an edge unless it falls in a range that was there.
  if (to % 2 == 0) {
    insertAt(edges_, from, last + 1);
  }
  if (from % 2 == 0) {
    insertAt(edges_, from, first);
  }
}

void CodeSet::add(const CodeSet& other) {
  for (std::size_t index = 0; index < other.edges_.size(); index += 2) {
    add(other.edges_[index], other.edges_[index + 1] - 1);
  }
}

void CodeSet::invert() {
  if (!edges_.empty() && edges_.front() == 0) {
    edges_.erase(edges_.begin());
  } else {
    insertAt(edges_, 0, 0);
  }
  if (!edges_.empty() && edges_.back() == kLastCodePoint + 1) {
    edges_.pop_back();
  } else {
    edges_.push_back(kLastCodePoint + 1);
  }
}

Alphabet::Alphabet(std::span<const CodeSet> sets) {
  starts_.push_back(0);
  for (const CodeSet& set : sets) {
    for (const std::uint32_t edge : set.edges()) {
      const std::size_t index = rank(starts_, edge);
      if (starts_[index - 1] != edge && edge <= kLastCodePoint) {
        insertAt(starts_, index, edge);
      }
    }
  }

  // Each set splits every letter into the part inside it and the part outside.
  letters_.resize(starts_.size());
  examples_.push_back(0);
  std::vector<std::uint32_t> parts;
  for (const CodeSet& set : sets) {
    parts.clear();
    parts.resize(2 * examples_.size());
    examples_.clear();
    const std::span<const std::uint32_t> edges = set.edges();
    std::size_t passed = 0;
    for (std::size_t interval = 0; interval < starts_.size(); ++interval) {
      if (passed < edges.size() && edges[passed] == starts_[interval]) {
        ++passed;
      }
      std::uint32_t& part = parts[(std::size_t{2} * letters_[interval]) + (passed % 2)];
      if (part == 0) {
        examples_.push_back(starts_[interval]);
        part = static_cast<std::uint32_t>(examples_.size());
      }
      letters_[interval] = part - 1;
    }
  }

  for (std::uint32_t c = 0; c < sizeof ascii_; ++c) {
    ascii_[c] = static_cast<std::uint8_t>(letterOf(c));
  }
}

std::uint32_t Alphabet::letterOf(std::uint32_t codePoint) const {
  return letters_[rank(starts_, codePoint) - 1];
}

}  // namespace callgate::text
