// The built-in tools: what the model is told of them and their default policy. The server runs
// them.
#pragma once

#include <string_view>

#include "json/value.hpp"

namespace callgate::manifest {

inline constexpr std::string_view kBuiltins[] = {
    "contact", "sales_request", "handover", "unanswered", "remember", "documents", "verify"};

/// The keys of `verify` that its proof depends on, which a manifest cannot change.
inline constexpr std::string_view kFixedVerifyKeys[] = {"inputSchema", "effect", "confirm",
                                                        "askVisitor", "run"};

/// The keys that the built-in at this position of kBuiltins supplies, but for its name.
json::Value builtinDefinition(std::size_t position);

}  // namespace callgate::manifest
