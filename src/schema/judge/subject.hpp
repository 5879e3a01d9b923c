// A value being judged, with the state that valijson's constraints have no room for.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "schema/graph.hpp"

namespace callgate::schema {

class Judge;

/// The state of one check.
struct Evaluation {
  Judge& judge;
  json::Budget& budget;
  const JudgeOptions& options;
  /// The pointer to the value that the check started from.
  std::string_view base;
  /// That value, until `allowed` has been worked out from its size.
  const json::Value* top = nullptr;

  /// The resources entered so far that have dynamic anchors, outermost first.
  std::vector<const Resource*> scope = {};
  std::size_t nesting = 0;
  /// Counts the answers that depend on a deferred property, whose value is not known yet.
  std::size_t guesses = 0;
  /// An `if` depended on one, so it is not known which branch applies, or what that evaluates.
  bool guessedCondition = false;
  /// Summaries of failed unions that are being written, one within another.
  std::size_t summaries = 0;

  /// Schemas applied so far, and how many the size of the value allows.
  std::uint64_t applications = 0;
  std::uint64_t allowed = 0;
  /// Earlier answers, as 1 or 0. The key is the bytes of the schema's and the value's addresses.
  /// This type of map is used elsewhere, so it adds no code to the module.
  std::map<std::string, std::size_t, std::less<>> remembered = {};
};

/// One step down from a parent value; the steps form a list on the stack.
struct Step {
  const Step* previous;
  const json::Value& parent;
  /// The position of the member or item.
  std::size_t position;
};

/// By position, the members or items that some keyword has looked at.
using Evaluated = std::vector<std::uint8_t>;

struct Subject {
  const json::Value& value;
  Evaluation& evaluation;
  /// The last step to the value; none at the top.
  const Step* step = nullptr;
  /// Where to explain a failure. Without it, checking stops at the first one.
  json::Problems* problems = nullptr;
  /// Kept only while an `unevaluated*` keyword is waiting for it.
  Evaluated* evaluated = nullptr;

  std::size_t problemCount() const { return problems == nullptr ? 0 : problems->size(); }

  bool wantsProblems() const {
    return problems != nullptr && problems->size() < evaluation.options.maxProblems &&
           !evaluation.budget.exhausted();
  }

  Subject quiet() const { return {value, evaluation, step, nullptr, evaluated}; }

  /// The properties that this value will be given later.
  std::span<const std::string> deferred() const {
    return step == nullptr ? evaluation.options.deferred : std::span<const std::string>();
  }

  void markEvaluated(std::size_t position) const {
    if (evaluated != nullptr) {
      (*evaluated)[position] = 1;
    }
  }
};

}  // namespace callgate::schema
