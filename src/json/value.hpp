// The JSON document: an nlohmann value that keeps key order and the exact text of numbers.
//
// A plain 64-bit integer is held as one; any other number is held as its text, in nlohmann's binary
// slot. So read and build values through the functions here. They are total: asking a value for
// what it does not have gives an empty answer, where nlohmann's own accessors would throw.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <nlohmann/json.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "json/limits.hpp"
#include "json/members.hpp"

namespace callgate::json {

using Value = nlohmann::basic_json<Members>;
using Member = std::pair<std::string, Value>;

enum class Kind : std::uint8_t { kNull, kBoolean, kNumber, kString, kArray, kObject };

Kind kindOf(const Value& value);

/// "null", "boolean", "number", "string", "array" or "object".
std::string_view nameOf(Kind kind);

/// A member of an object, or nullptr.
const Value* find(const Value& object, std::string_view key);
Value* find(Value& object, std::string_view key);

/// A member of an object, or null.
const Value& member(const Value& object, std::string_view key);

std::span<const Member> members(const Value& object);
std::span<const Value> items(const Value& array);

/// For changing values in place. Keys must stay as they are.
std::span<Member> editMembers(Value& object);
std::span<Value> editItems(Value& array);

/// A string's content, or "".
std::string_view textOf(const Value& value);

bool isTrue(const Value& value);

/// A number that is whole and fits, however it was written.
std::optional<std::int64_t> integerOf(const Value& value);

/// A number as it was written, or "".
std::string numberText(const Value& value);

Value string(std::string_view text);
Value integer(std::int64_t value);
Value boolean(bool value);

/// `text` must be a JSON number.
Value number(std::string_view text);

Value array();

/// One member for object(): a value or text under a key.
struct Field {
  Field(std::string_view name, Value content);
  Field(std::string_view name, std::string_view text);
  Field(std::string_view name, const std::string& text);
  Field(std::string_view name, const char* text);

  std::string_view key;
  mutable Value value;
};

/// `object({{"role", "tool"}, {"index", integer(1)}})`. The keys must differ.
Value object(std::initializer_list<Field> fields = {});

/// Adds or replaces a member, and answers it. Anything but an object first becomes an empty one.
Value& set(Value& object, std::string_view key, Value value);

void erase(Value& object, std::string_view key);

/// Adds an item, and answers it. Anything but an array first becomes an empty one.
Value& push(Value& array, Value value);

/// Text that is the same for two values exactly when JSON Schema calls them equal: numbers by
/// their worth, objects whatever their order.
std::string canonical(const Value& value);

/// JSON Schema's equality.
bool equal(const Value& left, const Value& right);

/// The same, charged to `budget`. Answers false once that is exhausted.
bool equal(const Value& left, const Value& right, Budget& budget);

}  // namespace callgate::json
