// The functions and macros that a rule can call, by name.
#pragma once

#include "rules/expression.hpp"

namespace callgate::rules {

/// Gives a kFunction or kMethod its own operation, or fails `source` if there is none of that name,
/// form and number of arguments.
void bindFunction(Expression& call, Source& source);

}  // namespace callgate::rules
