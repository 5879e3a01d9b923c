// The one way in which a tool's schema says more than JSON Schema does: an object that lists its
// properties, and says nothing of others, does not pass others on.
#pragma once

#include "schema/judge/subject.hpp"

namespace callgate::schema {

/// See Schema::removeUndeclared. `value` is the top value of `evaluation`.
void removeUndeclared(const Graph& graph, json::Value& value, Evaluation& evaluation,
                      json::Problems& repairs, json::Problems& problems);

}  // namespace callgate::schema
