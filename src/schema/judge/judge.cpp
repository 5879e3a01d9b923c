// Each Node becomes a valijson subschema with one reporting wrapper for each keyword. A wrapper
// holds valijson's own constraint where that is right: type, const, enum, the counts of items and
// properties, anyOf, oneOf, not and if. The others are in checks.cpp, because valijson lacks them,
// works on doubles or bytes, stops at a NUL in a name, or cannot say which member it looked at.
#include "schema/judge/judge.hpp"

#include <array>
#include <bit>
#include <valijson/schema.hpp>
#include <valijson/validation_visitor.hpp>

#include "json/strings.hpp"
#include "schema/judge/adapter.hpp"
#include "schema/judge/checks.hpp"
#include "schema/judge/explain.hpp"

namespace stock = valijson::constraints;

// These constraints are never built. Left as they are, their visits would put std::regex and the
// locales in the module.
#define CALLGATE_WITHOUT(Constraint)                                                             \
  template <>                                                                                    \
  bool valijson::ValidationVisitor<callgate::schema::Adapter>::visit(const stock::Constraint&) { \
    return false;                                                                                \
  }
CALLGATE_WITHOUT(AllOfConstraint)
CALLGATE_WITHOUT(ContainsConstraint)
CALLGATE_WITHOUT(DependenciesConstraint)
CALLGATE_WITHOUT(FormatConstraint)
CALLGATE_WITHOUT(LinearItemsConstraint)
CALLGATE_WITHOUT(MaximumConstraint)
CALLGATE_WITHOUT(MaxLengthConstraint)
CALLGATE_WITHOUT(MinimumConstraint)
CALLGATE_WITHOUT(MinLengthConstraint)
CALLGATE_WITHOUT(MultipleOfDoubleConstraint)
CALLGATE_WITHOUT(MultipleOfIntConstraint)
CALLGATE_WITHOUT(PatternConstraint)
CALLGATE_WITHOUT(PropertiesConstraint)
CALLGATE_WITHOUT(PropertyNamesConstraint)
CALLGATE_WITHOUT(RequiredConstraint)
CALLGATE_WITHOUT(SingularItemsConstraint)
CALLGATE_WITHOUT(UniqueItemsConstraint)
#undef CALLGATE_WITHOUT

namespace callgate::schema {
namespace {

using enum Keyword;
using valijson::Subschema;

/// What applying a schema costs, and each of its keywords, in steps of about ten nanoseconds.
constexpr std::size_t kSchemaCost = 8;
constexpr std::size_t kKeywordCost = 4;

/// Branches that lead to the same schema would double the work at each level of a value, so a check
/// that has gone on this long starts to remember its answers.
constexpr std::uint64_t kRememberAfter = 256;

/// Where answers cannot be remembered, the size of the value still bounds the work: any check may
/// apply this many schemas, and then each schema this often for each part of the value.
constexpr std::uint64_t kFreeApplications = 10'000;
constexpr std::uint64_t kApplicationsPerPair = 8;

std::uint64_t countParts(const json::Value& value) {
  std::uint64_t parts = 1;
  for (const json::Value& item : json::items(value)) {
    parts += countParts(item);
  }
  for (const json::Member& member : json::members(value)) {
    parts += 1 + countParts(member.second);
  }
  return parts;
}

/// Whether the answer is likely to be asked for again, and rests on the schema and value alone.
bool isWorthRemembering(const Node& node, const Subject& subject) {
  return subject.evaluation.applications > kRememberAfter && subject.value.is_structured() &&
         ((node.present & Node::mask(kAnyOf, kOneOf, kIf)) != 0 || node.allOf.size() > 1) &&
         subject.step != nullptr && subject.evaluated == nullptr &&
         subject.evaluation.scope.empty();
}

bool validate(const Subschema& schema, const Subject& subject) {
  // The visitor insists on a cache of regular expressions. It stays empty and is never destroyed,
  // so that none of their code is linked.
  static auto& unusedCache = *new std::unordered_map<std::string, std::regex>();
  return valijson::ValidationVisitor<Adapter>(Adapter(subject), {}, true, nullptr, unusedCache)
      .validateSchema(schema);
}

/// Two parts of a schema may ask the same thing, and so give the same problem. Keeps the first.
void removeRepeats(json::Problems& problems, std::size_t first) {
  json::Value seen;
  std::size_t kept = first;
  for (std::size_t at = first; at < problems.size(); ++at) {
    const std::size_t before = seen.size();
    json::set(seen, json::concat({problems[at].path, " ", problems[at].message}), json::Value());
    if (seen.size() > before) {
      std::swap(problems[kept++], problems[at]);
    }
  }
  while (problems.size() > kept) {
    problems.pop_back();
  }
}

class Wrapper final : public stock::PolyConstraint {
 public:
  /// With kRef, it applies `node` as a whole, and so serves as a branch of a stock constraint.
  Wrapper(const Node& node, Keyword keyword, const Subschema* inner)
      : node_(node), keyword_(keyword), inner_(inner) {}

  bool validate(const valijson::adapters::Adapter& target,
                const std::vector<std::string>& /*context*/,
                valijson::ValidationResults* /*results*/) const override {
    const Subject& subject = Adapter::subjectOf(target);
    if (keyword_ == kRef) {
      return subject.evaluation.judge.apply(node_, subject);
    }
    if (!subject.evaluation.budget.spend(kKeywordCost)) {
      return false;
    }
    const std::size_t known = subject.problemCount();
    if (inner_ == nullptr ? check(node_, keyword_, subject) : runStock(subject)) {
      return true;
    }
    // To have valijson go on to the next keyword, a failure that was listed answers true, and
    // Judge::apply sees it in the list. After a wrong type, more would only be noise.
    return keyword_ != kType && subject.wantsProblems() && subject.problemCount() > known;
  }

 private:
  bool runStock(const Subject& subject) const {
    const std::size_t guesses = subject.evaluation.guesses;
    // valijson's anyOf stops at the first match, but `unevaluated*` needs every one.
    const bool holds = keyword_ == kAnyOf && subject.evaluated != nullptr
                           ? countMatches(node_.anyOf, subject) > 0
                           : schema::validate(*inner_, subject.quiet());
    if (mayHoldLater(node_, keyword_, subject, guesses) || holds) {
      return true;
    }
    explain(node_, keyword_, subject);
    return false;
  }

  Constraint* cloneInto(void* memory) const override { return new (memory) Wrapper(*this); }
  std::size_t sizeOf() const override { return sizeof(Wrapper); }

  const Node& node_;
  Keyword keyword_;
  const Subschema* inner_;
};

}  // namespace

/// valijson's subschemas, each built when its node is first applied.
class Judge::Built {
 public:
  explicit Built(const Graph& graph) : byNode_(graph.nodes.size()) {}

  const Subschema& subschemaOf(const Node& node, Evaluation& evaluation) {
    const Subschema*& built = byNode_[node.id];
    if (built == nullptr) {
      built = schema_.createSubschema();
      for (Keyword keyword = kType; keyword < kOther;
           keyword = static_cast<Keyword>(static_cast<int>(keyword) + 1)) {
        if (node.has(keyword)) {
          schema_.addConstraintToSubschema(
              Wrapper(node, keyword, stockFor(node, keyword, evaluation)), built);
        }
      }
    }
    return *built;
  }

 private:
  const Subschema* holding(const stock::Constraint& constraint) {
    const Subschema* subschema = schema_.createSubschema();
    schema_.addConstraintToSubschema(constraint, subschema);
    return subschema;
  }

  const Subschema* branch(const Node* node) {
    return node == nullptr ? nullptr : holding(Wrapper(*node, kRef, nullptr));
  }

  template <class Constraint, class Argument>
  const Subschema* holding(void (Constraint::*set)(Argument),
                           std::type_identity_t<Argument> value) {
    Constraint constraint;
    (constraint.*set)(value);
    return holding(constraint);
  }

  template <class Constraint>
  const Subschema* combining(const Nodes& branches) {
    Constraint constraint;
    for (const Node* node : branches) {
      constraint.addSubschema(branch(node));
    }
    return holding(constraint);
  }

  const Subschema* typeConstraint(Types types) {
    using Type = stock::TypeConstraint;
    constexpr Type::JsonType kByBit[] = {Type::kNull,   Type::kBoolean, Type::kInteger,
                                         Type::kString, Type::kArray,   Type::kObject,
                                         Type::kNumber};
    Type constraint;
    for (std::size_t bit = 0; bit < std::size(kByBit); ++bit) {
      if ((types & (1U << bit)) != 0) {
        constraint.addNamedType(kByBit[bit]);
      }
    }
    return holding(constraint);
  }

  /// A subschema holding valijson's own constraint for `keyword`, or nullptr if that will not do.
  const Subschema* stockFor(const Node& node, Keyword keyword, Evaluation& evaluation) {
    switch (keyword) {
      case kType:
        return typeConstraint(node.types);
      case kConst:
        return holding(&stock::ConstConstraint::setValue,
                       Adapter(Subject{node.constant[0], evaluation}));
      case kEnum: {
        stock::EnumConstraint constraint;
        for (const json::Value& value : node.enumeration) {
          constraint.addValue(Adapter(Subject{value, evaluation}));
        }
        return holding(constraint);
      }
      case kMinItems:
        return holding(&stock::MinItemsConstraint::setMinItems, node.itemCount.min);
      case kMaxItems:
        return holding(&stock::MaxItemsConstraint::setMaxItems, node.itemCount.max);
      case kMinProperties:
        return holding(&stock::MinPropertiesConstraint::setMinProperties, node.propertyCount.min);
      case kMaxProperties:
        return holding(&stock::MaxPropertiesConstraint::setMaxProperties, node.propertyCount.max);
      case kAnyOf:
        return combining<stock::AnyOfConstraint>(node.anyOf);
      case kOneOf:
        return combining<stock::OneOfConstraint>(node.oneOf);
      case kNot:
        return holding(&stock::NotConstraint::setSubschema, branch(node.negation));
      case kIf: {
        stock::ConditionalConstraint constraint;
        constraint.setIfSubschema(branch(node.condition));
        constraint.setThenSubschema(branch(node.then));
        constraint.setElseSubschema(branch(node.otherwise));
        return holding(constraint);
      }
      default:
        return nullptr;
    }
  }

  valijson::Schema schema_;
  std::vector<const Subschema*> byNode_;
};

Judge::Judge(const Graph& graph)
    : schemaCount_(graph.nodes.size()), built_(std::make_unique<Built>(graph)) {}

Judge::~Judge() = default;

bool Judge::check(const Node& node, const json::Value& value, std::string_view base,
                  json::Budget& budget, const JudgeOptions& options, json::Problems& problems) {
  const std::size_t known = problems.size();
  JudgeOptions explained = options;
  explained.maxProblems = known + std::max<std::size_t>(options.maxProblems, 1);
  Evaluation evaluation{*this, budget, explained, base, &value};
  const bool valid = apply(node, {value, evaluation, nullptr, &problems});
  if (problems.size() > known + 1) {
    removeRepeats(problems, known);
  }
  // Under `not`, running out looks like success, so this comes before any answer.
  if (budget.exhausted()) {
    json::report(problems, "too_large", base,
                 "This value takes more work to check than the limit allows. Send a smaller or "
                 "less deeply nested one.");
    return false;
  }
  // Callers take an empty list for success, so a refusal must not depend on being well explained.
  if (!valid && problems.size() == known) {
    json::report(problems, "schema", base, "This value does not fit the schema.");
  }
  return valid;
}

bool Judge::admit(Evaluation& evaluation) const {
  if (++evaluation.applications > kFreeApplications && evaluation.top != nullptr) {
    evaluation.allowed = kApplicationsPerPair * schemaCount_ * countParts(*evaluation.top);
    evaluation.top = nullptr;
  }
  if (evaluation.nesting == json::kMaxJudgeNesting ||
      evaluation.applications > kFreeApplications + evaluation.allowed) {
    evaluation.budget.exhaust();
  }
  return evaluation.budget.spend(kSchemaCost);
}

bool Judge::apply(const Node& node, const Subject& subject) {
  if (!admit(subject.evaluation)) {
    return false;
  }
  if (node.types == 0) {
    explainForbidden(subject);
    return false;
  }
  if (node.present == 0) {
    return true;
  }
  if (!isWorthRemembering(node, subject)) {
    return applyKeywords(node, subject);
  }

  const std::array<const void*, 2> pair = {&node, &subject.value};
  const auto key = std::bit_cast<std::array<char, sizeof pair>>(pair);
  const auto [entry, isNew] =
      subject.evaluation.remembered.emplace(std::string(key.data(), key.size()), std::size_t{0});
  if (isNew || (entry->second == 0 && subject.wantsProblems())) {
    entry->second = applyKeywords(node, subject) ? 1 : 0;
  }
  return entry->second != 0;
}

bool Judge::applyKeywords(const Node& node, const Subject& subject) {
  Evaluation& evaluation = subject.evaluation;
  Evaluated evaluated;
  Subject inner = subject;
  if (subject.value.is_structured() &&
      (subject.evaluated != nullptr || node.has(kUnevaluatedItems) ||
       node.has(kUnevaluatedProperties))) {
    evaluation.budget.spend(subject.value.size() / 4);
    evaluated.resize(subject.value.size());
    inner.evaluated = &evaluated;
  }

  const std::size_t scopes = evaluation.scope.size();
  if (!node.resource->dynamicAnchors.empty()) {
    evaluation.scope.push_back(node.resource);
  }
  const std::size_t known = subject.problemCount();
  ++evaluation.nesting;
  const bool valid =
      validate(built_->subschemaOf(node, evaluation), inner) && subject.problemCount() == known;
  --evaluation.nesting;
  evaluation.scope.resize(scopes);

  // A failure being explained fails the whole check anyway; keeping what it looked at stops
  // `unevaluated*` from blaming the same members again.
  for (std::size_t at = 0; at < evaluated.size() && (valid || subject.problems != nullptr); ++at) {
    if (evaluated[at] != 0) {
      subject.markEvaluated(at);
    }
  }
  return valid;
}

}  // namespace callgate::schema
