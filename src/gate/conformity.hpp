// Holds a record or a user to its schema, on which the checker of expressions relied.
#pragma once

#include <string_view>

#include "rules/value.hpp"
#include "schema/schema.hpp"

namespace callgate::gate {

/// `value`, or a fault that says where it breaks `schema`. Real records get three allowances: a
/// field that the schema does not list, null in an optional field, and decimal text for a number,
/// which is changed to that number in place. `tool` gave the record, or is empty for the user.
rules::Value conform(rules::Value value, const schema::Schema& schema, std::string_view tool,
                     rules::Work& work);

}  // namespace callgate::gate
