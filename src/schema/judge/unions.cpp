// Explains a failed anyOf or oneOf by the branch that the value was meant for, where its type or a
// discriminating property tells which. Listing every branch's problems would bury the one to fix.
#include "json/pointer.hpp"
#include "json/strings.hpp"
#include "schema/judge/checks.hpp"
#include "schema/judge/explain.hpp"
#include "schema/judge/judge.hpp"
#include "schema/places.hpp"

namespace callgate::schema {
namespace {

/// Branches quoted in a summary.
constexpr std::size_t kSummarised = 4;

/// Summaries within summaries. Deeper down only the first branch is followed, since a message has
/// no room for more and their number would double at each level.
constexpr std::size_t kNestedSummaries = 2;

/// Adds the values that `node` is limited to, and answers whether it is limited.
bool addChoices(const Node* node, json::Value& choices, json::Budget& budget) {
  const auto values = node == nullptr ? std::span<const json::Value>() : choicesOf(*node);
  for (const json::Value& value : values) {
    if (budget.spend(8 + value.size())) {
      json::push(choices, value);
    }
  }
  return !values.empty();
}

/// Looks for a property that every candidate limits to listed values. It narrows the candidates by
/// it, or explains that the property selects none and answers true.
bool discriminate(Nodes& candidates, const Subject& subject) {
  json::Budget& budget = subject.evaluation.budget;
  for (const std::string_view name :
       declaredNames(describing(*candidates.front(), budget), budget)) {
    const json::Value* given = json::find(subject.value, name);
    json::Value choices;
    Nodes selected;
    bool limited = true;
    for (const Node* candidate : candidates) {
      const Node* property = declaredProperty(*candidate, name, budget);
      limited = limited && addChoices(property, choices, budget);
      if (limited && given != nullptr && isAmong(*given, choicesOf(*property), budget)) {
        selected.push_back(candidate);
      }
    }
    if (!limited || !subject.wantsProblems()) {
      continue;
    }
    if (!selected.empty()) {
      candidates = std::move(selected);
      if (candidates.size() == 1) {
        return false;
      }
    } else if (given != nullptr) {
      const auto* members = subject.value.get_ptr<const json::Value::object_t*>();
      const Step step{subject.step, subject.value, members->position(name)};
      reportChoices(Keyword::kEnum, json::items(choices),
                    {*given, subject.evaluation, &step, subject.problems});
      return true;
    }
  }
  return false;
}

/// One problem that holds the first problem of each candidate.
void summarise(const Nodes& candidates, Keyword keyword, const Subject& subject) {
  std::string message = "Expected one of these to be put right:";
  ++subject.evaluation.summaries;
  for (std::size_t index = 0; index < candidates.size() && index < kSummarised; ++index) {
    json::Problems found;
    subject.evaluation.judge.apply(*candidates[index],
                                   {subject.value, subject.evaluation, subject.step, &found});
    if (!found.empty()) {
      message += json::concat({" (", json::count(index + 1), ") ", found[0].message});
    }
  }
  --subject.evaluation.summaries;
  if (subject.wantsProblems()) {
    json::report(*subject.problems, nameOf(keyword), pathOf(subject), message);
  }
}

}  // namespace

void explainUnion(const Nodes& branches, Keyword keyword, const Subject& subject) {
  const std::size_t matches = keyword == Keyword::kOneOf ? countMatches(branches, subject) : 0;
  const Types actual = typesOf(subject.value);
  Nodes candidates;
  Types possible = 0;
  json::Value choices;
  bool onlyChoices = true;
  for (const Node* branch : branches) {
    possible |= branch->possible;
    if ((branch->possible & actual) == actual) {
      candidates.push_back(branch);
      onlyChoices = onlyChoices && addChoices(branch, choices, subject.evaluation.budget);
    }
  }

  if (!subject.wantsProblems()) {
    return;
  }
  if (matches > 1) {
    json::Problem& problem = reportExpected(keyword, "exactly one alternative to fit", subject);
    problem.message.back() = ' ';
    problem.message += json::concat({"that fits ", json::count(matches), "."});
  } else if (candidates.empty()) {
    reportExpected(keyword, describeTypes(possible), subject);
  } else if (candidates.size() > 1 && onlyChoices) {
    reportChoices(keyword, json::items(choices), subject);
  } else if (candidates.size() > 1 && subject.value.is_object() &&
             discriminate(candidates, subject)) {
    return;
  } else if (candidates.size() == 1 || subject.evaluation.summaries == kNestedSummaries) {
    subject.evaluation.judge.apply(*candidates.front(), subject);
  } else {
    summarise(candidates, keyword, subject);
  }
}

}  // namespace callgate::schema
