// A tool's rules, choices, preview and values, applied to one call.
#pragma once

#include "gate/gate.hpp"

namespace callgate::gate {

/// For a verdict whose arguments its schema has accepted. `isPastLimit` says that the call will be
/// refused anyway, so that no record is fetched for it.
void applyPolicy(const Gate& gate, Verdict& verdict, const Context& context, bool isPastLimit,
                 rules::Work& work);

}  // namespace callgate::gate
