#include "gate/arguments.hpp"

#include "json/pointer.hpp"
#include "json/reader.hpp"
#include "json/strings.hpp"
#include "json/tokens.hpp"
#include "json/writer.hpp"

namespace callgate::gate {
namespace {

char firstCharacter(std::string_view text) {
  const char* at = text.data();
  const char* end = at + text.size();
  json::skipSpace(at, end);
  return at == end ? '\0' : *at;
}

bool isBlank(std::string_view text) {
  return text.find_first_not_of(" \t\r\n") == std::string_view::npos;
}

/// Repairs only what can mean one thing. Text that was cut off never is.
std::optional<json::Value> readObject(Verdict& verdict, const json::Limits& limits) {
  const json::ReadOptions options{.bytes = limits.argumentBytes, .depth = limits.depth};
  if (verdict.arguments.size() <= limits.argumentBytes && isBlank(verdict.arguments)) {
    verdict.arguments = "{}";
    json::report(verdict.repairs, "empty_arguments", "", "Read empty arguments as {}.");
  }
  auto value = json::read(verdict.arguments, verdict.problems, options);
  if (value && firstCharacter(json::textOf(*value)) == '{') {
    std::string inner(json::textOf(*value));
    value = json::read(inner, verdict.problems, options);
    if (value) {
      verdict.arguments = std::move(inner);
      json::report(verdict.repairs, "double_encoded", "",
                   "Read the arguments out of the JSON string that held them.");
    }
  }
  if (value && !value->is_object()) {
    const std::string message = json::concat({"Expected the arguments to be a JSON object, got ",
                                              json::nameOf(json::kindOf(*value)), "."});
    json::report(verdict.problems, "type", "", message).expected = R"("object")";
    return std::nullopt;
  }
  return value;
}

/// A repair's own message may quote what the visitor typed.
void unquoteRepairs(Verdict& verdict) {
  for (const std::string& property : verdict.tool->askVisitor) {
    const std::string pointer = json::childPointer("", property) + '/';
    for (json::Problem& repair : verdict.repairs) {
      if ((repair.path + '/').starts_with(pointer)) {
        repair.message = "Read the value as its schema declares it.";
      }
    }
  }
}

void repairValue(json::Value& value, Verdict& verdict, const json::Limits& limits,
                 const Context& context, json::Budget& budget) {
  const Tool& tool = *verdict.tool;
  const std::size_t earlier = verdict.repairs.size();
  if (tool.coerce || context.strict) {
    tool.schema->repair(value, {tool.coerce, context.strict}, limits, budget, verdict.repairs);
  }
  tool.schema->removeUndeclared(
      value, budget, verdict.repairs, verdict.problems,
      {.maxProblems = limits.problems, .deferred = deferredProperties(tool, context.stage)});
  if (verdict.repairs.size() > earlier) {
    verdict.arguments = json::write(value);
    unquoteRepairs(verdict);
  }
}

}  // namespace

std::span<const std::string> deferredProperties(const Tool& tool, Stage stage) {
  return std::span(tool.askVisitor).first(stage == Stage::kModel ? tool.askVisitor.size() : 0);
}

bool acceptsAsWritten(const Tool& tool, std::string_view text, const json::Limits& limits,
                      Stage stage) {
  return (stage == Stage::kConfirmed || tool.askVisitor.empty()) && firstCharacter(text) == '{' &&
         tool.schema->accepts(text, limits);
}

std::optional<json::Value> judgeArguments(Verdict& verdict, const json::Limits& limits,
                                          const Context& context, json::Budget& budget) {
  const Tool& tool = *verdict.tool;
  auto value = readObject(verdict, limits);
  if (!value) {
    return value;
  }
  repairValue(*value, verdict, limits, context, budget);

  const std::span<const std::string> deferred = deferredProperties(tool, context.stage);
  for (const std::string& property : deferred) {
    if (json::find(*value, property) != nullptr) {
      schema::reportDeferred(property, verdict.problems);
      json::erase(*value, property);
    }
  }
  tool.schema->judge(
      *value, budget, verdict.problems,
      {.maxProblems = limits.problems, .deferred = deferred, .unquoted = tool.askVisitor});
  if (!verdict.problems.empty()) {
    value.reset();
  }
  return value;
}

}  // namespace callgate::gate
