#include "text/pattern.hpp"

#include <utility>

#include "json/strings.hpp"
#include "text/pattern/matcher.hpp"

namespace callgate::text {

std::optional<Pattern> Pattern::compile(std::string_view source, std::string& error) {
  Syntax syntax;
  if (!parsePattern(source, syntax, error)) {
    return std::nullopt;
  }
  Program program;
  if (!buildProgram(std::move(syntax), program)) {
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
