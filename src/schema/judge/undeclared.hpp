// Removes undeclared properties from a tool's arguments, where an object lists its `properties` and
// says nothing of others. JSON Schema alone would allow them.
#pragma once

#include "schema/judge/subject.hpp"

namespace callgate::schema {

/// See Schema::removeUndeclared. `value` is the top value of `evaluation`.
void removeUndeclared(const Graph& graph, json::Value& value, Evaluation& evaluation,
                      json::Problems& repairs, json::Problems& problems);

}  // namespace callgate::schema
