// A line of arguments, then a rule. Besides crashes, it looks for answers that contradict one
// another or depend on something that the rule says it does not read.
#include "../core/rules/support.hpp"
#include "json/reader.hpp"
#include "json/strings.hpp"
#include "json/writer.hpp"
#include "support.hpp"

using namespace callgate;

namespace {

constexpr std::size_t kWork = 100'000;

enum class Answer : std::uint8_t { kTrue, kFalse, kError, kExhausted };

Answer ask(const rules::Program& rule, rules::Inputs& inputs) {
  rules::Work work(kWork);
  const rules::Value value = rule.evaluate(inputs, work);
  if (work.exhausted()) {
    return Answer::kExhausted;
  }
  return value.is(true) ? Answer::kTrue : value.is(false) ? Answer::kFalse : Answer::kError;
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
  std::string_view source = fuzz::asText(data, size);
  const std::string_view line = fuzz::takeLine(source);
  rules::Work memory(json::kMaxSetting);
  json::Problems problems;
  const auto arguments = json::read(line, problems);
  test::FixedInputs inputs(memory, line);
  if (!arguments) {
    return 0;
  }
  fuzz::require(json::equal(*arguments, rules::toJson(inputs.arguments, memory)),
                "both readers read the same value");
  const auto written = json::read(rules::write(inputs.arguments, memory), problems);
  fuzz::require(!written || json::equal(*arguments, *written), "the writer writes the same value");

  std::string error;
  const auto rule = test::compileOpen(source, error);
  fuzz::require((rule != nullptr) == error.empty(), "a refusal has a message");
  if (!rule) {
    return 0;
  }

  inputs.user = rules::read(R"({"id": "u1", "limit": 50.5, "roles": ["staff"]})", memory);
  const Answer answer = ask(*rule, inputs);
  if (const auto negation = test::compileOpen(json::concat({"!(", source, "\n)"}), error)) {
    fuzz::require(agree(ask(*negation, inputs), opposite(answer)), "! turns only a boolean round");
  }

  const rules::Reads& reads = rule->reads();
  fuzz::require(inputs.lookups == 0 || !reads.lookups.empty(), "it says that it looks up");
  json::Value named = json::object();
  for (const std::string& name : reads.arguments) {
    if (const json::Value* value = json::find(*arguments, name)) {
      json::set(named, name, *value);
    }
  }
  const std::string namedText = json::write(named);
  test::FixedInputs least(memory, reads.allArguments || !arguments->is_object() ? line : namedText);
  least.user = reads.user ? inputs.user : rules::Value();
  least.calls = reads.calls ? inputs.calls : rules::Value();
  least.now = reads.now ? inputs.now : rules::Value();
  fuzz::require(agree(ask(*rule, least), answer), "it reads only what it says");
  return 0;
}
