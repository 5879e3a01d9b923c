// URI templates (RFC 6570), at every level.
#pragma once

#include <string_view>

namespace callgate::text {

bool isUriTemplate(std::string_view text);

}  // namespace callgate::text
