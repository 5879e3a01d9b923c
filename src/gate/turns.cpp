#include "gate/turns.hpp"

#include "json/strings.hpp"
#include "json/writer.hpp"
#include "rules/data.hpp"

namespace callgate::gate {
namespace {

using rules::Type;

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

}  // namespace

void nameRecord(json::Value& holds, std::string_view tool, const json::Value& arguments,
                const rules::Value& record, rules::Work& work) {
  // A shop may give order 38 for "038", so the record's own spelling of an argument counts too.
  json::Value asked = json::object();
  json::Value own = json::object();
  for (const auto& [name, value] : json::members(arguments)) {
    const std::string text = json::write(value);
    const json::Value given = spelling(rules::read(text, work), work).value_or(value);
    json::set(asked, name, given);
    json::set(own, name, spelling(rules::member(record, name), work).value_or(given));
  }
  json::set(holds, json::concat({"read ", tool, json::canonical(asked)}), {});
  json::set(holds, json::concat({"read ", tool, json::canonical(own)}), {});
  for (const std::string_view key : {"id", "_id", "ID", "Id"}) {
    if (const auto id = spelling(rules::member(record, key), work)) {
      json::set(holds, json::concat({"id ", json::write(*id)}), {});
    }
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
