#include "gate/view.hpp"

#include "gate/card.hpp"
#include "gate/conformity.hpp"
#include "json/writer.hpp"
#include "rules/data.hpp"

namespace callgate::gate {

Verdict makeView(const Gate& gate, const Tool& tool, std::string_view arguments,
                 std::string_view result, const Context& context) {
  Verdict verdict{.tool = &tool, .name = tool.name};
  rules::Work work(gate.limits().work);
  Records records(gate.manifest(), context, work);
  const Check check{gate, tool, context, rules::read(arguments, work), work, records, &verdict};
  Scope scope(check, context.now);
  scope.subject = rules::read(result, work);
  if (tool.output) {
    scope.subject = conform(scope.subject, *tool.output, tool.name, work);
  }

  // The view is stored and sent with the result, so it has the same bound.
  const json::Value& most = json::member(json::member(tool.resolved, "result"), "maxBytes");
  auto room = static_cast<std::size_t>(json::integerOf(most).value_or(0));
  json::Value lines = json::array();
  for (const manifest::Clause& clause : tool.policy.view) {
    json::Value line;
    addLine(scope, clause, line, verdict.problems);
    const std::size_t size = json::write(line).size();
    if (size > room || work.exhausted()) {
      scope.noteFault(rules::Value::error("This line is too large to show. Show fewer items."));
    } else if (line.is_array()) {
      room -= size;
      json::push(lines, std::move(json::editItems(line)[0]));
    }
  }
  if (!records.isWaiting() && !lines.empty()) {
    verdict.finding("view") = json::object({{"lines", std::move(lines)}});
  }
  records.conclude(verdict);
  return verdict;
}

}  // namespace callgate::gate
