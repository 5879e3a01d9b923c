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

struct Cause;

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

  /// A fault: an error that the manifest's owner must hear of. `reason` must outlive the value.
  static Value error(std::string_view reason) { return {Failure::kFault, reason}; }
  /// The fault of an operand that is of the wrong kind.
  static Value mismatch(std::string_view reason = "A value is of the wrong kind for this.") {
    return {Failure::kMismatch, reason};
  }
  /// The error of reading what may rightly be missing. It makes a rule false, and is no fault.
  static Value absent();
  /// The error of what waits for an answer from the host. Evaluation goes on past it where it can,
  /// to find what else must be asked.
  static Value pending();

  static Value boolean(bool truth) { return {Type::kBoolean, truth}; }
  /// `number` must be within Fixed::kMaxUnits.
  static Value integer(std::int64_t number);
  /// A number of the type that data has. It must be in range.
  static Value data(Fixed number) {
    Value value(Type::kNumber, false);
    value.exponent_ = static_cast<std::int8_t>(number.exponent);
    value.units_ = number.units;
    return value;
  }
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
  bool isPending() const { return isError() && failure() == Failure::kPending; }
  bool isAbsent() const { return isError() && failure() == Failure::kAbsent; }
  bool isMismatch() const { return isError() && failure() == Failure::kMismatch; }
  bool isFault() const { return isError() && !isPending() && !isAbsent(); }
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
    return type_ == Type::kString ? std::string_view(text_, size_) : reason();
  }

  /// Where an error arose, once the evaluator has said; or nullptr.
  const Cause* cause() const { return isError() && flag_ ? cause_ : nullptr; }
  /// The same error. `cause` must outlive it.
  Value causedBy(const Cause& cause) const;

  /// Whether it is a timestamp that was read from a date alone, and so is shown as one.
  bool isDate() const { return type_ == Type::kTimestamp && size_ > 0; }
  /// That date, in days from 1 for 0001-01-01; and this timestamp as one.
  std::uint32_t day() const { return size_; }
  Value onDay(std::int64_t day) const;

  /// The number of a list's items or a map's keys. Anything else has none.
  std::size_t size() const { return isCollection() ? size_ >> isMap() : 0; }
  const Value& item(std::size_t position) const { return items_[position << isMap()]; }
  /// What a map has under the key at `position`.
  const Value& content(std::size_t position) const { return items_[(2 * position) + 1]; }

  /// An item of a list, or a value of a map, for mending data before any expression reads it.
  Value& edit(std::size_t position) { return items_[(position << isMap()) + isMap()]; }

  /// What a map has under `key`, or nullptr.
  const Value* find(const Value& key, json::Budget& budget) const;

  /// Adds an item to a list, or a key and then its value to a map. If that is an error or cannot be
  /// afforded, the collection becomes an error and the answer is false.
  bool append(Value item, Work& work);

  /// The same for data that is already bounded, at no cost and without looking at it.
  void push(const Value& item, Work& work) { *extend(work) = item; }

  /// The place of one more item, key or value, which must be filled before anything else is added.
  Value* extend(Work& work) {
    if ((size_ & (size_ - 1)) == 0 && (size_ == 0 || size_ >= kLeastRoom)) {
      makeRoom(work);
    }
    return items_ + size_++;
  }

  /// Spares find() a search through a large map. Its keys must be strings, and all be there.
  void indexKeys(Work& work) {
    if (size() > kSearchedKeys) {
      buildIndex(work);
    }
  }

 private:
  /// A collection has room for this many values, or else for the next power of two.
  static constexpr std::uint32_t kLeastRoom = 8;
  /// A map with more keys gets a hash table.
  static constexpr std::size_t kSearchedKeys = 16;

  enum class Failure : std::uint8_t { kFault, kMismatch, kAbsent, kPending };

  Value(Type type, bool flag) : type_(type), flag_(flag) {}
  Value(Failure failure, std::string_view reason);

  Failure failure() const { return static_cast<Failure>(exponent_); }
  std::string_view reason() const;

  void makeRoom(Work& work);
  void buildIndex(Work& work);

  unsigned isMap() const { return type_ == Type::kMap ? 1 : 0; }

  Type type_ = Type::kNull;
  /// That a boolean is true, an error has its cause, a number not Fixed, or a map indexed.
  bool flag_ = false;
  /// Of a number. For an error, its Failure.
  std::int8_t exponent_ = 0;
  /// Lists and maps that the rule built within one another.
  std::uint8_t depth_ = 0;
  std::uint32_t size_ = 0;
  union {
    std::int64_t units_ = 0;
    const Number* number_;
    const char* text_;
    const Cause* cause_;
    /// In a map, each key is followed by its value, and the last value by any index.
    Value* items_;
  };
};

/// Negative, zero or positive, or nothing if the two have no order.
std::optional<int> compare(const Value& left, const Value& right, json::Budget& budget);

/// Values of different types are unequal, so 7 is not "7". All numbers are of one type for this.
bool equal(const Value& left, const Value& right, json::Budget& budget);

}  // namespace callgate::rules
