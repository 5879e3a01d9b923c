#include "schema/judge/checks.hpp"

#include <algorithm>
#include <map>

#include "schema/judge/explain.hpp"
#include "schema/judge/judge.hpp"
#include "schema/predicates.hpp"

namespace callgate::schema {
namespace {

using enum Keyword;

/// Whether several checks on one subject all hold. After one fails, the rest are only worth making
/// if problems are being listed.
class Tally {
 public:
  explicit Tally(const Subject& subject) : subject_(subject) {}

  void add(bool holds) { valid_ = valid_ && holds; }
  bool valid() const { return valid_; }
  bool goesOn() const { return valid_ || subject_.wantsProblems(); }

 private:
  const Subject& subject_;
  bool valid_ = true;
};

bool apply(const Node& node, const Subject& subject) {
  return subject.evaluation.judge.apply(node, subject);
}

bool applyToChild(const Node& node, const Subject& parent, std::size_t position) {
  const Step step{parent.step, parent.value, position};
  const json::Value& child = parent.value.is_array() ? json::items(parent.value)[position]
                                                     : json::members(parent.value)[position].second;
  return apply(node, {child, parent.evaluation, &step, parent.problems});
}

/// As applyToChild, for a child that the schema `false` would forbid under `keyword`.
bool evaluateChild(const Node& owner, Keyword keyword, const Node& node, const Subject& parent,
                   std::size_t position) {
  parent.markEvaluated(position);
  if (node.types == 0) {
    explainSurplus(owner, keyword, parent, position);
    return false;
  }
  return applyToChild(node, parent, position);
}

/// Whether `name` is deferred. If so, counts the answer that depends on it as a guess.
bool noteIfDeferred(const Subject& subject, std::string_view name) {
  const auto deferred = subject.deferred();
  const bool isDeferred = std::ranges::find(deferred, name) != deferred.end();
  subject.evaluation.guesses += isDeferred ? 1 : 0;
  return isDeferred;
}

bool checkRequired(std::span<const json::Value> names, const Dependency* cause,
                   const Subject& subject) {
  Tally tally(subject);
  tally.add(subject.evaluation.budget.spend(2 * names.size()));
  for (std::size_t at = 0; at < names.size() && tally.goesOn(); ++at) {
    const std::string_view name = json::textOf(names[at]);
    if (json::find(subject.value, name) == nullptr && !noteIfDeferred(subject, name)) {
      explainMissing(name, cause, subject);
      tally.add(false);
    }
  }
  return tally.valid();
}

bool checkDependencies(const Node& node, const Subject& subject) {
  Tally tally(subject);
  tally.add(subject.evaluation.budget.spend(2 * node.dependencies.size()));
  for (const Dependency& dependency : node.dependencies) {
    noteIfDeferred(subject, dependency.property);
    if (tally.goesOn() && json::find(subject.value, dependency.property) != nullptr) {
      tally.add(dependency.schema != nullptr
                    ? apply(*dependency.schema, subject)
                    : checkRequired(dependency.required, &dependency, subject));
    }
  }
  return tally.valid();
}

bool checkProperties(const Node& node, const Subject& subject) {
  for (const std::string& name : subject.deferred()) {
    if (node.property(name) != nullptr || node.additionalProperties != nullptr ||
        !node.patternProperties.empty()) {
      noteIfDeferred(subject, name);
    }
  }
  Tally tally(subject);
  json::Budget& budget = subject.evaluation.budget;
  const auto members = json::members(subject.value);
  tally.add(budget.spend(2 * members.size()));
  for (std::size_t at = 0; at < members.size() && tally.goesOn(); ++at) {
    const Node* declared = node.property(members[at].first);
    bool described = declared != nullptr;
    if (described) {
      tally.add(evaluateChild(node, kProperties, *declared, subject, at));
    }
    for (const auto& [name, schema] : node.patternProperties) {
      if (tally.goesOn() && budget.spend(1) && name->pattern.search(members[at].first, budget)) {
        described = true;
        tally.add(evaluateChild(node, kPatternProperties, *schema, subject, at));
      }
    }
    tally.add(!budget.exhausted());
    if (!described && node.additionalProperties != nullptr) {
      tally.add(
          evaluateChild(node, kAdditionalProperties, *node.additionalProperties, subject, at));
    }
  }
  return tally.valid();
}

bool checkPropertyNames(const Node& node, const Subject& subject) {
  subject.evaluation.guesses += subject.deferred().size();
  Tally tally(subject);
  const auto members = json::members(subject.value);
  for (std::size_t at = 0; at < members.size() && tally.goesOn(); ++at) {
    subject.evaluation.budget.spend(members[at].first.size() / 32);
    const json::Value name = json::string(members[at].first);
    const Step step{subject.step, subject.value, at};
    const std::size_t known = subject.problemCount();
    tally.add(apply(*node.propertyNames, {name, subject.evaluation, &step, subject.problems}));
    blameName(subject, known);
  }
  return tally.valid();
}

bool checkItems(const Node& node, const Subject& subject) {
  Tally tally(subject);
  for (std::size_t at = 0; at < subject.value.size() && tally.goesOn(); ++at) {
    const Node* schema = node.item(at);
    if (schema == nullptr) {
      break;
    }
    tally.add(evaluateChild(node, kItems, *schema, subject, at));
  }
  return tally.valid();
}

bool checkContains(const Node& node, const Subject& subject) {
  const bool marks = node.containsEvaluates && subject.evaluated != nullptr;
  const bool countsAll = marks || node.containsCount.max != Range::kUnbounded;
  std::size_t matches = 0;
  for (std::size_t at = 0; at < subject.value.size() && !subject.evaluation.budget.exhausted() &&
                           (countsAll || matches < node.containsCount.min);
       ++at) {
    if (applyToChild(*node.contains, subject.quiet(), at)) {
      ++matches;
      if (marks) {
        subject.markEvaluated(at);
      }
    }
  }
  if (!node.containsCount.contains(matches)) {
    explainContains(node, matches, subject);
    return false;
  }
  return true;
}

bool checkUnique(const Subject& subject) {
  // An ordered map rather than a hash table, which chosen values could make quadratic.
  std::map<std::string, std::size_t, std::less<>> seen;
  const auto items = json::items(subject.value);
  for (std::size_t at = 0; at < items.size(); ++at) {
    std::string form = json::canonical(items[at]);
    if (!subject.evaluation.budget.spend(24 + (2 * form.size()))) {
      return false;
    }
    const std::size_t first = seen.emplace(std::move(form), at).first->second;
    if (first != at) {
      explainRepeat(first, at, subject);
      return false;
    }
  }
  return true;
}

bool checkUnevaluated(const Node& node, Keyword keyword, const Node& schema,
                      const Subject& subject) {
  if (subject.step == nullptr && subject.evaluation.guessedCondition) {
    return true;
  }
  Tally tally(subject);
  for (std::size_t at = 0; at < subject.value.size() && tally.goesOn(); ++at) {
    if ((*subject.evaluated)[at] == 0) {
      tally.add(evaluateChild(node, keyword, schema, subject, at));
    }
  }
  return tally.valid();
}

const Node& dynamicTarget(const Anchor& wanted, Evaluation& evaluation) {
  for (const Resource* resource : evaluation.scope) {
    evaluation.budget.spend(resource->dynamicAnchors.size());
    for (const Anchor& anchor : resource->dynamicAnchors) {
      if (anchor.name == wanted.name) {
        return *anchor.schema;
      }
    }
  }
  return *wanted.schema;
}

bool checkScalar(const Node& node, Keyword keyword, const Subject& subject) {
  json::Budget& budget = subject.evaluation.budget;
  bool holds = true;
  if (keyword >= kMinLength) {
    holds = !subject.value.is_string() ||
            meetsStringKeyword(node, keyword, json::textOf(subject.value), budget);
  } else if (json::kindOf(subject.value) == json::Kind::kNumber) {
    const std::string text = json::numberText(subject.value);
    const Bound& bound = *std::ranges::find(node.bounds, keyword, &Bound::keyword);
    holds = budget.spend(text.size()) && meetsBound(bound, json::Decimal(text), budget);
  }
  if (!holds) {
    explain(node, keyword, subject);
  }
  return holds;
}

}  // namespace

bool check(const Node& node, Keyword keyword, const Subject& subject) {
  const bool isObject = subject.value.is_object();
  const bool isArray = subject.value.is_array();
  switch (keyword) {
    case kRequired:
      return !isObject || checkRequired(node.required, nullptr, subject);
    case kDependencies:
      return !isObject || checkDependencies(node, subject);
    case kPropertyNames:
      return !isObject || checkPropertyNames(node, subject);
    case kProperties:
      return !isObject || checkProperties(node, subject);
    case kUnevaluatedProperties:
      return !isObject || checkUnevaluated(node, keyword, *node.unevaluatedProperties, subject);
    case kItems:
      return !isArray || checkItems(node, subject);
    case kContains:
      return !isArray || checkContains(node, subject);
    case kUniqueItems:
      return !isArray || checkUnique(subject);
    case kUnevaluatedItems:
      return !isArray || checkUnevaluated(node, keyword, *node.unevaluatedItems, subject);
    case kDynamicRef:
      return apply(dynamicTarget(node.dynamicRef, subject.evaluation), subject);
    case kAllOf: {
      Tally tally(subject);
      for (std::size_t at = 0; at < node.allOf.size() && tally.goesOn(); ++at) {
        tally.add(apply(*node.allOf[at], subject));
      }
      return tally.valid();
    }
    default:
      return checkScalar(node, keyword, subject);
  }
}

std::size_t countMatches(const Nodes& branches, const Subject& subject) {
  std::size_t matches = 0;
  for (const Node* branch : branches) {
    matches += apply(*branch, subject.quiet()) ? 1 : 0;
  }
  return matches;
}

bool mayHoldLater(const Node& node, Keyword keyword, const Subject& subject, std::size_t guesses) {
  if (subject.deferred().empty()) {
    return false;
  }
  Evaluation& evaluation = subject.evaluation;
  const bool guessed = evaluation.guesses != guesses;
  switch (keyword) {
    case kConst:
    case kEnum:
    case kMinProperties:
      ++evaluation.guesses;
      return true;
    case kMaxProperties:
      ++evaluation.guesses;
      return false;
    case kNot:
      return guessed;
    case kOneOf:
      return guessed && countMatches(node.oneOf, subject) > 0;
    case kIf: {
      // Only a guess in the condition itself leaves the branch open.
      const std::size_t before = evaluation.guesses;
      apply(*node.condition, subject.quiet());
      evaluation.guessedCondition = evaluation.guessedCondition || evaluation.guesses != before;
      return evaluation.guesses != before;
    }
    default:
      return false;
  }
}

}  // namespace callgate::schema
