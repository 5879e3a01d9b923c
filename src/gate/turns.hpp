// What keeps two writes from both passing on a record that only one may change. The core names the
// records that a write holds and the values of its `once` rules. A server stores those names, and
// makes writes that share one take turns. tests/core/gate/turns_test.cpp shows each kind of name.
#pragma once

#include <optional>
#include <string_view>

#include "json/value.hpp"
#include "rules/value.hpp"

namespace callgate::gate {

/// Adds to the object `holds`, as keys, each name of the record that `tool` gave for `arguments`.
/// Two look-ups are of one record if they share a name. `record` is null if there is none yet. It
/// may come wrapped, as `{"order": {...}}` or as a query's one row.
void nameRecord(json::Value& holds, std::string_view tool, const json::Value& arguments,
                const rules::Value& record, rules::Work& work);

/// Adds the ids of a list's items, since another tool may look one of them up by itself.
void nameItems(json::Value& holds, const rules::Value& result, rules::Work& work);

/// An object with the values of a `once` rule, each under its JSON text: the items of a list, or
/// else the one value. Numbers become text, so that 42 and "42" are one. It is nothing unless each
/// is text, a number, a time or a list of those, since anything else does not identify a thing.
std::optional<json::Value> onceValues(const rules::Value& given, rules::Work& work);

}  // namespace callgate::gate
