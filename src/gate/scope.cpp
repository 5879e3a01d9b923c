#include "gate/scope.hpp"

#include <algorithm>

#include "gate/conformity.hpp"
#include "json/strings.hpp"
#include "manifest/node.hpp"
#include "manifest/places.hpp"
#include "rules/data.hpp"

namespace callgate::gate {
namespace {

using rules::Value;

constexpr std::string_view kFaultMessage =
    "This request could not be checked, because of a fault on the site. The visitor did nothing "
    "wrong.";

std::string reasonOf(const Value& error) {
  return error.cause() != nullptr ? rules::explain(*error.cause()) : std::string(error.text());
}

/// Every declared tool, from 0.
Value countCalls(const Manifest& manifest, const Value& given, rules::Work& work) {
  Value calls = Value::collection(rules::Type::kMap);
  for (const Tool& tool : manifest.tools) {
    const Value count = rules::member(given, tool.name);
    calls.push(Value::view(tool.name), work);
    calls.push(count.isNumeric() ? count : Value(rules::Type::kNumber, rules::Fixed(), work), work);
  }
  calls.indexKeys(work);
  return calls;
}

/// Whether `field` of an earlier call to `tool` can hold what its visitor typed.
bool holdsTyped(const Tool& tool, std::string_view field) {
  const manifest::Clauses& lets = tool.policy.lets;
  const std::size_t position = manifest::positionOf(lets, field);
  return manifest::contains(tool.askVisitor, field) ||
         (position < lets.size() && manifest::readsAny(lets[position].reads, tool.askVisitor));
}

}  // namespace

Scope::Scope(const Check& given, std::int64_t now) : check(given), now_(now) {
  const std::size_t count = check.gate.manifest().lets.size() + check.tool.policy.lets.size();
  if (count > 0) {
    lets_ = {check.work.makeMany<Memo>(count), count};
  }
}

Value Scope::settled(const Value& value) const {
  if (value.isPending()) {
    check.records.wait();
  }
  return value;
}

Value Scope::evaluate(const rules::Program& program) {
  last_ = &program;
  return settled(program.evaluate(*this, check.work));
}

std::optional<Value> Scope::named(std::string_view name) {
  std::size_t position = 0;
  if (check.gate.manifest().findLet(&check.tool, name, position) == nullptr) {
    return std::nullopt;
  }
  last_ = letAt(position).program.get();
  return settled(let(position));
}

void Scope::recall(const Value& values) {
  for (std::size_t at = check.gate.manifest().lets.size(); at < lets_.size(); ++at) {
    const manifest::Clause& clause = letAt(at);
    const Value* kept = values.find(Value::view(clause.name), check.work);
    if (kept != nullptr && manifest::needsHost(clause.reads)) {
      lets_[at] = {*kept, true};
    }
  }
}

void Scope::describe(json::Value& trace) const {
  // Explaining must not change the verdict, so it has work of its own.
  json::Budget budget(check.gate.limits().work);
  for (std::size_t position = 0; position < lets_.size(); ++position) {
    const auto& [value, isKnown] = lets_[position];
    if (isKnown && !value.isPending()) {
      json::set(json::push(trace, json::object({{"name", letAt(position).name}})),
                value.isError() ? "error" : "value",
                value.isError() ? json::string(reasonOf(value)) : rules::toJson(value, budget));
    }
  }
}

bool Scope::mustHide(const rules::Reads& reads) const {
  bool isTyped = manifest::readsAny(reads, check.tool.askVisitor);
  for (const std::string& tool : reads.history) {
    for (const std::string& field : reads.fields) {
      isTyped = isTyped || holdsTyped(*check.gate.manifest().find(tool), field);
    }
  }
  return isTyped && !check.context.reveal;
}

json::Problem& Scope::report(json::Problems& problems, std::string_view path,
                             std::string_view message, const Value& cause) const {
  json::Problem& problem = cause.isFault()
                               ? json::report(problems, "rule_error", path, kFaultMessage)
                               : json::report(problems, "rule", path, message);
  noteFault(cause);
  if (check.context.explain && cause.isError()) {
    const rules::Cause* place = cause.cause();
    const json::Value part =
        place != nullptr ? manifest::describePlace(*place->program, *place->node) : json::Value();
    problem.message += json::concat(
        {" [Rule error: ", json::shorten(json::textAt(part, "text"), json::kMaxQuoteBytes),
         place != nullptr ? ": " : "", reasonOf(cause), "]"});
  }
  return problem;
}

void Scope::noteFault(const Value& fault) const {
  if (!fault.isFault() || check.verdict == nullptr || last_ == nullptr) {
    return;
  }
  const rules::Cause* cause = fault.cause();
  json::Value noted = cause != nullptr ? manifest::describePlace(*cause->program, *cause->node)
                                       : manifest::describePlace(*last_, *last_->tree.root);
  json::setText(noted, "message", json::shorten(reasonOf(fault), json::kMaxMessageBytes));
  json::Value& faults = check.verdict->finding("faults");
  const auto isSame = [&](const json::Value& other) { return json::equal(other, noted); };
  if (json::items(faults).size() < check.gate.limits().problems &&
      std::ranges::none_of(json::items(faults), isSame)) {
    json::push(faults, std::move(noted));
  }
}

Value Scope::variable(rules::Variable variable) {
  switch (variable) {
    case rules::Variable::kArguments:
      return check.arguments;
    case rules::Variable::kUser:
      if (const schema::Schema* schema = check.gate.manifest().user.get(); !user_.isKnown) {
        const Value& user = check.context.user;
        user_ = {schema != nullptr ? conform(user, *schema, "", check.work) : user, true};
      }
      return user_.value;
    case rules::Variable::kAudience:
      return Value::view(check.gate.audienceOf(check.context));
    case rules::Variable::kSubject:
      return subject;
    case rules::Variable::kNow:
      return rules::timestampAt(now_, check.work);
    default:
      if (calls_.isNull()) {
        calls_ = countCalls(check.gate.manifest(), check.context.calls, check.work);
      }
      return calls_;
  }
}

const manifest::Clause& Scope::letAt(std::size_t position) const {
  const manifest::Clauses& shared = check.gate.manifest().lets;
  return position < shared.size() ? shared[position]
                                  : check.tool.policy.lets[position - shared.size()];
}

Value Scope::let(std::size_t position) {
  Memo& memo = lets_[position];
  if (!memo.isKnown) {
    memo = {letAt(position).program->evaluate(*this, check.work), true};
  }
  return memo.value;
}

Value Scope::history(std::string_view tool) {
  return check.records.history(tool, check.tool.policy.reads.parts);
}

Value Scope::lookUp(std::string_view tool, const Value& arguments) {
  return check.records.lookUp(tool, arguments, !check.tool.askVisitor.empty());
}

Value Scope::zoneOffset(std::string_view zone, std::int64_t seconds) {
  return check.records.zoneOffset(zone, seconds);
}

}  // namespace callgate::gate
