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
///
/// For what JSON cannot hold, such as a promise, a host writes a string of "\udead" and a reason.
/// It becomes a fault, for whichever expression reads it. js/core/data.ts writes those.
Value read(std::string_view text, Work& work);

/// What a map has under `key`, or null. For the core's own reading of data, so it costs no steps.
Value member(const Value& map, std::string_view key);

/// What `string(value)` gives. Only a boolean, number, string or time has a text.
std::optional<std::string> textOf(const Value& value, json::Budget& budget);

/// "2026-03-14", for a timestamp that isDate().
std::string dateText(const Value& date);

/// For a message: a scalar as JSON, shortened, or else what kind of value it is.
std::string quote(const Value& value);

/// A fault whose reason is put together from parts.
Value fault(std::initializer_list<std::string_view> reason, Work& work);

/// Whether it is text such as "12" or "-0.50", which is how databases and shops give numbers.
bool isDecimal(const Value& value);

/// The number that decimal text stands for. Any other value is given back.
Value asNumber(const Value& value, Work& work);

/// A time becomes its text, and so does a map's key. It means nothing once `budget` is exhausted.
json::Value toJson(const Value& value, json::Budget& budget);

/// The same as text, which `work` keeps.
std::string_view write(const Value& value, Work& work);

/// From text, or from a number of seconds since 1970.
Value toTimestamp(const Value& value, Work& work);

Value timestampAt(std::int64_t millisecondsSince1970, Work& work);

}  // namespace callgate::rules
