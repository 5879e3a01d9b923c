#include "gate/context.hpp"

#include "rules/data.hpp"

namespace callgate::gate {
namespace {

/// Room for the text and values of a usual context.
constexpr std::size_t kFirstBlockBytes = 2048;

std::int64_t countOf(const rules::Value& value, json::Budget& budget) {
  return value.toInteger(budget).value_or(0);
}

void readMember(Context& context, std::string_view key, const rules::Value& value,
                rules::Work& work) {
  if (key == "user") {
    context.user = value;
  } else if (key == "now") {
    context.now = countOf(value, work);
  } else if (key == "audience" && value.type() == rules::Type::kString) {
    context.audience = value.text();
  } else if (key == "offset" && value.type() == rules::Type::kString) {
    context.offset = value.text();
  } else if (key == "calls") {
    context.calls = value;
  } else if (key == "usage") {
    context.usage = {countOf(rules::member(value, "session"), work),
                     countOf(rules::member(value, "minute"), work),
                     countOf(rules::member(value, "day"), work)};
  } else if (key == "stage" && value.text() == "confirmed") {
    context.stage = Stage::kConfirmed;
  } else if (key == "proposed") {
    context.proposed = value;
  } else if (key == "proposedAt") {
    context.proposedAt = value.toInteger(work);
  } else if (key == "answers") {
    context.answers = value;
  } else if (key == "rounds") {
    context.rounds = countOf(value, work);
  } else if (value.is(true)) {
    context.strict |= key == "strict";
    context.defer |= key == "defer";
    context.explain |= key == "explain";
    context.reveal |= key == "reveal";
    context.coverage |= key == "coverage";
    context.holds |= key == "holds";
  }
}

}  // namespace

void readContext(Context& context, std::string_view text, rules::Work& work) {
  const rules::Value source = rules::read(text, work);
  context.isUnreadable = source.type() != rules::Type::kMap;
  for (std::size_t position = 0; !context.isUnreadable && position < source.size(); ++position) {
    readMember(context, source.item(position).text(), source.content(position), work);
  }
}

Context readContext(std::string_view text) {
  Context context;
  context.memory = std::make_shared<rules::Work>(json::kMaxSetting, kFirstBlockBytes);
  readContext(context, rules::Value::string(text, *context.memory).text(), *context.memory);
  return context;
}

}  // namespace callgate::gate
