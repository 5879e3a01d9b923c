#include "gate/verdict.hpp"

#include "json/writer.hpp"

namespace callgate::gate {

Context readContext(json::Value source) {
  const auto number = [](const json::Value& object, std::string_view key) {
    return json::integerOf(json::member(object, key)).value_or(0);
  };
  Context context;
  if (const json::Value& audience = json::member(source, "audience"); audience.is_string()) {
    context.audience = json::textOf(audience);
  }
  if (json::Value* user = json::find(source, "user")) {
    context.user = std::move(*user);
  }
  if (json::Value* calls = json::find(source, "calls")) {
    context.calls = std::move(*calls);
  }
  context.now = number(source, "now");
  const json::Value& usage = json::member(source, "usage");
  context.usage = {number(usage, "session"), number(usage, "minute"), number(usage, "day")};
  if (json::textOf(json::member(source, "stage")) == "confirmed") {
    context.stage = Stage::kConfirmed;
  }
  context.strict = json::isTrue(json::member(source, "strict"));
  context.defer = json::isTrue(json::member(source, "defer"));
  context.explain = json::isTrue(json::member(source, "explain"));
  return context;
}

Decision Verdict::decision() const {
  if (tool == nullptr || !problems.empty()) {
    return Decision::kDeny;
  }
  return tool->confirm == Confirm::kNone ? Decision::kAllow : Decision::kConfirm;
}

void appendVerdict(std::string& out, const Verdict& verdict, bool withArguments) {
  constexpr std::string_view kDecisions[] = {"allow", "confirm", "deny"};
  const Tool* tool = verdict.tool;
  const Decision decision = verdict.decision();

  out += R"({"decision":")";
  out += kDecisions[static_cast<std::size_t>(decision)];
  out += R"(","run":")";
  out += tool != nullptr && tool->run == Run::kPage ? "page" : "server";
  out += R"(","effect":")";
  out +=
      manifest::kEffects[static_cast<std::size_t>(tool != nullptr ? tool->effect : Effect::kWrite)];
  if (tool != nullptr && decision == Decision::kConfirm) {
    out += R"(","confirmBy":")";
    out += manifest::kConfirms[static_cast<std::size_t>(tool->confirm)];
  }
  out += R"(","tool":)";
  json::appendString(out, verdict.name);
  if (withArguments) {
    out += R"(,"arguments":)";
    json::appendString(out, verdict.arguments);
  }
  out += R"(,"problems":)";
  json::appendProblems(out, verdict.problems);
  out += R"(,"repairs":)";
  json::appendProblems(out, verdict.repairs);
  out += '}';
}

}  // namespace callgate::gate
