// Suggestions for misspelt names.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace callgate::text {

/// ` Did you mean "name"?`, with its leading space, or "" if no known word is close to `word`.
/// Case, `_` and `-` count for nothing. Its time does not depend on the length of `word`.
std::string didYouMean(std::string_view word, std::span<const std::string_view> known);

/// A sentence to end a message with: the nearest of `known`, or else all of them.
std::string suggest(std::string_view word, std::span<const std::string_view> known);

}  // namespace callgate::text
