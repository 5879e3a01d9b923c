// What a JSON Schema tells the checker of expressions.
#pragma once

#include "rules/shape.hpp"
#include "schema/schema.hpp"

namespace callgate::manifest {

/// The shape of a value that fits `schema`, which must outlive it. Without one, nothing is known.
const rules::Shape& shapeOf(const schema::Schema* schema, rules::Origin origin,
                            rules::Work& memory);

}  // namespace callgate::manifest
