#include "gate/policy.hpp"

#include <algorithm>

#include "gate/arguments.hpp"
#include "json/strings.hpp"
#include "manifest/tool_rules.hpp"

namespace callgate::gate {
namespace {

bool isDeferred(const rules::Reads& reads, const Tool& tool, const Context& context) {
  if (context.defer && tool.run != Run::kPage && (reads.user || reads.calls || reads.now)) {
    return true;
  }
  return std::ranges::any_of(deferredProperties(tool, context.stage), [&](const std::string& name) {
    return reads.allArguments || manifest::contains(reads.arguments, name);
  });
}

/// Every declared tool, from 0.
json::Value countCalls(const Manifest& manifest, const json::Value& given) {
  json::Value calls;
  for (const Tool& tool : manifest.tools) {
    const auto count = json::integerOf(json::member(given, tool.name));
    json::set(calls, tool.name, json::integer(count.value_or(0)));
  }
  return calls;
}

}  // namespace

void checkRules(const Gate& gate, const Tool& tool, const json::Value& arguments,
                const Context& context, json::Budget& budget, json::Problems& problems) {
  json::Value calls;
  for (const manifest::ToolRule& rule : tool.rules) {
    const rules::Reads& reads = rule.condition.reads();
    if (isDeferred(reads, tool, context)) {
      continue;
    }
    if (reads.calls && calls.is_null()) {
      calls = countCalls(gate.manifest(), context.calls);
    }
    std::string error;
    const bool holds = rule.condition.holds(
        {arguments, context.user, calls, gate.audienceOf(context), context.now}, budget, error);
    if (budget.exhausted()) {
      json::report(problems, "too_large", "", "These arguments take too much work to check.");
      return;
    }
    if (!holds) {
      json::Problem& problem = json::report(problems, "rule", "", rule.message);
      if (context.explain && !error.empty()) {
        problem.message += json::concat({" [Rule error: ", error, "]"});
      }
    }
  }
}

}  // namespace callgate::gate
