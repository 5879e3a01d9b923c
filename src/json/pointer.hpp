// JSON Pointers (RFC 6901).
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "json/value.hpp"

namespace callgate::json {

/// The pointer to a member or an item of the value at `parent`.
std::string childPointer(std::string_view parent, std::string_view key);
std::string childPointer(std::string_view parent, std::size_t index);

/// Appends a slash and `key`, escaped.
void appendToken(std::string& pointer, std::string_view key);

/// A pointer's unescaped tokens, or nothing if it is malformed.
std::optional<std::vector<std::string>> splitPointer(std::string_view pointer);

/// Whether a token is an index, or the `*` that stands for every item in a manifest's pointers.
bool canNameItem(std::string_view token);

/// The member or item that one token names, or nullptr.
const Value* step(const Value& parent, std::string_view token);

}  // namespace callgate::json
