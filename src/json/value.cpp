#include "json/value.hpp"

#include <algorithm>

#include "json/decimal.hpp"
#include "json/strings.hpp"
#include "json/writer.hpp"

namespace callgate::json {
namespace {

const Value::object_t* objectOf(const Value& value) {
  return value.get_ptr<const Value::object_t*>();
}

void appendCanonical(std::string& out, const Value& value) {
  switch (kindOf(value)) {
    case Kind::kNumber:
      out += Decimal(numberText(value)).scientific();
      break;
    case Kind::kArray:
      out += '[';
      for (const Value& item : items(value)) {
        appendCanonical(out, item);
        out += ',';
      }
      out += ']';
      break;
    case Kind::kObject: {
      std::map<std::string_view, const Value*> sorted;
      for (const auto& [key, content] : members(value)) {
        sorted.emplace(key, &content);
      }
      out += '{';
      for (const auto& [key, content] : sorted) {
        appendString(out, key);
        appendCanonical(out, *content);
      }
      out += '}';
      break;
    }
    default:
      append(out, value);
  }
}

}  // namespace

Kind kindOf(const Value& value) {
  switch (value.type()) {
    case Value::value_t::null:
      return Kind::kNull;
    case Value::value_t::boolean:
      return Kind::kBoolean;
    case Value::value_t::string:
      return Kind::kString;
    case Value::value_t::array:
      return Kind::kArray;
    case Value::value_t::object:
      return Kind::kObject;
    default:
      return Kind::kNumber;
  }
}

std::string_view nameOf(Kind kind) {
  static constexpr const char* kNames[] = {"null",   "boolean", "number",
                                           "string", "array",   "object"};
  return kNames[static_cast<std::size_t>(kind)];
}

const Value* find(const Value& object, std::string_view key) {
  const auto* entries = objectOf(object);
  if (entries == nullptr) {
    return nullptr;
  }
  const std::size_t position = entries->position(key);
  return position == entries->size() ? nullptr : &entries->entry(position).second;
}

Value* find(Value& object, std::string_view key) {
  return const_cast<Value*>(find(std::as_const(object), key));
}

const Value& member(const Value& object, std::string_view key) {
  static const Value kNull;
  const Value* found = find(object, key);
  return found == nullptr ? kNull : *found;
}

std::span<const Member> members(const Value& object) {
  const auto* entries = objectOf(object);
  return entries == nullptr ? std::span<const Member>() : std::span(*entries);
}

std::span<const Value> items(const Value& array) {
  const auto* elements = array.get_ptr<const Value::array_t*>();
  return elements == nullptr ? std::span<const Value>() : std::span(*elements);
}

std::span<Member> editMembers(Value& object) {
  auto* entries = object.get_ptr<Value::object_t*>();
  return entries == nullptr ? std::span<Member>() : std::span(*entries);
}

std::span<Value> editItems(Value& array) {
  auto* elements = array.get_ptr<Value::array_t*>();
  return elements == nullptr ? std::span<Value>() : std::span(*elements);
}

std::string_view textOf(const Value& value) {
  const auto* text = value.get_ptr<const std::string*>();
  return text == nullptr ? std::string_view() : *text;
}

bool isTrue(const Value& value) {
  const auto* truth = value.get_ptr<const bool*>();
  return truth != nullptr && *truth;
}

std::optional<std::int64_t> integerOf(const Value& value) {
  if (value.type() == Value::value_t::number_integer) {
    return *value.get_ptr<const std::int64_t*>();
  }
  return kindOf(value) == Kind::kNumber ? Decimal(numberText(value)).toInteger() : std::nullopt;
}

std::string_view textAt(const Value& object, std::string_view key) {
  return textOf(member(object, key));
}

bool flagAt(const Value& object, std::string_view key) {
  return isTrue(member(object, key));
}

std::optional<std::int64_t> integerAt(const Value& object, std::string_view key) {
  return integerOf(member(object, key));
}

std::span<const Value> itemsAt(const Value& object, std::string_view key) {
  return items(member(object, key));
}

std::string numberText(const Value& value) {
  switch (value.type()) {
    case Value::value_t::number_integer:
      return digits(*value.get_ptr<const std::int64_t*>());
    case Value::value_t::binary: {
      const auto& bytes = *value.get_ptr<const Value::binary_t*>();
      return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
    }
    default:
      return {};
  }
}

Value string(std::string_view text) {
  return std::string(text);
}

Value integer(std::int64_t value) {
  return value;
}

Value boolean(bool value) {
  return value;
}

Value number(std::string_view text) {
  if (const auto whole = readInteger(text); whole && text != "-0") {
    return *whole;
  }
  return Value::binary(std::vector<std::uint8_t>(text.begin(), text.end()));
}

Value array() {
  return Value::value_t::array;
}

Field::Field(std::string_view key, Value&& value) : key_(key), moved_(&value) {}
Field::Field(std::string_view key, const Value& value) : key_(key), copied_(&value) {}
Field::Field(std::string_view key, std::string_view text) : key_(key), text_(text) {}
Field::Field(std::string_view key, const std::string& text) : key_(key), text_(text) {}
Field::Field(std::string_view key, Kind kind, std::int64_t scalar)
    : key_(key), kind_(kind), scalar_(scalar) {}

void Field::addTo(Value& object) const {
  Value& value = object.get_ptr<Value::object_t*>()->append(std::string(key_), Value());
  if (moved_ != nullptr) {
    value = std::move(*moved_);
  } else if (copied_ != nullptr) {
    value = *copied_;
  } else if (kind_ == Kind::kString) {
    value = string(text_);
  } else {
    value = kind_ == Kind::kBoolean ? boolean(scalar_ != 0) : integer(scalar_);
  }
}

Value object(std::initializer_list<Field> fields) {
  Value built(Value::value_t::object);
  for (const Field& field : fields) {
    field.addTo(built);
  }
  return built;
}

Value& set(Value& object, std::string_view key, Value&& value) {
  // Taken first, since it may be a part of `object`.
  Value taken = std::move(value);
  if (Value* existing = find(object, key)) {
    return *existing = std::move(taken);
  }
  if (!object.is_object()) {
    object = json::object();
  }
  return object.get_ptr<Value::object_t*>()->append(std::string(key), std::move(taken));
}

Value& set(Value& object, std::string_view key, const Value& value) {
  return set(object, key, Value(value));
}

void setText(Value& object, std::string_view key, std::string_view text) {
  set(object, key, string(text));
}

void erase(Value& object, std::string_view key) {
  if (find(object, key) != nullptr) {
    auto* entries = object.get_ptr<Value::object_t*>();
    entries->remove(entries->position(key));
  }
}

Value& push(Value& array, Value&& value) {
  // Taken first, since it may be `array` or a part of it.
  Value taken = std::move(value);
  if (!array.is_array()) {
    array = json::array();
  }
  return array.get_ptr<Value::array_t*>()->emplace_back(std::move(taken));
}

Value& push(Value& array, const Value& value) {
  return push(array, Value(value));
}

void pushText(Value& array, std::string_view text) {
  push(array, string(text));
}

std::string canonical(const Value& value) {
  std::string out;
  appendCanonical(out, value);
  return out;
}

bool equal(const Value& left, const Value& right) {
  Budget ample(std::numeric_limits<std::int32_t>::max());
  return equal(left, right, ample);
}

bool equal(const Value& left, const Value& right, Budget& budget) {
  if (!budget.spend(1) || kindOf(left) != kindOf(right) || left.size() != right.size()) {
    return false;
  }
  switch (kindOf(left)) {
    case Kind::kNumber: {
      if (left.type() == Value::value_t::number_integer && left.type() == right.type()) {
        return integerOf(left) == integerOf(right);
      }
      const std::string first = numberText(left);
      const std::string second = numberText(right);
      return budget.spend(8 + first.size() + second.size()) &&
             Decimal(first).compare(Decimal(second)) == 0;
    }
    case Kind::kString:
      return budget.spend(textOf(left).size() / 32) && textOf(left) == textOf(right);
    case Kind::kArray:
      return std::ranges::equal(
          items(left), items(right),
          [&](const Value& one, const Value& other) { return equal(one, other, budget); });
    case Kind::kObject:
      return std::ranges::all_of(members(left), [&](const Member& entry) {
        const Value* other = find(right, entry.first);
        return other != nullptr && equal(entry.second, *other, budget);
      });
    default:
      return isTrue(left) == isTrue(right);
  }
}

}  // namespace callgate::json
