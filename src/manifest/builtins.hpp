// The built-in tools: what the model is told of them and their default policy. The server runs
// them.
#pragma once

#include <string_view>

#include "json/value.hpp"

namespace callgate::manifest {

/// The keys of `verify` that its proof depends on, which a manifest cannot change.
inline constexpr std::string_view kFixedVerifyKeys[] = {"inputSchema", "effect", "confirm",
                                                        "askVisitor", "run"};

/// The keys that the built-in of this name supplies, or null if there is none.
json::Value builtinDefinition(std::string_view name);

}  // namespace callgate::manifest
