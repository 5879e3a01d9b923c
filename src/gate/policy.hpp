// A tool's rules, applied to one call.
#pragma once

#include "gate/gate.hpp"

namespace callgate::gate {

/// Adds a problem for each rule that applies in this context and does not hold.
void checkRules(const Gate& gate, const Tool& tool, const json::Value& arguments,
                const Context& context, json::Budget& budget, json::Problems& problems);

}  // namespace callgate::gate
