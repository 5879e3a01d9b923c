// What an expression gives. As in CEL, an error is a value, which `&&`, `||`, `all` and `exists`
// can overrule. Values never change, and they refer to the inputs rather than copy them.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "json/value.hpp"
#include "rules/number.hpp"

namespace callgate::rules {

enum class Type : std::uint8_t {
  kError,
  kNull,
  kBoolean,
  /// CEL's int: it has 64 bits, and dividing two of them drops the remainder.
  kInteger,
  /// Any other number, which includes every number that comes from JSON.
  kNumber,
  kString,
  kList,
  kMap,
  /// Nanoseconds since the year 1 began.
  kTimestamp,
  /// Nanoseconds.
  kDuration,
};

class Value {
 public:
  /// Null.
  Value();
  /// An error if `number` is outside the range of `type`.
  Value(Type type, Number number, json::Budget& budget);
  /// `source` must outlive the value.
  Value(const json::Value& source, json::Budget& budget);

  Value(const Value&);
  Value(Value&&) noexcept;
  Value& operator=(Value&&) noexcept;
  ~Value();

  /// `reason` must be a literal.
  static Value error(const char* reason);
  static Value wrongType();
  static Value boolean(bool truth);
  static Value integer(std::int64_t number);
  static Value string(std::string text, json::Budget& budget);

  /// An empty list or map, to be filled by append() before it is copied.
  static Value collection(Type type);

  Type type() const { return type_; }
  bool isError() const { return type_ == Type::kError; }
  bool isNumeric() const { return type_ == Type::kInteger || type_ == Type::kNumber; }
  bool is(bool truth) const { return type_ == Type::kBoolean && truth_ == truth; }

  /// For a number, a timestamp or a duration only.
  const Number& number() const { return *number_; }
  /// A string's content, or an error's reason.
  std::string_view text() const { return text_; }
  /// Nothing unless it is a whole number that fits.
  std::optional<std::int64_t> toInteger(json::Budget& budget) const;

  /// A string that shares this one's memory. `part` must lie within text().
  Value slice(std::string_view part) const;

  /// The items of a list, or the keys of a map.
  std::size_t size() const;
  Value item(std::size_t position, json::Budget& budget) const;

  /// What a map has under `key`, or an error.
  Value find(const Value& key, json::Budget& budget) const;

  /// Adds an item to a list, or a key and then its value to a map. If that is an error or cannot be
  /// afforded, the collection becomes an error and the answer is false.
  bool append(Value item, json::Budget& budget);

 private:
  struct Storage;

  Type type_ = Type::kNull;
  bool truth_ = false;
  /// Lists and maps that the rule built within one another.
  std::uint16_t depth_ = 0;
  std::optional<Number> number_;
  std::string_view text_;
  const json::Value* source_ = nullptr;
  std::shared_ptr<Storage> storage_;
};

/// Negative, zero or positive, or nothing if the two have no order.
std::optional<int> compare(const Value& left, const Value& right, json::Budget& budget);

/// Values of different types are unequal. All numbers are of one type for this.
bool equal(const Value& left, const Value& right, json::Budget& budget);

}  // namespace callgate::rules
