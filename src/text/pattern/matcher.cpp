#include "text/pattern/matcher.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "text/ascii.hpp"

namespace callgate::text {
namespace {

// A state is these words, then its transitions, then its threads.
constexpr std::uint32_t kStamp = 0;
constexpr std::uint32_t kSize = 1;
constexpr std::uint32_t kConditions = 2;
constexpr std::uint32_t kChain = 3;
constexpr std::uint32_t kHeaderWords = 4;

// A transition is kStamp and these. Its price is 0 until it is built. Its target is twice the next
// state, plus one if a match ends before the character.
constexpr std::uint32_t kTarget = 1;
constexpr std::uint32_t kPrice = 2;
constexpr std::uint32_t kTransitionWords = 3;

/// The state with no threads, where a scan stops. Its columns lead to the start of each pass.
constexpr std::uint32_t kRoot = 0;

constexpr std::size_t kCacheWords = json::kMaxPatternCacheBytes / sizeof(std::uint32_t);
constexpr unsigned kBucketBits = 10;
/// What building a transition costs, besides its threads and the room for a new state.
constexpr std::uint32_t kBasePrice = 6;
/// Clearing this many words counts as a step.
constexpr std::uint32_t kWordsInStep = 32;
/// Marks for a text shorter than this are kept on the stack.
constexpr std::size_t kShortText = 256;

/// The mirror of json::nextCodePoint, which cuts ill-formed text at the same places.
char32_t previousCodePoint(std::string_view text, std::size_t& offset) {
  for (std::size_t length = 2; length <= 4 && length <= offset; ++length) {
    if (json::sequenceLength(text.substr(offset - length)) == length) {
      offset -= length;
      std::size_t start = offset;
      return json::nextCodePoint(text, start);
    }
  }
  --offset;
  return json::kReplacement;
}

void markWordEdges(std::string_view text, std::uint32_t* marks) {
  bool before = false;
  for (std::size_t offset = 0; offset <= text.size(); ++offset) {
    const bool after =
        offset < text.size() && (isAlphanumeric(text[offset]) || text[offset] == '_');
    marks[offset] = before != after ? kAtWordEdge : 0;
    before = after;
  }
}

}  // namespace

Matcher::Matcher(Program program)
    : program_(std::move(program)),
      alphabet_(program_.sets),
      endColumn_(static_cast<std::uint32_t>(alphabet_.size())) {
  // There are as many conditions as passes: the word edge, and one for each lookaround.
  const auto columns = static_cast<std::uint32_t>(endColumn_ + 1 + program_.passes.size());
  stateWords_ = kHeaderWords + (columns * kTransitionWords);
  for (const Pass& pass : program_.passes) {
    asks_ |= pass.asks;
  }
}

bool Matcher::search(std::string_view text, json::Budget& budget) {
  if (words_.empty() || words_.size() > kCacheWords || stamp_ > UINT32_MAX / 2) {
    forget(kRoot);
  }
  ++stamp_;
  gathered_ = 0;
  if (asks_ == 0) {
    return scan(static_cast<std::uint32_t>(program_.passes.size() - 1), text, nullptr, budget);
  }

  if (!budget.spend(text.size())) {
    return false;
  }
  std::uint32_t shortMarks[kShortText];
  std::vector<std::uint32_t> longMarks;
  std::uint32_t* marks = shortMarks;
  if (text.size() >= kShortText) {
    longMarks.resize(text.size() + 1);
    marks = longMarks.data();
  }
  if ((asks_ & kAtWordEdge) != 0) {
    markWordEdges(text, marks);
  } else {
    std::fill_n(marks, text.size() + 1, 0);
  }
  bool matched = false;
  for (std::uint32_t pass = 0; pass < program_.passes.size() && !budget.exhausted(); ++pass) {
    matched = scan(pass, text, marks, budget);
  }
  return matched;
}

// The hot loop. It calls nothing for an ASCII character whose transition is built, since a build
// that is optimised for size would not inline the call.
bool Matcher::scan(std::uint32_t pass, std::string_view text, std::uint32_t* marks,
                   json::Budget& budget) {
  const auto [entry, asks, decides, backwards] = program_.passes[pass];
  const std::uint8_t* const ascii = alphabet_.asciiLetters();
  const char* const bytes = text.data();
  const std::size_t end = backwards ? 0 : text.size();
  std::size_t offset = text.size() - end;
  std::size_t previous = offset;
  // Conditions that hold at `offset` and that the state does not include yet.
  std::uint32_t newConditions = asks != 0 ? marks[offset] & asks : 0;
  std::uint32_t* words = words_.data();
  std::uint32_t state = kRoot;
  std::uint32_t column = pass;
  // Steps that have not been charged to `budget` yet.
  std::uint64_t steps = 0;
  bool matched = false;

  while (true) {
    const std::uint32_t transition = state + kHeaderWords + (column * kTransitionWords);
    const bool isCharged = words[transition + kStamp] == stamp_;
    if (!isCharged && words[transition + kPrice] == 0) {
      if (!budget.spend(std::exchange(steps, 0))) {
        return false;
      }
      build(state, column);
      words = words_.data();
    }
    const std::uint32_t target = words[transition + kTarget];
    state = target / 2;
    if (isCharged) {
      ++steps;
    } else {
      steps += words[transition + kPrice];
      words[transition + kStamp] = stamp_;
      if (words[state + kStamp] != stamp_) {
        words[state + kStamp] = stamp_;
        gathered_ += words[state + kSize];
        if (gathered_ > kCacheWords) {
          state = forget(state);
          words = words_.data();
        }
      }
    }

    if (target % 2 == 1) {
      if (decides == 0) {
        matched = true;
        break;
      }
      marks[previous] |= decides;
    }
    if (state == kRoot) {
      break;
    }

    if (newConditions != 0) {
      column = endColumn_ + 1 + static_cast<std::uint32_t>(std::countr_zero(newConditions));
      newConditions &= newConditions - 1;
      continue;
    }
    previous = offset;
    if (offset == end) {
      column = endColumn_;
      continue;
    }
    const auto byte = static_cast<unsigned char>(bytes[backwards ? offset - 1 : offset]);
    if (byte < 0x80) {
      column = ascii[byte];
      offset = backwards ? offset - 1 : offset + 1;
    } else {
      std::size_t moved = offset;
      column = alphabet_.letterOf(backwards ? previousCodePoint(text, moved)
                                            : json::nextCodePoint(text, moved));
      offset = moved;
      ++steps;
    }
    if (asks != 0) {
      newConditions = marks[offset] & asks;
    }
  }
  return budget.spend(steps) && matched;
}

void Matcher::build(std::uint32_t state, std::uint32_t column) {
  const std::span<const std::uint32_t> from = threadsOf(state);
  std::uint32_t conditions = words_[state + kConditions];
  Stepper::Result result{false, static_cast<std::uint32_t>(from.size() / 2)};
  threads_.clear();
  if (state == kRoot) {
    threads_.push_back(program_.passes[column].entry);
    threads_.push_back(0);
    conditions = kAtStart;
  } else if (column > endColumn_) {
    threads_.assign(from.data(), from.data() + from.size());
    conditions |= 1U << (column - endColumn_ - 1);
  } else {
    const bool atEnd = column == endColumn_;
    result = stepper_.step(program_, from, atEnd ? conditions | kAtEnd : conditions,
                           atEnd ? 0 : alphabet_.exampleOf(column), threads_);
    conditions = 0;
  }
  const std::uint32_t target = intern(conditions);
  const std::uint32_t transition = state + kHeaderWords + (column * kTransitionWords);
  words_[transition + kTarget] = (target * 2) + (result.matched ? 1 : 0);
  words_[transition + kPrice] = kBasePrice + result.work + (stateWords_ / kWordsInStep);
}

std::uint32_t Matcher::intern(std::uint32_t conditions) {
  if (threads_.empty()) {
    return kRoot;
  }
  std::uint32_t hash = conditions;
  for (const std::uint32_t word : threads_) {
    hash = (std::rotl(hash, 5) ^ word) * 0x9E3779B1U;
  }
  std::uint32_t& bucket = buckets_[hash >> (32 - kBucketBits)];
  for (std::uint32_t state = bucket; state != kRoot; state = words_[state + kChain]) {
    if (words_[state + kConditions] == conditions &&
        std::ranges::equal(threadsOf(state), threads_)) {
      return state;
    }
  }
  const auto state = static_cast<std::uint32_t>(words_.size());
  const auto size = static_cast<std::uint32_t>(stateWords_ + threads_.size());
  words_.resize(state + size);
  words_[state + kSize] = size;
  words_[state + kConditions] = conditions;
  words_[state + kChain] = std::exchange(bucket, state);
  std::ranges::copy(threads_, &words_[state + stateWords_]);
  return state;
}

std::span<const std::uint32_t> Matcher::threadsOf(std::uint32_t state) const {
  return {words_.data() + state + stateWords_, words_[state + kSize] - stateWords_};
}

std::uint32_t Matcher::forget(std::uint32_t kept) {
  std::uint32_t conditions = 0;
  threads_.clear();
  if (kept != kRoot) {
    const std::span<const std::uint32_t> threads = threadsOf(kept);
    threads_.assign(threads.data(), threads.data() + threads.size());
    conditions = words_[kept + kConditions];
  }
  buckets_.clear();
  buckets_.resize(std::size_t{1} << kBucketBits);
  words_.clear();
  words_.resize(stateWords_);
  words_[kRoot + kSize] = stateWords_;
  stamp_ = 1;
  gathered_ = 0;
  return intern(conditions);
}

}  // namespace callgate::text
