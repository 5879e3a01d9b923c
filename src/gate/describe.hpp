// A loaded manifest, written out again. Each of these manifests loads to the same thing.
#pragma once

#include "gate/gate.hpp"

namespace callgate::gate {

/// With built-ins expanded and every default filled in.
json::Value resolvedManifest(const Gate& gate);

/// What a page may know: the tools of the context's audience, without addresses, secret names,
/// private rules, the fields of a server's results, or any trace of other audiences' tools.
json::Value publicManifest(const Gate& gate, const Context& context);

/// What loaded but is probably a mistake.
json::Problems warnings(const Gate& gate);

}  // namespace callgate::gate
