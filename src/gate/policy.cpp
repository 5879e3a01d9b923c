// The order here is what keeps records private. A rule that reads one is evaluated only once the
// rules before it hold, and choices, preview and values only once no rule denies. A rule that waits
// for the visitor to type a value does not hold yet. tests/core/gate/records_test.cpp shows each.
#include "gate/policy.hpp"

#include <algorithm>

#include "gate/arguments.hpp"
#include "gate/card.hpp"
#include "gate/http_request.hpp"
#include "json/reader.hpp"
#include "json/strings.hpp"
#include "json/writer.hpp"
#include "privacy/echoes.hpp"
#include "rules/data.hpp"

namespace callgate::gate {
namespace {

using manifest::Clause;
using rules::Value;

/// What stands for `{name}` in a message, or nothing if the braces stay text.
std::optional<std::string> placeholderText(Scope& scope, std::string_view name) {
  const Check& check = scope.check;
  std::size_t position = 0;
  const Clause* let = check.gate.manifest().findLet(&check.tool, name, position);
  if (let == nullptr) {
    return std::nullopt;
  }
  if (scope.mustHide(let->reads)) {
    return std::string(privacy::kHidden);
  }
  return rules::textOf(*scope.named(name), check.work);
}

std::string fillMessage(Scope& scope, std::string_view text) {
  std::string filled;
  for (std::size_t close = text.find('}'); close != std::string_view::npos;
       close = text.find('}')) {
    const std::size_t open = text.rfind('{', close);
    const auto value = open == std::string_view::npos
                           ? std::nullopt
                           : placeholderText(scope, text.substr(open + 1, close - open - 1));
    filled += text.substr(0, value ? open : close + 1);
    filled += json::shorten(value.value_or(""), json::kMaxMessageBytes / 2);
    text.remove_prefix(close + 1);
  }
  return filled += text;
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
        isPastLimit_(isPastLimit) {}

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
    if (isLeftToServer_ && (reads.user || reads.calls || reads.now || rule.needsRecords())) {
      return;
    }
    if (!mayRead(rule)) {
      awaitsVisitor_ = true;
      return;
    }
    Value value = scope_.evaluate(*rule.program);
    if (rule.isOnce && !value.isError()) {
      value = check_.records.isFirstTime(check_.tool.name, value);
      if (value.isPending()) {
        check_.records.wait();
      }
    }
    if (!value.is(true) && !value.isPending() && !check_.records.hasFailed()) {
      reportRule(rule, value);
    }
  }

  void reportRule(const Clause& rule, const Value& value) {
    const bool isFalse = value.is(false);
    json::Problem& problem = scope_.report(
        isFalse && rule.escalates ? verdict_.escalation : verdict_.problems, "",
        fillMessage(scope_, manifest::inEnglish(rule.text)),
        isFalse || value.isError() ? value
                                   : Value::error("The rule gives neither true nor false."));
    problem.rule = static_cast<int>(&rule - policy_.rules.data());
    if (json::members(rule.text).size() > 1) {
      json::Value messages;
      for (const auto& [language, text] : json::members(rule.text)) {
        json::set(messages, language, json::string(fillMessage(scope_, json::textOf(text))));
      }
      problem.messages = json::write(messages);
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
    Scope& shown = showsTime && context.proposedAt ? proposal : scope_;

    json::Value lines = json::array();
    for (const Clause& line : policy_.preview) {
      if (!isRefused() && mayRead(line)) {
        addLine(shown, line, lines, verdict_.problems);
      }
    }

    json::Value values = json::object();
    std::vector<std::string> withheld(deferred_.begin(), deferred_.end());
    for (const Clause& let : policy_.lets) {
      if (isRefused() || !mayRead(let)) {
        withheld.push_back(let.name);
      } else if (const Value value = *shown.named(let.name); !value.isError()) {
        json::set(values, let.name, rules::toJson(value, check_.work));
      }
    }
    if (check_.records.isWaiting()) {
      return;
    }

    if (check_.tool.run == Run::kHttp) {
      const auto arguments = json::read(verdict_.arguments, verdict_.problems);
      fillRequest(check_.tool, arguments.value_or(json::Value()),
                  rules::toJson(context.user, check_.work), values, verdict_.problems, withheld);
    }
    if (!isRefused() && !policy_.preview.empty()) {
      verdict_.finding("preview") = previewOf(std::move(lines));
    }
    if (!isRefused() && !policy_.lets.empty()) {
      verdict_.finding("values") = std::move(values);
    }
  }

  const Check& check_;
  const manifest::Policy& policy_;
  Verdict& verdict_;
  Scope scope_;
  std::span<const std::string> deferred_;
  bool isLeftToServer_;
  bool isPastLimit_;
  bool awaitsVisitor_ = false;
};

}  // namespace

void applyPolicy(const Gate& gate, Verdict& verdict, const Context& context, bool isPastLimit,
                 rules::Work& work) {
  const Tool& tool = *verdict.tool;
  Records records(gate.manifest(), context, work);
  const Check check{gate, tool, context, rules::read(verdict.arguments, work), work, records};
  Judgement(check, verdict, isPastLimit).run();
  verdict.awaitsStaff = !verdict.escalation.empty() &&
                        (tool.confirm != Confirm::kVisitor || context.stage == Stage::kConfirmed);
}

}  // namespace callgate::gate
