#include "text/digest.hpp"

#include <array>
#include <bit>
#include <cstdint>

namespace callgate::text {
namespace {

using Word = std::uint32_t;
using State = std::array<Word, 8>;

constexpr std::size_t kBlockBytes = 64;
constexpr std::size_t kRounds = 64;

/// The standard's constants: the first 32 bits of the fractions of the roots of the first primes.
template <std::size_t Count>
constexpr std::array<Word, Count> rootsOfPrimes(int degree) {
  std::array<Word, Count> words{};
  std::size_t found = 0;
  for (int number = 2; found < Count; ++number) {
    int divisor = 2;
    while (number % divisor != 0) {
      ++divisor;
    }
    if (divisor < number) {
      continue;
    }
    double root = 2;
    for (int step = 0; step < 40; ++step) {
      root += ((number / (degree == 2 ? root : root * root)) - root) / degree;
    }
    words[found++] = static_cast<Word>(static_cast<std::uint64_t>(root * 0x1p32));
  }
  return words;
}

constexpr State kInitialState = rootsOfPrimes<8>(2);
constexpr auto kRoundConstants = rootsOfPrimes<kRounds>(3);

void absorb(State& state, std::string_view block) {
  using std::rotr;
  std::array<Word, kRounds> schedule{};
  for (std::size_t at = 0; at < kBlockBytes; ++at) {
    schedule[at / 4] = (schedule[at / 4] << 8U) | static_cast<unsigned char>(block[at]);
  }
  State next = state;
  for (std::size_t round = 0; round < kRounds; ++round) {
    if (round >= 16) {
      const Word far = schedule[round - 15];
      const Word near = schedule[round - 2];
      schedule[round] = schedule[round - 16] + (rotr(far, 7) ^ rotr(far, 18) ^ (far >> 3U)) +
                        schedule[round - 7] + (rotr(near, 17) ^ rotr(near, 19) ^ (near >> 10U));
    }
    const auto [a, b, c, d, e, f, g, h] = next;
    const Word first = h + (rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25)) + ((e & f) ^ (~e & g)) +
                       kRoundConstants[round] + schedule[round];
    const Word second = (rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    next = {first + second, a, b, c, d + first, e, f, g};
  }
  for (std::size_t at = 0; at < state.size(); ++at) {
    state[at] += next[at];
  }
}

}  // namespace

std::string sha256(std::string_view text) {
  std::string padded(text);
  padded += '\x80';
  while (padded.size() % kBlockBytes != kBlockBytes - 8) {
    padded += '\0';
  }
  for (int shift = 56; shift >= 0; shift -= 8) {
    padded += static_cast<char>((std::uint64_t{text.size()} * 8) >> shift);
  }

  State state = kInitialState;
  for (std::size_t at = 0; at < padded.size(); at += kBlockBytes) {
    absorb(state, {&padded[at], kBlockBytes});
  }
  std::string digest;
  for (const Word word : state) {
    for (int shift = 28; shift >= 0; shift -= 4) {
      digest += "0123456789abcdef"[(word >> shift) & 0xFU];
    }
  }
  return digest;
}

}  // namespace callgate::text
