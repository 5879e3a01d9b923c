// The placeholders of a rule's message: `{refund}` for a `let` value, and `{refund:EUR}` for one as
// money.
#pragma once

#include <optional>
#include <string_view>

#include "rules/tree.hpp"

namespace callgate::manifest {

struct Placeholder {
  /// With its braces.
  rules::Range range;
  std::string_view name;
  /// A code, the name of a `let` that gives one, or empty.
  std::string_view currency;
};

/// The first one at or after `from`. Braces are only text unless what they hold starts as a name
/// does, and has no comma or double quote.
std::optional<Placeholder> findPlaceholder(std::string_view message, std::size_t from);

bool isCurrencyCode(std::string_view text);

}  // namespace callgate::manifest
