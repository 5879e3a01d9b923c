// The pointers of a tool's `result`, set against its `outputSchema`.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "manifest/manifest.hpp"

namespace callgate::manifest {

/// Why the `outputSchema` has no place for what `tokens` point to, or "" if it may have one.
std::string whyNotInOutput(const Tool& tool, std::span<const std::string> tokens);

/// Whether a pointer of an `http` tool leads to where services explain an error, such as
/// "/message". It need not match anything in a successful response.
bool isForRefusals(const Tool& tool, std::span<const std::string> tokens);

/// The kinds that the `outputSchema` names for a place, where "*" is any item. None if it names
/// none.
schema::Kinds declaredKinds(const Tool& tool, std::span<const std::string> place);

}  // namespace callgate::manifest
