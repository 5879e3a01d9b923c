// The order here is what keeps records private. A rule that reads one is evaluated only once the
// rules before it hold, and choices, preview and values only once no rule denies. A rule that waits
// for the visitor to type a value does not hold yet. tests/core/gate/records_test.cpp shows each.
#include "gate/policy.hpp"

#include <algorithm>

#include "gate/arguments.hpp"
#include "gate/card.hpp"
#include "gate/http_request.hpp"
#include "gate/message.hpp"
#include "json/reader.hpp"
#include "json/strings.hpp"
#include "json/writer.hpp"
#include "manifest/node.hpp"
#include "rules/data.hpp"

namespace callgate::gate {
namespace {

using manifest::Clause;
using rules::Value;

/// What a rule gave, for coverage.
std::string_view resultOf(const Value& value) {
  return value.is(true) ? "true" : value.isFault() ? "fault" : "false";
}

class Judgement {
 public:
  Judgement(const Check& check, Verdict& verdict, bool isPastLimit)
      : check_(check),
        policy_(check.tool.policy),
        verdict_(verdict),
        scope_(check, check.context.now),
        deferred_(deferredProperties(check.tool, check.context.stage)),
        isLeftToServer_(check.context.defer && check.tool.run != Run::kPage),
        isPastLimit_(isPastLimit) {
    if (check.context.coverage) {
      scope_.coverage = check.work.makeMany<char>(check.gate.manifest().conditionCount + 1);
    }
  }

  void run() {
    if (!check_.context.proposed.isNull()) {
      checkReadOnly(check_, verdict_.problems);
    }
    for (const Clause& rule : policy_.rules) {
      applyRule(rule);
      if (check_.records.isWaiting() || check_.records.hasFailed()) {
        break;
      }
    }
    const bool hasMore = !policy_.lets.empty() || !policy_.choices.empty() ||
                         !policy_.preview.empty() || check_.tool.run == Run::kHttp;
    if (hasMore && !isLeftToServer_ && !check_.records.isWaiting()) {
      present();
    }
    if (check_.records.isWaiting()) {
      json::erase(verdict_.findings, "faults");
    } else {
      scope_.noteFault(check_.records.complaint());
      if (!logged_.empty()) {
        verdict_.finding("logged") = json::toValue(logged_);
      }
      if (check_.context.coverage) {
        describeCoverage();
      }
    }
    check_.records.conclude(verdict_);
    if (check_.context.explain) {
      json::Value trace;
      scope_.describe(trace);
      if (trace.is_array()) {
        verdict_.finding("trace") = std::move(trace);
      }
    }
  }

 private:
  bool isRefused() const {
    return isPastLimit_ || !verdict_.problems.empty() || check_.records.hasFailed();
  }

  bool mayRead(const Clause& clause) const {
    return !manifest::readsAny(clause.reads, deferred_) &&
           !(clause.needsRecords() && (awaitsVisitor_ || isRefused()));
  }

  void applyRule(const Clause& rule) {
    const rules::Reads& reads = rule.reads;
    if (isLeftToServer_ &&
        (rule.isLogged || reads.user || reads.calls || reads.now || rule.needsRecords())) {
      return;
    }
    if (!mayRead(rule)) {
      awaitsVisitor_ |= !rule.isLogged;
    } else if (rule.isLogged) {
      tryRule(rule);
    } else if (const Value value = judge(scope_, rule); !check_.records.hasFailed()) {
      if (value.isFault() && isLeftToServer_) {
        // Only the server can tell the owner, and it will meet the same fault.
        return;
      }
      // Staff cannot stand in for a value that the handler needs, nor for one that `once` must
      // keep.
      const bool isOwn =
          !value.isError() || (!rule.isOnce && (value.cause() == nullptr ||
                                                value.cause()->program == rule.program.get()));
      report(scope_, rule, value,
             rule.escalates && isOwn ? verdict_.escalation : verdict_.problems);
    }
  }

  /// A rule that only logs must change nothing, so it has `let` values and work of its own, and a
  /// record that it cannot get is only its own fault.
  void tryRule(const Clause& rule) {
    json::Budget& budget = check_.work;
    const json::Budget before = budget;
    Scope trial(check_, check_.context.now);
    trial.coverage = scope_.coverage;
    const Value value = judge(trial, rule);
    const bool isExhausted = budget.exhausted();
    budget = before;
    trial.noteFault(check_.records.complaint());
    report(trial, rule, isExhausted ? Value::error("The rule takes too much work.") : value,
           logged_);
    budget = before;
    check_.records.forgive();
  }

  /// True, false or an error.
  Value judge(Scope& scope, const Clause& rule) const {
    Value value = scope.evaluate(*rule.program);
    if (rule.isOnce && !value.isError()) {
      value =
          value.isNull() ? Value::absent() : check_.records.isFirstTime(check_.tool.name, value);
      if (value.isPending()) {
        check_.records.wait();
      }
    }
    if (value.type() == rules::Type::kBoolean || value.isError()) {
      return value;
    }
    return value.isNull() || rule.program->shape->isMixed()
               ? Value::absent()
               : rules::fault(
                     {"The rule gives neither true nor false. Got ", rules::quote(value), "."},
                     check_.work);
  }

  void report(Scope& scope, const Clause& rule, const Value& value, json::Problems& problems) {
    const auto position = static_cast<std::size_t>(&rule - policy_.rules.data());
    if (check_.context.coverage) {
      results_.resize(policy_.rules.size());
      results_[position] = resultOf(value);
    }
    if (value.is(true) || value.isPending()) {
      return;
    }
    json::Problem& problem = scope.report(problems, "", "", value);
    problem.rule = static_cast<int>(position);
    if (!value.isFault()) {
      wordProblem(scope, rule.text, problem);
    }
  }

  void describeCoverage() {
    json::Value described =
        json::object({{"rules", json::array()}, {"true", json::array()}, {"false", json::array()}});
    const std::span<json::Member> lists = json::editMembers(described);
    results_.resize(policy_.rules.size());
    for (const std::string_view result : results_) {
      json::pushText(lists[0].second, result.empty() ? "skipped" : result);
    }
    for (std::size_t at = 0; at < check_.gate.manifest().conditionCount; ++at) {
      for (const char bit : {Scope::kWasTrue, Scope::kWasFalse}) {
        if ((scope_.coverage[at] & bit) != 0) {
          json::push(lists[bit == Scope::kWasTrue ? 1 : 2].second,
                     json::integer(static_cast<std::int64_t>(at)));
        }
      }
    }
    verdict_.finding("coverage") = std::move(described);
  }

  /// Whether a rule that only logs reads this `let`, and no other clause does.
  bool isOnTrial(const Clause& let) const {
    bool isRead = false;
    for (const manifest::Clauses* clauses : {&policy_.rules, &policy_.choices, &policy_.preview}) {
      for (const Clause& clause : *clauses) {
        if (manifest::contains(clause.reads.lets, let.name)) {
          if (!clause.isLogged) {
            return false;
          }
          isRead = true;
        }
      }
    }
    return isRead;
  }

  /// A handler must not run without a value that its owner meant it to have, so a fault denies.
  void addValue(Scope& scope, const Clause& let, Value& values) {
    const Value value = *scope.named(let.name);
    if (!value.isError()) {
      values.push(Value::view(let.name), check_.work);
      values.push(value, check_.work);
    } else if (value.isFault() && isOnTrial(let)) {
      check_.records.forgive();
    } else if (value.isFault() && !check_.records.hasFailed()) {
      scope.report(verdict_.problems, "", "", value);
    }
  }

  /// Everything here is evaluated in the same round, as far as nothing refuses the call.
  void present() {
    for (const Clause& choices : policy_.choices) {
      if (!isRefused() && mayRead(choices)) {
        json::Value offered = offerChoices(scope_, choices, verdict_.problems);
        if (offered.is_array()) {
          json::set(verdict_.finding("choices"), choices.name, std::move(offered));
        }
      }
    }

    // Time passing must not change a preview, and the handler must get the values that were shown.
    const Context& context = check_.context;
    const bool showsTime =
        std::ranges::any_of(policy_.preview, [](const Clause& line) { return line.reads.now; });
    Scope proposal(check_, context.proposedAt.value_or(context.now));
    proposal.coverage = scope_.coverage;
    Scope& shown = showsTime && context.proposedAt ? proposal : scope_;

    json::Value lines = policy_.preview.empty() ? json::Value() : json::array();
    for (const Clause& line : policy_.preview) {
      if (!isRefused() && mayRead(line)) {
        addLine(shown, line, lines, verdict_.problems);
      }
    }

    Value values = Value::collection(rules::Type::kMap);
    for (const Clause& let : policy_.lets) {
      if (!isRefused() && mayRead(let)) {
        addValue(shown, let, values);
      }
    }
    if (check_.records.isWaiting()) {
      return;
    }

    if (check_.tool.run == Run::kHttp) {
      checkRequest(values);
    }
    if (!isRefused() && !policy_.preview.empty()) {
      verdict_.finding("preview") = previewOf(std::move(lines));
    }
    if (!isRefused() && !policy_.lets.empty()) {
      const std::string_view text = rules::write(values, check_.work);
      verdict_.values = check_.work.exhausted() ? "" : text;
    }
  }

  void checkRequest(const Value& values) {
    std::vector<std::string> withheld(deferred_.begin(), deferred_.end());
    for (const Clause& let : policy_.lets) {
      if (isRefused() || !mayRead(let)) {
        withheld.push_back(let.name);
      }
    }
    const auto arguments = json::read(verdict_.arguments, verdict_.problems);
    fillRequest(check_.tool, arguments.value_or(json::Value()),
                rules::toJson(check_.context.user, check_.work),
                check_.tool.requestNeedsValues ? rules::toJson(values, check_.work) : json::Value(),
                verdict_.problems, withheld);
  }

  const Check& check_;
  const manifest::Policy& policy_;
  Verdict& verdict_;
  Scope scope_;
  std::span<const std::string> deferred_;
  bool isLeftToServer_;
  bool isPastLimit_;
  bool awaitsVisitor_ = false;
  json::Problems logged_;
  /// For coverage, by rule. It is empty for one that was skipped.
  std::vector<std::string_view> results_;
};

}  // namespace

void applyPolicy(const Gate& gate, Verdict& verdict, const Context& context, bool isPastLimit,
                 rules::Work& work) {
  const Tool& tool = *verdict.tool;
  Records records(gate.manifest(), context, work);
  const Check check{gate, tool,    context, rules::read(verdict.arguments, work),
                    work, records, &verdict};
  Judgement(check, verdict, isPastLimit).run();
  verdict.awaitsStaff = !verdict.escalation.empty() &&
                        (tool.confirm != Confirm::kVisitor || context.stage == Stage::kConfirmed);
}

}  // namespace callgate::gate
