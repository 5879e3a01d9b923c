// A line of arguments, then a rule. Besides crashes, it looks for answers that contradict one
// another or depend on something that the rule says it does not read.
#include "rules/rule.hpp"
#include "json/reader.hpp"
#include "json/strings.hpp"
#include "support.hpp"

using namespace callgate;

namespace {

constexpr std::size_t kWork = 100'000;
constexpr std::string_view kTools[] = {"contact", "book"};

enum class Answer : std::uint8_t { kTrue, kFalse, kError, kExhausted };

json::Value parse(std::string_view text) {
  json::Problems problems;
  return json::read(text, problems).value_or(json::Value());
}

const schema::Schema* orderSchema() {
  json::Problems problems;
  static const auto loaded = schema::Schema::load(parse(R"({"type": "object", "properties": {
    "a": {}, "b": {"type": "string"}, "c": {"type": "array", "items": {"$ref": "#"}}}})"),
                                                  {}, problems);
  return loaded.get();
}

Answer ask(const rules::Rule& rule, const rules::Inputs& inputs) {
  json::Budget budget(kWork);
  std::string error;
  if (rule.holds(inputs, budget, error)) {
    fuzz::require(error.empty() && !budget.exhausted(), "a rule that holds had no trouble");
    return Answer::kTrue;
  }
  if (budget.exhausted()) {
    return Answer::kExhausted;
  }
  return error.empty() ? Answer::kFalse : Answer::kError;
}

bool agree(Answer one, Answer other) {
  return one == other || one == Answer::kExhausted || other == Answer::kExhausted;
}

Answer opposite(Answer answer) {
  if (answer == Answer::kTrue || answer == Answer::kFalse) {
    return answer == Answer::kTrue ? Answer::kFalse : Answer::kTrue;
  }
  return answer;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const json::Value user = parse(R"({"id": "u1", "limit": 50.5, "roles": ["staff"]})");
  static const json::Value calls = parse(R"({"contact": 1, "book": 0})");
  static const json::Value none;

  std::string_view source = fuzz::asText(data, size);
  const json::Value arguments = parse(fuzz::takeLine(source));
  std::string error;
  json::Budget patternWork(json::kPatternLoadWork);
  const bool fitsSchema =
      rules::Rule::compile(source, {orderSchema(), kTools, patternWork}, error).has_value();
  fuzz::require(fitsSchema == error.empty(), "a refusal has a message");
  const auto rule = rules::Rule::compile(source, {nullptr, kTools, patternWork}, error);
  if (!rule) {
    fuzz::require(!fitsSchema, "a schema only adds refusals");
    return 0;
  }

  const rules::Inputs inputs{arguments, user, calls, "public", 1'773'480'600'250};
  const Answer answer = ask(*rule, inputs);
  if (const auto negation = rules::Rule::compile(json::concat({"!(", source, "\n)"}),
                                                 {nullptr, kTools, patternWork}, error)) {
    fuzz::require(agree(ask(*negation, inputs), opposite(answer)), "! turns only a boolean round");
  }

  const rules::Reads& reads = rule->reads();
  json::Value named = json::object();
  for (const std::string& name : reads.arguments) {
    if (const json::Value* value = json::find(arguments, name)) {
      json::set(named, name, *value);
    }
  }
  const rules::Inputs least{reads.allArguments || !arguments.is_object() ? arguments : named,
                            reads.user ? user : none, reads.calls ? calls : none, inputs.audience,
                            reads.now ? inputs.now : 0};
  fuzz::require(agree(ask(*rule, least), answer), "it reads only what it says");
  return 0;
}
