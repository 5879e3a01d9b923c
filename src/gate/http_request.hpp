// Fills an `http` tool's template. Whatever a value holds, it stays one value in its own place.
#pragma once

#include <span>
#include <string>

#include "gate/verdict.hpp"

namespace callgate::gate {

/// `{method, url, headers, body?}`, with secrets still by name. It is usable only if no problem was
/// added. `values` has the tool's `let` values. A placeholder for a `deferred` name is taken to be
/// fine.
json::Value fillRequest(const Tool& tool, const json::Value& arguments, const json::Value& user,
                        const json::Value& values, json::Problems& problems,
                        std::span<const std::string> deferred = {});

}  // namespace callgate::gate
