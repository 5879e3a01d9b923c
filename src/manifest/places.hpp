// Places inside a manifest's expressions, as a host is told of them. A host is JavaScript, so they
// are counted in UTF-16 units.
#pragma once

#include "manifest/manifest.hpp"

namespace callgate::manifest {

/// Says that `problem` concerns this part of `text`, which is the value at its path.
void pointAt(json::Problem& problem, std::string_view text, rules::Range range);

/// `{path, start, end, text}`.
json::Value describePlace(const rules::Program& program, const rules::Node& node);

/// The place of each condition of the manifest, in the order of their numbers.
json::Value describeConditions(const Manifest& manifest);

}  // namespace callgate::manifest
