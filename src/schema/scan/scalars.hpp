// Whether one string, number, boolean or null meets a Plan. False, too, once the budget is out.
#pragma once

#include "schema/scan/plan.hpp"

namespace callgate::schema {

/// `text` is a string's unescaped content, or the JSON text of any other scalar.
bool meetsPlan(const Plan& plan, json::Kind kind, std::string_view text, json::Budget& budget);

}  // namespace callgate::schema
