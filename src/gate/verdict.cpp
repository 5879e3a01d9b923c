#include "gate/verdict.hpp"

#include "json/writer.hpp"

namespace callgate::gate {

Decision Verdict::decision() const {
  if (tool == nullptr || !problems.empty()) {
    return Decision::kDeny;
  }
  return confirmBy() == Confirm::kNone ? Decision::kAllow : Decision::kConfirm;
}

Confirm Verdict::confirmBy() const {
  return awaitsStaff ? Confirm::kStaff : tool->confirm;
}

json::Value& Verdict::finding(std::string_view key) {
  json::Value* found = json::find(findings, key);
  return found != nullptr ? *found : json::set(findings, key, {});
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
    out += manifest::kConfirms[static_cast<std::size_t>(verdict.confirmBy())];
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
  if (decision == Decision::kConfirm && !verdict.escalation.empty()) {
    out += R"(,"escalation":)";
    json::appendProblems(out, verdict.escalation);
  }
  for (const auto& [key, content] : json::members(verdict.findings)) {
    out += ',';
    json::appendString(out, key);
    out += ':';
    json::append(out, content);
  }
  out += verdict.records;
  if (!verdict.values.empty()) {
    out += "\n,\"values\":";
    out += verdict.values;
  }
  out += '}';
}

}  // namespace callgate::gate
