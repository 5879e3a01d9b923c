// Every limit of the core. A manifest's `limits` overrides the members of Limits, by name. The
// range of each number in a manifest, and a tool's defaults, are in manifest.schema.json.
#pragma once

#include <cstddef>
#include <cstdint>

namespace callgate::json {

struct Limits {
  /// Size of one call's arguments, as UTF-8.
  std::size_t argumentBytes = std::size_t{1} << 20;
  /// Arrays and objects nested in one call's arguments.
  std::size_t depth = 64;
  /// Steps that one check may spend on schema, patterns and rules together.
  std::size_t work = 20'000'000;
  /// Problems listed in one verdict.
  std::size_t problems = 10;
  /// Size of a result whose tool sets no `result.maxBytes`.
  std::size_t resultBytes = std::size_t{16} << 10;
  /// Size of one model response, framing included.
  std::size_t turnBytes = std::size_t{32} << 20;
  /// Calls in one model turn; those past it are refused.
  std::size_t callsPerTurn = 16;
  /// Model turns that one visitor message may start.
  std::size_t turnsPerMessage = 8;
};

// The rest are fixed, because they bound the stack or the size of a message.

/// Nesting of any JSON text, and so the most that `depth` can be raised to.
inline constexpr std::size_t kMaxDepth = 256;
/// Size of a manifest, or of a schema with its resources.
inline constexpr std::size_t kMaxSourceBytes = std::size_t{8} << 20;
/// Characters in a number, and digits in the integer that it stands for.
inline constexpr std::size_t kMaxNumberDigits = 1000;
/// Schemas within one another, as they are loaded or followed.
inline constexpr std::size_t kMaxSchemaNesting = 512;
/// Schemas that the judge applies within one another. Each takes up to 26 frames of the host's own
/// stack, and V8's has room for about 13,000.
inline constexpr std::size_t kMaxJudgeNesting = 416;
/// Size of one rule, operations nested in it, and digits in a number that it computes.
inline constexpr std::size_t kMaxRuleBytes = std::size_t{16} << 10;
inline constexpr std::size_t kMaxRuleNesting = 100;
inline constexpr std::size_t kMaxRuleDigits = 4 * kMaxNumberDigits;
/// Problems, or warnings, listed for one schema when it is loaded.
inline constexpr std::size_t kMaxLoadProblems = 100;
/// Size of a problem's message, and of a value quoted in it.
inline constexpr std::size_t kMaxMessageBytes = 400;
inline constexpr std::size_t kMaxQuoteBytes = 60;
/// Calls, blocks and other parts in one model turn.
inline constexpr std::size_t kMaxTurnParts = 1024;
/// Size of one event of a response. It grows with `argumentBytes`, to this many times as much.
inline constexpr std::size_t kMaxEventBytes = std::size_t{4} << 20;
inline constexpr std::size_t kArgumentsPerEvent = 4;
/// How much of a provider's error is searched for its cause.
inline constexpr std::size_t kMaxErrorBytes = 4096;
/// Tools that OpenAI takes in one request.
inline constexpr std::size_t kMaxOpenAiTools = 128;
/// Schemas merged, and schemas nested under a strict mode, in a provider's copy of one schema.
inline constexpr std::size_t kMaxSchemaMerges = 1000;
inline constexpr std::size_t kMaxStrictNesting = 64;

// Of a manifest and what is done with it.

inline constexpr std::size_t kMaxTools = 4096;
/// Problems listed for one manifest, besides those of its schemas.
inline constexpr std::size_t kMaxManifestProblems = 1000;
/// The most that any number in a manifest can be, which is also the longest that a timer can wait.
inline constexpr std::size_t kMaxSetting = 0x7FFFFFFF;
/// The most that `turnBytes` can be raised to.
inline constexpr std::size_t kMaxTurnBytes = std::size_t{256} << 20;
/// The least that a result can be limited to, which leaves room to say that it was cut.
inline constexpr std::size_t kMinResultBytes = 40;
/// Size of the name of an unknown tool, in its verdict.
inline constexpr std::size_t kMaxNameBytes = 128;
/// Size of a filled `http` URL.
inline constexpr std::size_t kMaxUrlBytes = std::size_t{16} << 10;
/// Bytes searched, once for each private value, to hide echoes in one result or journal entry.
inline constexpr std::size_t kEchoWork = 100'000'000;
/// Size of a pattern, and its parts once every repeated group is written out.
inline constexpr std::size_t kMaxPatternBytes = std::size_t{32} << 10;
inline constexpr std::size_t kMaxPatternParts = std::size_t{64} << 10;
/// In one pattern: nested groups, lookarounds, different characters or classes, and uses of `\p`.
inline constexpr std::size_t kMaxPatternNesting = 64;
inline constexpr std::size_t kMaxPatternLookarounds = 29;
inline constexpr std::size_t kMaxPatternSets = 2048;
inline constexpr std::size_t kMaxPatternProperties = 256;
/// Steps to read all the patterns of one manifest or schema, which bounds their memory too.
inline constexpr std::size_t kPatternLoadWork = 40'000'000;
/// Size of the states that one search may cache before it clears them. A pattern keeps at most
/// twice this.
inline constexpr std::size_t kMaxPatternCacheBytes = std::size_t{256} << 10;

// Of `let` and records.

/// `let` values of one tool or manifest, and operations nested in a chain of them.
inline constexpr std::size_t kMaxLets = 256;
inline constexpr std::size_t kMaxLetNesting = 400;
/// In one check: rounds of asking the host for data, records looked up, and requests in one round.
inline constexpr std::int64_t kMaxRounds = 32;
inline constexpr std::size_t kMaxRecords = 256;
inline constexpr std::size_t kMaxNeeds = 4096;
/// Values that one `once` rule gives for one call.
inline constexpr std::size_t kMaxOnceValues = 1000;
/// How far back `history` reaches, and one tool's calls in it.
inline constexpr std::int64_t kHistoryMs = std::int64_t{30} * 24 * 3600 * 1000;
inline constexpr std::size_t kMaxHistory = 1000;
/// Choices for one value, and the size of their list in a message.
inline constexpr std::size_t kMaxChoices = 1000;
inline constexpr std::size_t kMaxListBytes = 2000;
/// Nesting of a context, with its user and records. js/core/json.ts writes less.
inline constexpr std::size_t kMaxDataDepth = 1024;

/// The work left to one check. Once it is overdrawn it stays so, and the call is refused.
class Budget {
 public:
  explicit Budget(std::size_t steps) : left_(static_cast<std::int64_t>(steps)) {}

  /// Takes `steps`, and answers whether they were there to take.
  bool spend(std::uint64_t steps) {
    left_ -= static_cast<std::int64_t>(steps);
    return left_ >= 0;
  }

  void exhaust() { left_ = -1; }
  bool exhausted() const { return left_ < 0; }

 private:
  std::int64_t left_;
};

}  // namespace callgate::json
