// A tool's `view`: lines like a preview's, which are worked out once the call has a result.
#pragma once

#include <string_view>

#include "gate/gate.hpp"

namespace callgate::gate {

/// A verdict whose only use is its findings: `view`, `faults`, or the `needs` of another round. A
/// line that errors is left out. `context` is that of the check which let the call run, so that
/// each `let` has the value that it had then. `arguments` and `result` are JSON text.
Verdict makeView(const Gate& gate, const Tool& tool, std::string_view arguments,
                 std::string_view result, const Context& context);

}  // namespace callgate::gate
