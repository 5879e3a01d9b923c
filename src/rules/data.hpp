// Between JSON and the values of rules.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "json/value.hpp"
#include "rules/value.hpp"

namespace callgate::rules {

/// Reads JSON that was already checked, or that the host wrote, straight into values: building a
/// document first would cost more than the rest of a check. The value refers to `text`. It is an
/// error if the text is malformed or nested past kMaxDataDepth.
Value read(std::string_view text, Work& work);

/// What a map has under `key`, or null. For the core's own reading of data, so it costs no steps.
Value member(const Value& map, std::string_view key);

/// What `string(value)` gives. Only a boolean, number, string or time has a text.
std::optional<std::string> textOf(const Value& value, json::Budget& budget);

/// A time becomes its text, and so does a map's key. It means nothing once `budget` is exhausted.
json::Value toJson(const Value& value, json::Budget& budget);

/// From text, or from a number of seconds since 1970.
Value toTimestamp(const Value& value, Work& work);

Value timestampAt(std::int64_t millisecondsSince1970, Work& work);

}  // namespace callgate::rules
