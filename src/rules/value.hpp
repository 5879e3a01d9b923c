// What an expression gives. As in CEL, an error is a value, which `&&`, `||`, `all` and `exists`
// can overrule. A value owns nothing: it refers to the Work that made it, or to the text it was
// read from.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "rules/fixed.hpp"
#include "rules/number.hpp"
#include "rules/work.hpp"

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
  Value() = default;
  /// Each is an error if the number is outside the range of `type`.
  Value(Type type, Number number, Work& work);
  Value(Type type, Fixed number, Work& work);

  /// `reason` must be a literal.
  static Value error(const char* reason);
  static Value wrongType();
  /// The error of what waits for an answer from the host. Evaluation goes on past it where it can,
  /// to find what else must be asked.
  static Value pending();

  static Value boolean(bool truth) { return {Type::kBoolean, truth}; }
  /// `number` must be within Fixed::kMaxUnits.
  static Value integer(std::int64_t number);
  /// A copy of `text`.
  static Value string(std::string_view text, Work& work);
  /// `text` itself, which must outlive the value.
  static Value view(std::string_view text) {
    Value value(Type::kString, false);
    value.text_ = std::to_address(text.begin());
    value.size_ = static_cast<std::uint32_t>(text.size());
    return value;
  }
  /// An empty list or map, to be filled before it is copied.
  static Value collection(Type type) { return {type, false}; }

  Type type() const { return type_; }
  bool isError() const { return type_ == Type::kError; }
  bool isPending() const { return isError() && flag_; }
  bool isNull() const { return type_ == Type::kNull; }
  bool isNumeric() const { return type_ == Type::kInteger || type_ == Type::kNumber; }
  bool isCollection() const { return type_ == Type::kList || type_ == Type::kMap; }
  bool is(bool truth) const { return type_ == Type::kBoolean && flag_ == truth; }

  /// These three are for a number, a timestamp or a duration only, and fixed() if isFixed().
  bool isFixed() const { return !flag_; }
  Fixed fixed() const { return {units_, exponent_}; }
  Number number() const;

  /// Nothing unless it is a whole number that fits.
  std::optional<std::int64_t> toInteger(json::Budget& budget) const;

  /// A string's content, an error's reason, or "".
  std::string_view text() const {
    return type_ == Type::kString || isError() ? std::string_view(text_, size_) : "";
  }

  /// The number of a list's items or a map's keys. Anything else has none.
  std::size_t size() const { return isCollection() ? size_ >> isMap() : 0; }
  const Value& item(std::size_t position) const { return items_[position << isMap()]; }
  /// What a map has under the key at `position`.
  const Value& content(std::size_t position) const { return items_[(2 * position) + 1]; }

  /// What a map has under `key`, or nullptr.
  const Value* find(const Value& key, json::Budget& budget) const;

  /// Adds an item to a list, or a key and then its value to a map. If that is an error or cannot be
  /// afforded, the collection becomes an error and the answer is false.
  bool append(Value item, Work& work);

  /// The same for data that is already bounded, at no cost and without looking at it.
  void push(const Value& item, Work& work) {
    if (size_ == 0 || size_ >= kLeastRoom) {
      makeRoom(work);
    }
    items_[size_++] = item;
  }

  /// Spares find() a search through a large map. Its keys must be strings, and all be there.
  void indexKeys(Work& work);

 private:
  /// A collection has room for this many values, or else for the next power of two.
  static constexpr std::uint32_t kLeastRoom = 8;

  Value(Type type, bool flag) : type_(type), flag_(flag) {}

  void makeRoom(Work& work);

  unsigned isMap() const { return type_ == Type::kMap ? 1 : 0; }

  Type type_ = Type::kNull;
  /// That a boolean is true, an error pending, a number not Fixed, or a map indexed.
  bool flag_ = false;
  std::int8_t exponent_ = 0;
  /// Lists and maps that the rule built within one another.
  std::uint8_t depth_ = 0;
  std::uint32_t size_ = 0;
  union {
    std::int64_t units_ = 0;
    const Number* number_;
    const char* text_;
    /// In a map, each key is followed by its value, and the last value by any index.
    Value* items_;
  };
};

/// Negative, zero or positive, or nothing if the two have no order.
std::optional<int> compare(const Value& left, const Value& right, json::Budget& budget);

/// Values of different types are unequal. All numbers are of one type for this.
bool equal(const Value& left, const Value& right, json::Budget& budget);

}  // namespace callgate::rules
