#include "rules/rule.hpp"

#include "json/strings.hpp"
#include "rules/expression.hpp"

namespace callgate::rules {

Rule::Rule(std::unique_ptr<Expression> root, Reads reads)
    : root_(std::move(root)), reads_(std::move(reads)) {}

Rule::Rule(Rule&&) noexcept = default;
Rule& Rule::operator=(Rule&&) noexcept = default;
Rule::~Rule() = default;

std::optional<Rule> Rule::compile(std::string_view source, const Declarations& declarations,
                                  std::string& error) {
  if (source.size() > json::kMaxRuleBytes) {
    error = json::concat({"A rule may have ", json::count(json::kMaxRuleBytes),
                          " bytes, but this one has ", json::count(source.size()), "."});
    return std::nullopt;
  }
  Source text(source);
  Expression::Pointer root = parse(text);
  Reads reads = resolve(*root, declarations, text);
  if (text.hasFailed()) {
    error = text.error();
    return std::nullopt;
  }
  return Rule(std::move(root), std::move(reads));
}

bool Rule::holds(const Inputs& inputs, json::Budget& budget, std::string& error) const {
  const Value result = evaluate(*root_, inputs, budget);
  if (budget.exhausted()) {
    error = "The rule takes too much work.";
    return false;
  }
  if (result.type() != Type::kBoolean) {
    error = result.isError() ? result.text() : "The rule gives neither true nor false.";
  }
  return result.is(true);
}

}  // namespace callgate::rules
