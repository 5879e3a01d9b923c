#include "rules/value.hpp"

#include <algorithm>
#include <bit>
#include <memory>

#include "rules/program.hpp"

namespace callgate::rules {
namespace {

/// What is kept costs about a step a byte, so that the budget bounds memory as well as time.
constexpr std::size_t kItemCost = 64;
constexpr std::size_t kVisitCost = 4;
constexpr std::size_t kBytesComparedPerStep = 32;

/// Keys that were made to collide get no hash table.
constexpr std::size_t kMaxCollisions = 128;

/// The nanoseconds in the years 1 to 9999.
constexpr Fixed kEndOfTime{3'155'378'976, 11};

Number toNumber(Fixed number) {
  return Number(number.units).shifted(number.exponent);
}

bool fits(Type type, const Number& number, json::Budget& budget) {
  switch (type) {
    case Type::kNumber:
      return number.isInRange();
    case Type::kTimestamp:
      return !number.isNegative() && number.compare(toNumber(kEndOfTime), budget) < 0;
    default:
      return number.toInteger(budget).has_value();
  }
}

/// False only means that fits() must decide.
bool surelyFits(Type type, Fixed number) {
  if (type == Type::kNumber) {
    return true;
  }
  if (type != Type::kTimestamp) {
    return number.rescale(0);
  }
  Fixed end = kEndOfTime;
  return number.units >= 0 && number.alignWith(end) && number.units < end.units;
}

/// The slots of the hash table for a map, less one.
std::uint32_t slotMask(std::size_t keys) {
  return std::bit_ceil(static_cast<std::uint32_t>(4 * keys)) - 1;
}

/// FNV-1a.
std::uint32_t hashOf(std::string_view key) {
  std::uint32_t hash = 2'166'136'261;
  for (const char c : key) {
    hash = (hash ^ static_cast<unsigned char>(c)) * 16'777'619;
  }
  return hash ^ (hash >> 16U);
}

}  // namespace

Value::Value(Type type, Number number, Work& work) : type_(type) {
  if (!fits(type, number, work)) {
    *this = error("The result is out of range.");
  } else if (const std::optional<Fixed> small = number.toFixed()) {
    units_ = small->units;
    exponent_ = static_cast<std::int8_t>(small->exponent);
  } else {
    work.spend(kItemCost);
    flag_ = true;
    number_ = work.keep(std::move(number));
  }
}

Value::Value(Type type, Fixed number, Work& work)
    : type_(type), exponent_(static_cast<std::int8_t>(number.exponent)), units_(number.units) {
  if (!number.isInRange() || !surelyFits(type, number)) [[unlikely]] {
    *this = Value(type, toNumber(number), work);
  }
}

Value::Value(Failure failure, std::string_view reason) : Value(view(reason)) {
  type_ = Type::kError;
  exponent_ = static_cast<std::int8_t>(failure);
}

Value Value::absent() {
  return {Failure::kAbsent, "There is no such field or key, or it is null."};
}

Value Value::pending() {
  return {Failure::kPending, "It waits for a record."};
}

std::string_view Value::reason() const {
  if (!isError()) {
    return "";
  }
  return flag_ ? cause_->reason : std::string_view(text_, size_);
}

Value Value::causedBy(const Cause& cause) const {
  Value error = *this;
  error.flag_ = true;
  error.cause_ = &cause;
  return error;
}

Value Value::onDay(std::int64_t day) const {
  Value date = *this;
  if (type_ == Type::kTimestamp) {
    date.size_ = static_cast<std::uint32_t>(day);
  }
  return date;
}

Value Value::integer(std::int64_t number) {
  Value value(Type::kInteger, false);
  value.units_ = number;
  return value;
}

Value Value::string(std::string_view text, Work& work) {
  work.spend((4 * kVisitCost) + text.size());
  char* copy = work.allocate<char>(text.size() + 1);
  std::ranges::copy(text, copy);
  return view({copy, text.size()});
}

Number Value::number() const {
  return isFixed() ? toNumber(fixed()) : *number_;
}

std::optional<std::int64_t> Value::toInteger(json::Budget& budget) const {
  if (!isNumeric()) {
    return std::nullopt;
  }
  if (isFixed()) {
    if (Fixed whole = fixed(); whole.rescale(0)) {
      return whole.units;
    }
  }
  return number().toInteger(budget);
}

const Value* Value::find(const Value& key, json::Budget& budget) const {
  const bool isText = key.type_ == Type::kString;
  const std::size_t cost = 1 + (isText ? key.size_ / kBytesComparedPerStep : 0);
  const auto isAt = [&](std::size_t position) __attribute__((always_inline)) {
    const Value& other = items_[2 * position];
    return isText ? other.type_ == Type::kString && other.size_ == key.size_ &&
                        std::char_traits<char>::compare(other.text_, key.text_, key.size_) == 0
                  : equal(other, key, budget);
  };

  if (type_ != Type::kMap) {
    return nullptr;
  }
  if (!flag_) {
    for (std::size_t position = 0; position < size_ / 2 && budget.spend(cost); ++position) {
      if (isAt(position)) {
        return &content(position);
      }
    }
    return nullptr;
  }
  const std::string_view name = key.text();
  budget.spend(name.size());
  const auto* slots = reinterpret_cast<const std::uint32_t*>(items_ + size_);
  const std::uint32_t mask = slotMask(size());
  for (std::uint32_t at = hashOf(name); slots[at & mask] != 0 && budget.spend(cost); ++at) {
    if (isAt(slots[at & mask] - 1)) {
      return &content(slots[at & mask] - 1);
    }
  }
  return nullptr;
}

void Value::buildIndex(Work& work) {
  const std::uint32_t mask = slotMask(size());
  auto* indexed = work.allocate<Value>(size_ + ((mask + 1) * sizeof mask / sizeof(Value)));
  auto* slots = reinterpret_cast<std::uint32_t*>(std::copy_n(items_, size_, indexed));
  std::fill_n(slots, mask + 1, 0);
  for (std::uint32_t position = 0; position < size(); ++position) {
    std::uint32_t at = hashOf(item(position).text());
    for (std::size_t collisions = 0; slots[at & mask] != 0; ++at) {
      if (++collisions > kMaxCollisions) {
        return;
      }
    }
    slots[at & mask] = position + 1;
  }
  items_ = indexed;
  flag_ = true;
}

void Value::makeRoom(Work& work) {
  if (size_ == 0) {
    items_ = work.allocate<Value>(kLeastRoom);
  } else {
    auto* larger = work.allocate<Value>(std::size_t{2} * size_);
    std::copy_n(items_, size_, larger);
    items_ = larger;
  }
}

bool Value::append(Value item, Work& work) {
  if (!work.spend(size_ == 0 ? 2 * kItemCost : kItemCost) || item.depth_ >= json::kMaxRuleNesting) {
    item = error("A list or map is too large.");
  }
  if (item.isError()) {
    *this = item;
    return false;
  }
  depth_ = std::max(depth_, static_cast<std::uint8_t>(item.depth_ + 1));
  push(item, work);
  return true;
}

std::optional<int> compare(const Value& left, const Value& right, json::Budget& budget) {
  if (left.type() != right.type() && !(left.isNumeric() && right.isNumeric())) {
    return std::nullopt;
  }
  switch (left.type()) {
    case Type::kBoolean:
      return static_cast<int>(left.is(true)) - static_cast<int>(right.is(true));
    case Type::kString:
      // UTF-8 sorts as its code points do.
      budget.spend(std::min(left.text().size(), right.text().size()) / kBytesComparedPerStep);
      return left.text().compare(right.text());
    case Type::kInteger:
    case Type::kNumber:
    case Type::kTimestamp:
    case Type::kDuration:
      break;
    default:
      return std::nullopt;
  }
  if (left.isFixed() && right.isFixed()) {
    Fixed first = left.fixed();
    Fixed second = right.fixed();
    if (first.alignWith(second)) {
      return static_cast<int>(first.units > second.units) -
             static_cast<int>(first.units < second.units);
    }
  }
  budget.spend(kItemCost);
  return left.number().compare(right.number(), budget);
}

bool equal(const Value& left, const Value& right, json::Budget& budget) {
  if (!budget.spend(2 * kVisitCost)) {
    return false;
  }
  if (left.type() == Type::kString) {
    return right.type() == Type::kString &&
           budget.spend(left.text().size() / kBytesComparedPerStep) && left.text() == right.text();
  }
  if (!left.isCollection()) {
    return left.isNull() ? right.isNull() : compare(left, right, budget) == 0;
  }
  bool isEqual = left.type() == right.type() && left.size() == right.size();
  for (std::size_t position = 0; isEqual && position < left.size(); ++position) {
    if (left.type() == Type::kList) {
      isEqual = equal(left.item(position), right.item(position), budget);
    } else {
      const Value* other = right.find(left.item(position), budget);
      isEqual = other != nullptr && equal(left.content(position), *other, budget);
    }
  }
  return isEqual;
}

}  // namespace callgate::rules
