// What a card is built from: the choices that it offers, the preview that it leads with, and the
// values that it may not change. Apart from messages, only these can show anything of a record.
#pragma once

#include "gate/scope.hpp"

namespace callgate::gate {

/// Whether it is a scalar, or text by language. Anything larger could be a whole record.
bool isLabel(const rules::Value& label);

/// The list of `{value, label?}`. Adds a problem if it cannot be had, or if an argument is not in
/// it.
json::Value offerChoices(Scope& scope, const manifest::Clause& choices, json::Problems& problems);

/// Adds the line to `lines`, unless its value is null or an empty list; or else a problem.
void addLine(Scope& scope, const manifest::Clause& line, json::Value& lines,
             json::Problems& problems);

/// `{id, lines}`. The id is the same exactly when the lines are.
json::Value previewOf(json::Value lines);

/// Adds a problem for each `readOnly` value that differs from the context's proposed arguments.
void checkReadOnly(const Check& check, json::Problems& problems);

}  // namespace callgate::gate
