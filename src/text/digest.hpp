// SHA-256 (FIPS 180-4). tests/node/core/records.test.js compares it with node:crypto.
#pragma once

#include <string>
#include <string_view>

namespace callgate::text {

/// In lower-case hexadecimal.
std::string sha256(std::string_view text);

}  // namespace callgate::text
