// The tools that a model is told of, for a protocol that does not say which provider will read
// them.
#pragma once

#include "gate/gate.hpp"

namespace callgate::wire {

/// `[{name, description, inputSchema}]`. Each schema has a plain object at its root, as MCP
/// requires, and lacks the `askVisitor` properties.
json::Value offers(const gate::Gate& gate, const gate::Context& context);

}  // namespace callgate::wire
