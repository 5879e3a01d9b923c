// Reading what a caller of the interface sends, and writing what it gets back.
#pragma once

#include <string>
#include <string_view>

#include "json/problem.hpp"
#include "json/value.hpp"

namespace callgate::api {

/// JSON that the caller wrote itself, and so has no limit of size; null if it cannot be read.
json::Value valueOf(std::string_view text);

std::string textOf(const json::Problems& problems);

}  // namespace callgate::api
