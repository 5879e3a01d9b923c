// Fills an `http` tool's template. Whatever a value holds, it stays one value in its own place.
#pragma once

#include <span>
#include <string>

#include "gate/verdict.hpp"

namespace callgate::gate {

/// `{method, url, headers, body?}`, with secrets still by name. It is usable only if no problem was
/// added. A placeholder for one of the `deferred` properties is taken to be fine.
json::Value fillRequest(const Tool& tool, const json::Value& arguments, const json::Value& user,
                        json::Problems& problems, std::span<const std::string> deferred = {});

}  // namespace callgate::gate
