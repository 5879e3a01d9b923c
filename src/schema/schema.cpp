#include "schema/schema.hpp"

#include <algorithm>

#include "json/pointer.hpp"
#include "json/reader.hpp"
#include "json/strings.hpp"
#include "json/writer.hpp"
#include "schema/judge/judge.hpp"
#include "schema/judge/undeclared.hpp"
#include "schema/load/loader.hpp"
#include "schema/places.hpp"
#include "schema/repair.hpp"
#include "schema/scan/plan.hpp"
#include "schema/scan/scanner.hpp"
#include "text/nearest.hpp"

namespace callgate::schema {
namespace {

std::string reasonFor(const Note& note) {
  std::vector<std::string_view> known;
  switch (note.kind) {
    case Note::Kind::kOtherDialect:
      return " belongs to another dialect than this schema's, so it checks nothing.";
    case Note::Kind::kBesideRef:
      return " checks nothing beside $ref in this dialect.";
    case Note::Kind::kUnknownFormat:
      for (const text::Format& format : text::formats()) {
        known.push_back(format.name);
      }
      return " is not a format that is checked." + text::didYouMean(note.word, known);
    default:
      for (const KeywordEntry& keyword : keywords()) {
        known.push_back(keyword.name);
      }
      return " is not a keyword, so it checks nothing." + text::didYouMean(note.word, known);
  }
}

bool describesOthers(const Node& node) {
  const auto allowsSome = [](const Node* schema) {
    return schema != nullptr && schema->types != 0;
  };
  return !node.patternProperties.empty() || allowsSome(node.additionalProperties) ||
         allowsSome(node.unevaluatedProperties);
}

}  // namespace

void reportDeferred(std::string_view property, json::Problems& problems) {
  json::report(problems, "additionalProperties", json::childPointer("", property),
               json::concat({"Leave out ", json::quoteText(property),
                             ": the visitor types it on the confirmation card."}));
}

std::unique_ptr<Schema> Schema::load(json::Value source, LoadOptions options,
                                     json::Problems& problems) {
  auto graph = loadGraph(std::move(source), std::move(options), problems);
  return std::unique_ptr<Schema>(graph ? new Schema(std::move(graph)) : nullptr);
}

Schema::Schema(std::unique_ptr<Graph> graph) : graph_(std::move(graph)) {}

Schema::~Schema() = default;

const json::Value& Schema::source() const {
  return graph_->source;
}

json::Problems Schema::warnings() const {
  json::Problems warnings;
  for (const Note& note : graph_->notes) {
    if (warnings.size() < json::kMaxLoadProblems) {
      json::report(warnings,
                   note.kind == Note::Kind::kUnknownFormat ? "unknown_format" : "unknown_keyword",
                   graph_->pathTo(*note.place), json::quoteText(note.word) + reasonFor(note));
    }
  }
  return warnings;
}

Judge& Schema::preparedJudge() const {
  if (!judge_) {
    judge_ = std::make_unique<Judge>(*graph_);
  }
  return *judge_;
}

bool Schema::judge(const json::Value& value, json::Budget& budget, json::Problems& problems,
                   const JudgeOptions& options) const {
  return preparedJudge().check(*graph_->root, value, "", budget, options, problems);
}

void Schema::removeUndeclared(json::Value& value, json::Budget& budget, json::Problems& repairs,
                              json::Problems& problems, const JudgeOptions& options) const {
  Evaluation evaluation{preparedJudge(), budget, options, "", &value};
  schema::removeUndeclared(*graph_, value, evaluation, repairs, problems);
}

json::Problems Schema::validate(std::string_view text, const json::Limits& limits) const {
  json::Problems problems;
  if (text.size() <= limits.argumentBytes &&
      Scanner(plans(), limits).scan(text, true) == Scanner::Answer::kValid) {
    return problems;
  }
  if (const auto value =
          json::read(text, problems, {.bytes = limits.argumentBytes, .depth = limits.depth})) {
    json::Budget budget(limits.work);
    judge(*value, budget, problems, {.maxProblems = limits.problems});
  }
  return problems;
}

void Schema::repair(json::Value& value, const Leniency& leniency, const json::Limits& limits,
                    json::Budget& budget, json::Problems& repairs) const {
  repairInside(*graph_->root, value, leniency, limits, budget, repairs);
}

Outline Schema::outline(std::span<const std::string> path) const {
  std::vector<Descent> descents;
  descents.reserve(path.size());
  for (const std::string& token : path) {
    descents.push_back({.intoItem = token == "*", .key = token});
  }
  json::Budget budget(json::Limits().work / 10);
  Nodes met;
  Outline outline;
  outline.kinds = typesAt(*graph_->root, descents, budget, &met) & ~kFractions;
  bool declaresSome = false;
  for (const Node* node : met) {
    for (const Node* schema : describing(*node, budget)) {
      outline.isOpen = outline.isOpen || describesOthers(*schema);
      outline.isReadOnly = outline.isReadOnly || json::flagAt(*schema->source, "readOnly");
      declaresSome = declaresSome || !schema->declaredProperties().empty();
      outline.schemas.push_back(schema);
    }
  }
  outline.isOpen = outline.isOpen || !declaresSome || budget.exhausted();
  return outline;
}

bool Outline::declares(std::string_view property) const {
  return std::ranges::any_of(
      schemas, [property](const Node* schema) { return schema->property(property) != nullptr; });
}

std::vector<std::string_view> Outline::properties() const {
  json::Budget budget(json::Limits().work / 10);
  return declaredNames(schemas, budget);
}

Plans& Schema::plans() const {
  if (!plans_) [[unlikely]] {
    plans_ = std::make_unique<Plans>(*graph_);
  }
  return *plans_;
}

}  // namespace callgate::schema
