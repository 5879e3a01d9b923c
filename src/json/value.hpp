// The JSON document: an nlohmann value that keeps key order and the exact text of numbers.
//
// A plain 64-bit integer is held as one; any other number is held as its text, in nlohmann's binary
// slot. So read and build values through the functions here. None of them fails: asking a
// value for what it does not have gives an empty result, where nlohmann's own accessors would
// throw.
#pragma once

#include <concepts>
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

/// textOf(), isTrue(), integerOf() and items(), of a member.
std::string_view textAt(const Value& object, std::string_view key);
bool flagAt(const Value& object, std::string_view key);
std::optional<std::int64_t> integerAt(const Value& object, std::string_view key);
std::span<const Value> itemsAt(const Value& object, std::string_view key);

/// A number as it was written, or "".
std::string numberText(const Value& value);

Value string(std::string_view text);
Value integer(std::int64_t value);
Value boolean(bool value);

/// `text` must be a JSON number.
Value number(std::string_view text);

Value array();

/// One member for object(). Like a string_view, it only refers to what it was made from, so that a
/// list of them needs no destructors.
class Field {
 public:
  Field(std::string_view key, Value&& value);
  Field(std::string_view key, const Value& value);
  Field(std::string_view key, std::string_view text);
  Field(std::string_view key, const std::string& text);
  Field(std::string_view key, const char* text) : Field(key, std::string_view(text)) {}

  /// A boolean or an integer.
  template <std::integral Scalar>
  Field(std::string_view key, Scalar scalar)
      : Field(key, std::same_as<Scalar, bool> ? Kind::kBoolean : Kind::kNumber,
              static_cast<std::int64_t>(scalar)) {}

  void addTo(Value& object) const;

 private:
  Field(std::string_view key, Kind kind, std::int64_t scalar);

  std::string_view key_;
  /// The value to move or to copy. With neither, `kind_` says which of the last two members is set.
  Value* moved_ = nullptr;
  const Value* copied_ = nullptr;
  Kind kind_ = Kind::kString;
  std::string_view text_;
  std::int64_t scalar_ = 0;
};

/// `object({{"role", "tool"}, {"index", 1}})`. The keys must differ.
Value object(std::initializer_list<Field> fields = {});

/// Adds or replaces a member, and answers it. Anything but an object first becomes an empty one.
Value& set(Value& object, std::string_view key, Value&& value);
Value& set(Value& object, std::string_view key, const Value& value);
void setText(Value& object, std::string_view key, std::string_view text);

void erase(Value& object, std::string_view key);

/// Adds an item, and answers it. Anything but an array first becomes an empty one.
Value& push(Value& array, Value&& value);
Value& push(Value& array, const Value& value);
void pushText(Value& array, std::string_view text);

/// Text that is the same for two values exactly when JSON Schema calls them equal: 1.0 and 1,
/// or objects whose keys are in another order.
std::string canonical(const Value& value);

/// JSON Schema's equality.
bool equal(const Value& left, const Value& right);

/// The same, charged to `budget`. Answers false once that is exhausted.
bool equal(const Value& left, const Value& right, Budget& budget);

}  // namespace callgate::json
