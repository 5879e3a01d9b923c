// Keeps `askVisitor` values from the model, and `personal` values from readers of the journal.
#pragma once

#include <string>
#include <string_view>

#include "manifest/manifest.hpp"

namespace callgate::privacy {

/// Hides the `askVisitor` values of `arguments` (JSON text) wherever `value` repeats them.
void conceal(const manifest::Tool& tool, std::string_view arguments, json::Value& value);

/// Answers `arguments` with what the `personal` pointers select hidden, and hides the same values
/// in the members of `related`. Text that is not a JSON object is hidden whole. A pointer under
/// "/result" selects in the "result" and "display" of `related` too. Email addresses and phone
/// numbers are hidden wherever they stand.
std::string mask(const json::Value& personal, std::string_view arguments, json::Value& related);

}  // namespace callgate::privacy
