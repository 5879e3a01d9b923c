// International host names in their ASCII form (RFC 5890).
#pragma once

#include <string_view>

namespace callgate::text {

/// Whether `text` is a host name in which each label that starts with "xn--" encodes characters
/// that RFC 5892 allows. Normalisation and writing direction are not checked.
bool isRegistrableHostname(std::string_view text);

}  // namespace callgate::text
