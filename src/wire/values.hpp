// Short ways to read and change a provider's JSON. As in json/value.hpp, none fails on a value of
// the wrong type.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "json/value.hpp"

namespace callgate::wire {

using json::setText;
using json::textAt;
using json::Value;

/// Whether `word` is one of `words`, which are separated by spaces.
bool listed(std::string_view words, std::string_view word);

/// Whether a member is there and is not null.
bool has(const Value& object, std::string_view key);

/// A member, which is added as null if it is absent.
Value& slotAt(Value& object, std::string_view key);

/// Removes a member and answers it, or null.
Value take(Value& object, std::string_view key);

/// Adds a streamed fragment to a string. Anything else first becomes an empty one.
void appendText(Value& string, std::string_view fragment);

Value arrayOf(Value&& item);

/// The last item of an array, or nullptr.
Value* lastOf(Value& array);

/// The first key of `object` that is not among `keys`, if there is one.
std::optional<std::string_view> otherKey(const Value& object, std::string_view keys);

}  // namespace callgate::wire
