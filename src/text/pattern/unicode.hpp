// The Unicode properties that `\p{...}` can name.
#pragma once

#include <string_view>

#include "text/pattern/code_set.hpp"

namespace callgate::text {

/// Adds the code points of a property such as "Lu" or "Script=Greek". False if it is not known.
bool addProperty(CodeSet& set, std::string_view name);

}  // namespace callgate::text
