#include "callgate.hpp"

#include "api/api.hpp"
#include "api/texts.hpp"
#include "json/reader.hpp"
#include "json/writer.hpp"

namespace callgate {
namespace {

std::string copyText(const json::Value& object, std::string_view key) {
  return std::string(json::textAt(object, key));
}

std::vector<Problem> problemsOf(const json::Value& list) {
  std::vector<Problem> problems;
  for (const json::Value& problem : json::items(list)) {
    const json::Value* expected = json::find(problem, "expected");
    problems.push_back({copyText(problem, "code"), copyText(problem, "path"),
                        copyText(problem, "message"), expected ? json::write(*expected) : ""});
  }
  return problems;
}

json::Value describe(const Context& context, json::Value user) {
  const auto now = std::chrono::floor<std::chrono::milliseconds>(context.now.time_since_epoch());
  json::Value calls = json::object();
  for (const auto& [tool, count] : context.calls) {
    json::set(calls, tool, json::integer(count));
  }
  return json::object({
      {"audience", context.audience ? json::string(*context.audience) : json::Value()},
      {"user", std::move(user)},
      {"now", now.count()},
      {"calls", std::move(calls)},
      {"usage", json::object({{"session", context.usage.session},
                              {"minute", context.usage.minute},
                              {"day", context.usage.day}})},
      {"stage", context.confirmed ? "confirmed" : "model"},
      {"strict", context.strict},
      {"explain", context.explain},
  });
}

Answer fetch(const json::Value& need, const Context& context) {
  if (json::find(need, "tool") != nullptr) {
    const std::string arguments = json::write(json::member(need, "arguments"));
    return context.lookup ? context.lookup(copyText(need, "tool"), arguments) : std::nullopt;
  }
  if (json::find(need, "history") != nullptr) {
    return context.history ? context.history(copyText(need, "history")) : std::nullopt;
  }
  if (json::find(need, "once") != nullptr) {
    const std::string values = json::write(json::member(need, "values"));
    return context.once ? context.once(copyText(need, "once"), values) : std::nullopt;
  }
  if (!context.zoneOffset) {
    return std::nullopt;
  }
  const std::chrono::seconds time(json::integerAt(need, "at").value_or(0) / 1000);
  const auto offset = context.zoneOffset(copyText(need, "zone"), std::chrono::sys_seconds(time));
  return offset ? std::to_string(offset->count()) : "null";
}

/// A list of the one answer, or an empty list if there is none or it is not JSON.
json::Value answerTo(const json::Value& need, const Context& context) {
  json::Value answers = json::array();
  if (auto value = json::read(fetch(need, context).value_or(""))) {
    json::push(answers, std::move(*value));
  }
  return answers;
}

Verdict verdictOf(const json::Value& given, std::string text, std::string_view sent) {
  const std::string decision = copyText(given, "decision");
  return {
      .decision = decision == "allow"     ? Decision::kAllow
                  : decision == "confirm" ? Decision::kConfirm
                                          : Decision::kDeny,
      .tool = copyText(given, "tool"),
      .arguments =
          json::find(given, "arguments") ? copyText(given, "arguments") : std::string(sent),
      .problems = problemsOf(json::member(given, "problems")),
      .repairs = problemsOf(json::member(given, "repairs")),
      .run = copyText(given, "run"),
      .effect = copyText(given, "effect"),
      .confirmBy = copyText(given, "confirmBy"),
      .json = std::move(text),
  };
}

}  // namespace

std::optional<Gate> Gate::load(std::string_view manifest, std::vector<Problem>& problems) {
  Gate gate;
  gate.core_ = std::make_shared<const api::Gate>(manifest);
  problems = problemsOf(api::valueOf(gate.core_->loaded()));
  return problems.empty() ? std::optional(gate) : std::nullopt;
}

Verdict Gate::check(std::string_view name, std::string_view arguments,
                    const Context& context) const {
  json::Problems problems;
  auto user = json::read(context.user, problems);
  if (!user) {
    return {.tool = std::string(name),
            .problems = {{"check_failed", "", "In the context's user: " + problems[0].message}}};
  }
  json::Value given = describe(context, std::move(*user));
  json::Value answers = json::object();
  // The core caps the rounds, and has no needs once an answer has failed.
  for (std::int64_t rounds = 1;; ++rounds) {
    std::string text = core_->check(name, arguments, json::write(given));
    const json::Value verdict = api::valueOf(text);
    const json::Value* needs = json::find(verdict, "needs");
    if (needs == nullptr) {
      return verdictOf(verdict, std::move(text), arguments);
    }
    for (const auto& [key, need] : json::members(*needs)) {
      json::set(answers, key, answerTo(need, context));
    }
    json::set(given, "answers", answers);
    json::set(given, "rounds", json::integer(rounds));
  }
}

}  // namespace callgate
