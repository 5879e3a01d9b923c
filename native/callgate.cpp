#include "callgate.hpp"

#include "gate/gate.hpp"
#include "json/reader.hpp"

namespace callgate {
namespace {

std::vector<Problem> convert(const json::Problems& problems) {
  std::vector<Problem> converted;
  converted.reserve(problems.size());
  for (const json::Problem& problem : problems) {
    converted.push_back({problem.code, problem.path, problem.message});
  }
  return converted;
}

Decision convert(gate::Decision decision) {
  switch (decision) {
    case gate::Decision::kAllow:
      return Decision::kAllow;
    case gate::Decision::kConfirm:
      return Decision::kConfirm;
    default:
      return Decision::kDeny;
  }
}

}  // namespace

std::optional<Gate> Gate::load(std::string_view manifest, std::vector<Problem>& problems) {
  json::Problems found;
  auto core = gate::Gate::load(manifest, found);
  problems = convert(found);
  if (!core) {
    return std::nullopt;
  }
  Gate loaded;
  loaded.core_ = std::make_shared<const gate::Gate>(std::move(*core));
  return loaded;
}

Verdict Gate::check(std::string_view name, std::string_view arguments,
                    const Context& context) const {
  json::Problems problems;
  auto user = json::read(context.user, problems);
  if (!user) {
    Verdict refused;
    refused.tool = name;
    refused.problems = {{"check_failed", "", "In the context's user: " + problems[0].message}};
    return refused;
  }

  gate::Context given;
  given.audience = context.audience;
  given.user = std::move(*user);
  given.now = std::chrono::floor<std::chrono::milliseconds>(context.now.time_since_epoch()).count();
  given.stage = context.confirmed ? gate::Stage::kConfirmed : gate::Stage::kModel;
  for (const auto& [tool, count] : context.calls) {
    json::set(given.calls, tool, json::integer(count));
  }

  const gate::Verdict verdict = core_->check(name, arguments, given);
  return {convert(verdict.decision()), verdict.name, verdict.arguments, convert(verdict.problems),
          convert(verdict.repairs)};
}

}  // namespace callgate
