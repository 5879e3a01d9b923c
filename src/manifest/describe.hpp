// A loaded manifest, written out again. Each of these manifests loads to the same thing.
#pragma once

#include "manifest/manifest.hpp"

namespace callgate::manifest {

/// With built-ins expanded and every default filled in.
json::Value resolvedManifest(const Manifest& manifest);

/// What a page may know: the tools of one audience, without addresses, secret names,
/// private rules, expressions that read a server's records, the fields of a server's results, or
/// any trace of other audiences' tools.
json::Value publicManifest(const Manifest& manifest, std::string_view audience);

/// What the tool's expressions read: all of them, each rule's condition, and what is `shown`.
json::Value describeReads(const Tool& tool);

/// What loaded but is probably a mistake.
json::Problems warnings(const Manifest& manifest);

}  // namespace callgate::manifest
