#include "text/pattern.hpp"

#include <utility>

#include "json/strings.hpp"
#include "text/pattern/matcher.hpp"

namespace callgate::text {
namespace {

constexpr std::uint64_t kByteCost = 16;
constexpr std::uint64_t kPartCost = 4;
constexpr std::uint64_t kPropertyCost = 8000;
/// Comparisons of two integers that count as one step.
constexpr std::uint64_t kComparisonsInStep = 8;

/// Steps to parse `source` and to find its alphabet. Each set is compared with each character of
/// the source, then with each edge of a set.
std::uint64_t costOf(std::string_view source, const Syntax& syntax) {
  std::uint64_t compared = source.size();
  for (const CodeSet& set : syntax.sets) {
    compared += set.edges().size();
  }
  return (kByteCost * source.size()) + (kPropertyCost * syntax.properties) +
         (syntax.sets.size() * compared / kComparisonsInStep);
}

}  // namespace

std::optional<Pattern> Pattern::compile(std::string_view source, std::string& error,
                                        json::Budget& budget) {
  constexpr std::string_view kTooMuch =
      "Reading this pattern, with those before it, takes too much work.";
  if (budget.exhausted()) {
    error = kTooMuch;
    return std::nullopt;
  }
  Syntax syntax;
  const bool parsed = parsePattern(source, syntax, error);
  budget.spend(costOf(source, syntax));
  if (!parsed) {
    return std::nullopt;
  }
  Program program;
  const std::size_t parts = buildProgram(std::move(syntax), program);
  if (!budget.spend(kPartCost * parts)) {
    error = kTooMuch;
    return std::nullopt;
  }
  if (parts > json::kMaxPatternParts) {
    error = json::concat({"With its repeated groups written out, the pattern has more than ",
                          json::count(json::kMaxPatternParts),
                          " parts. Lower the counts, or use * with maxLength."});
    return std::nullopt;
  }
  return Pattern(std::make_unique<Matcher>(std::move(program)));
}

Pattern::Pattern(std::unique_ptr<Matcher> matcher) : matcher_(std::move(matcher)) {}
Pattern::Pattern(Pattern&&) noexcept = default;
Pattern& Pattern::operator=(Pattern&&) noexcept = default;
Pattern::~Pattern() = default;

bool Pattern::search(std::string_view text, json::Budget& budget) const {
  return matcher_->search(text, budget);
}

}  // namespace callgate::text
