#include "gate/message.hpp"

#include "gate/money.hpp"
#include "json/strings.hpp"
#include "json/writer.hpp"
#include "manifest/message.hpp"
#include "privacy/echoes.hpp"
#include "rules/data.hpp"

namespace callgate::gate {
namespace {

using rules::Value;

/// Stands for a value that is not there. The rule has decided, so the rest is still said.
constexpr std::string_view kUnknown = "…";

/// What a placeholder's `let` gives, or nothing if that must stay hidden.
std::optional<Value> shownValue(Scope& scope, std::string_view name) {
  std::size_t position = 0;
  const manifest::Clause* let =
      scope.check.gate.manifest().findLet(&scope.check.tool, name, position);
  if (let == nullptr) {
    return Value::view(name);
  }
  return scope.mustHide(let->reads) ? std::nullopt : scope.named(name);
}

std::string textFor(Scope& scope, const manifest::Placeholder& placeholder,
                    std::string_view language) {
  rules::Work& work = scope.check.work;
  const std::optional<Value> currency = shownValue(scope, placeholder.currency);
  std::optional<Value> value = shownValue(scope, placeholder.name);
  if (!value || !currency) {
    return std::string(privacy::kHidden);
  }
  if (!placeholder.currency.empty()) {
    const std::string code = currencyCode(*currency);
    value = code.empty() ? Value::error("A currency is a code such as EUR.")
                         : amountOf(*value, code, work);
    if (!value->isError()) {
      return amountText(*value, code, language, work);
    }
  }
  scope.noteFault(value->isCollection() ? Value::error("A message cannot show a list or a map.")
                                        : *value);
  return value->isDate() ? rules::dateText(*value)
                         : rules::textOf(*value, work).value_or(std::string(kUnknown));
}

std::string fill(Scope& scope, std::string_view text, std::string_view language) {
  std::string filled;
  std::size_t at = 0;
  while (const auto placeholder = manifest::findPlaceholder(text, at)) {
    filled += text.substr(at, placeholder->range.start - at);
    filled += json::shorten(textFor(scope, *placeholder, language), json::kMaxMessageBytes / 2);
    at = placeholder->range.end;
  }
  return filled += text.substr(at);
}

}  // namespace

void wordProblem(Scope& scope, const json::Value& text, json::Problem& problem) {
  json::Value messages =
      text.is_string() ? json::string(fill(scope, json::textOf(text), "")) : text;
  for (auto& [language, content] : json::editMembers(messages)) {
    content = json::string(fill(scope, json::textOf(content), language));
  }
  problem.message =
      json::shorten(manifest::inEnglish(messages), json::kMaxMessageBytes) + problem.message;
  if (json::members(messages).size() > 1) {
    problem.messages = json::write(messages);
  }
}

}  // namespace callgate::gate
