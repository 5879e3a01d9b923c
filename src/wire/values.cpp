#include "wire/values.hpp"

#include "json/strings.hpp"
#include "text/ascii.hpp"

namespace callgate::wire {

bool listed(std::string_view words, std::string_view word) {
  for (; !words.empty(); text::take(words, ' ')) {
    if (text::takeUntil(words, " ") == word) {
      return true;
    }
  }
  return false;
}

bool has(const Value& object, std::string_view key) {
  return !json::member(object, key).is_null();
}

Value& slotAt(Value& object, std::string_view key) {
  Value* found = json::find(object, key);
  return found != nullptr ? *found : json::set(object, key, Value());
}

Value take(Value& object, std::string_view key) {
  Value* found = json::find(object, key);
  if (found == nullptr) {
    return {};
  }
  Value taken = std::move(*found);
  json::erase(object, key);
  return taken;
}

void appendText(Value& string, std::string_view fragment) {
  if (!string.is_string()) {
    string = json::string("");
  }
  json::appendFragment(*string.get_ptr<std::string*>(), fragment);
}

Value arrayOf(Value&& item) {
  Value array;
  json::push(array, std::move(item));
  return array;
}

Value* lastOf(Value& array) {
  const std::span<Value> items = json::editItems(array);
  return items.empty() ? nullptr : &items.back();
}

std::optional<std::string_view> otherKey(const Value& object, std::string_view keys) {
  for (const json::Member& member : json::members(object)) {
    if (!listed(keys, member.first)) {
      return member.first;
    }
  }
  return std::nullopt;
}

}  // namespace callgate::wire
