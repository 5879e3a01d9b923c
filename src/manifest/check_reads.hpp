// What an expression may read, given where its tool runs and who may call it.
#pragma once

#include "manifest/manifest.hpp"
#include "manifest/node.hpp"

namespace callgate::manifest {

/// Reports at `place` each thing in `reads` that is unavailable where `tool` runs, or that would
/// tell a page of a tool outside its audience.
/// `tool` is null for the manifest's own `let`.
void checkReads(const Node& place, const rules::Reads& reads, const Manifest& manifest,
                const Tool* tool);

/// Reports each read that is looked up and does not state its `audiences`. By default it would give
/// every caller the records that the rules protect. `tools` is the source of each tool.
void requireAudiences(std::span<const Node> tools, const Manifest& manifest);

}  // namespace callgate::manifest
