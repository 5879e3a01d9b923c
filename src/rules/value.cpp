#include "rules/value.hpp"

namespace callgate::rules {
namespace {

/// What is kept costs about a step a byte, so that the budget bounds memory as well as time.
constexpr std::size_t kItemCost = 64;
constexpr std::size_t kVisitCost = 4;
constexpr std::size_t kBytesComparedPerStep = 32;

/// The nanoseconds in the years 1 to 9999.
constexpr std::string_view kEndOfTime = "315537897600e9";

bool fits(Type type, const Number& number, json::Budget& budget) {
  switch (type) {
    case Type::kNumber:
      return number.isInRange();
    case Type::kTimestamp:
      return !number.isNegative() && number.compare(Number(json::Decimal(kEndOfTime)), budget) < 0;
    default:
      return number.toInteger(budget).has_value();
  }
}

}  // namespace

struct Value::Storage {
  std::string text;
  /// In a map, each key is followed by its value.
  std::vector<Value> items;
};

Value::Value() = default;
Value::Value(const Value&) = default;
Value::Value(Value&&) noexcept = default;
Value& Value::operator=(Value&&) noexcept = default;
Value::~Value() = default;

Value::Value(Type type, Number number, json::Budget& budget)
    : type_(type), number_(std::move(number)) {
  if (!fits(type, *number_, budget)) {
    *this = error("The result is out of range.");
  }
}

Value::Value(const json::Value& source, json::Budget& budget)
    : truth_(json::isTrue(source)), text_(json::textOf(source)), source_(&source) {
  static constexpr Type kTypes[] = {Type::kNull,   Type::kBoolean, Type::kNumber,
                                    Type::kString, Type::kList,    Type::kMap};
  type_ = kTypes[static_cast<std::size_t>(json::kindOf(source))];
  if (type_ == Type::kNumber) {
    const std::string written = json::numberText(source);
    budget.spend((2 * kVisitCost) + written.size());
    *this = Value(Type::kNumber, Number(json::Decimal(written)), budget);
  }
}

Value Value::error(const char* reason) {
  Value value;
  value.type_ = Type::kError;
  value.text_ = reason;
  return value;
}

Value Value::wrongType() {
  return error("An operator or function was given a value of the wrong type.");
}

Value Value::boolean(bool truth) {
  Value value;
  value.type_ = Type::kBoolean;
  value.truth_ = truth;
  return value;
}

Value Value::integer(std::int64_t number) {
  Value value;
  value.type_ = Type::kInteger;
  value.number_.emplace(number);
  return value;
}

Value Value::string(std::string text, json::Budget& budget) {
  budget.spend((4 * kVisitCost) + text.size());
  Value value = collection(Type::kString);
  value.storage_->text = std::move(text);
  value.text_ = value.storage_->text;
  return value;
}

Value Value::collection(Type type) {
  Value value;
  value.type_ = type;
  value.storage_ = std::make_shared<Storage>();
  return value;
}

std::optional<std::int64_t> Value::toInteger(json::Budget& budget) const {
  return isNumeric() ? number_->toInteger(budget) : std::nullopt;
}

Value Value::slice(std::string_view part) const {
  Value value;
  value.type_ = Type::kString;
  value.text_ = part;
  value.storage_ = storage_;
  return value;
}

std::size_t Value::size() const {
  return source_ != nullptr ? source_->size()
                            : storage_->items.size() / (type_ == Type::kMap ? 2 : 1);
}

Value Value::item(std::size_t position, json::Budget& budget) const {
  budget.spend(kVisitCost);
  if (source_ == nullptr) {
    return storage_->items[position * (type_ == Type::kMap ? 2 : 1)];
  }
  return type_ == Type::kMap ? slice(json::members(*source_)[position].first)
                             : Value(json::items(*source_)[position], budget);
}

Value Value::find(const Value& key, json::Budget& budget) const {
  if (source_ == nullptr) {
    const std::vector<Value>& items = storage_->items;
    for (std::size_t at = 0; at + 1 < items.size(); at += 2) {
      if (equal(items[at], key, budget)) {
        return items[at + 1];
      }
    }
  } else if (key.type_ == Type::kString && budget.spend(kVisitCost + (key.text_.size() / 4))) {
    if (const json::Value* found = json::find(*source_, key.text_)) {
      return {*found, budget};
    }
  }
  return error("There is no such field or key.");
}

bool Value::append(Value item, json::Budget& budget) {
  if (!budget.spend(kItemCost + (item.number_ ? item.number_->digits() : 0)) ||
      item.depth_ >= json::kMaxRuleNesting) {
    item = error("A list or map is too large.");
  }
  if (item.isError()) {
    *this = std::move(item);
    return false;
  }
  depth_ = std::max(depth_, static_cast<std::uint16_t>(item.depth_ + 1));
  storage_->items.push_back(std::move(item));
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
      return left.number().compare(right.number(), budget);
    default:
      return std::nullopt;
  }
}

bool equal(const Value& left, const Value& right, json::Budget& budget) {
  if (!budget.spend(kVisitCost)) {
    return false;
  }
  if (left.type() != Type::kList && left.type() != Type::kMap) {
    return left.type() == Type::kNull ? right.type() == Type::kNull
                                      : compare(left, right, budget) == 0;
  }
  bool isEqual = left.type() == right.type() && left.size() == right.size();
  for (std::size_t position = 0; isEqual && position < left.size(); ++position) {
    const Value item = left.item(position, budget);
    isEqual = left.type() == Type::kList
                  ? equal(item, right.item(position, budget), budget)
                  : equal(left.find(item, budget), right.find(item, budget), budget);
  }
  return isEqual;
}

}  // namespace callgate::rules
