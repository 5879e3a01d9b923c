#include "gate/turns.hpp"

#include "json/strings.hpp"
#include "json/writer.hpp"
#include "rules/data.hpp"

namespace callgate::gate {
namespace {

using rules::Type;

/// Enough for one customer's orders. Each item costs the server a row for every write.
constexpr std::size_t kHeldItems = 100;

/// `value` with each number and time as text, or nothing if it identifies no thing.
std::optional<json::Value> spelling(const rules::Value& value, rules::Work& work) {
  if (value.type() != Type::kList) {
    const auto text = value.type() == Type::kBoolean ? std::nullopt : rules::textOf(value, work);
    return text ? std::optional(json::string(*text)) : std::nullopt;
  }
  json::Value items = json::array();
  for (std::size_t position = 0; position < value.size(); ++position) {
    auto item = work.spend(1) ? spelling(value.item(position), work) : std::nullopt;
    if (!item) {
      return std::nullopt;
    }
    json::push(items, std::move(*item));
  }
  return items;
}

void nameIds(json::Value& holds, const rules::Value& record, rules::Work& work) {
  for (const std::string_view key : {"id", "_id", "ID", "Id"}) {
    if (const auto id = spelling(rules::member(record, key), work)) {
      json::set(holds, json::concat({"id ", json::write(*id)}), {});
    }
  }
}

/// What is inside `{"data": {"order": ...}}`, or else `value` itself.
const rules::Value& unwrapped(const rules::Value& value) {
  const rules::Value* inner = &value;
  while (inner->type() == Type::kMap && inner->size() == 1 && inner->content(0).isCollection()) {
    inner = &inner->content(0);
  }
  return *inner;
}

}  // namespace

void nameRecord(json::Value& holds, std::string_view tool, const json::Value& arguments,
                const rules::Value& record, rules::Work& work) {
  const rules::Value& inner = unwrapped(record);
  const rules::Value& content =
      inner.type() == Type::kList && inner.size() == 1 ? unwrapped(inner.item(0)) : inner;
  // A shop may give order 38 for "038", so the record's own spelling of an argument counts too.
  json::Value asked = json::object();
  json::Value own = json::object();
  for (const auto& [name, value] : json::members(arguments)) {
    const std::string text = json::write(value);
    const json::Value given = spelling(rules::read(text, work), work).value_or(value);
    json::set(asked, name, given);
    json::set(own, name, spelling(rules::member(content, name), work).value_or(given));
  }
  json::set(holds, json::concat({"read ", tool, json::canonical(asked)}), {});
  json::set(holds, json::concat({"read ", tool, json::canonical(own)}), {});
  nameIds(holds, content, work);
}

void nameItems(json::Value& holds, const rules::Value& result, rules::Work& work) {
  const rules::Value& list = unwrapped(result);
  for (std::size_t at = 0; list.type() == Type::kList && at < list.size() && at < kHeldItems;
       ++at) {
    nameIds(holds, unwrapped(list.item(at)), work);
  }
}

std::optional<json::Value> onceValues(const rules::Value& given, rules::Work& work) {
  const auto spelt = spelling(given, work);
  if (!spelt) {
    return std::nullopt;
  }
  json::Value values = json::object();
  for (const json::Value& value : spelt->is_array() ? json::items(*spelt) : std::span(&*spelt, 1)) {
    json::set(values, json::write(value), value);
  }
  return values;
}

}  // namespace callgate::gate
