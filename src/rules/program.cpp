#include "rules/program.hpp"

#include "json/strings.hpp"
#include "rules/functions.hpp"
#include "text/nearest.hpp"

namespace callgate::rules {
namespace {

/// Enough for the tree and tables of a short rule.
constexpr std::size_t kFirstBlockBytes = 512;

}  // namespace

// What it keeps is charged to the work of loading instead, so its own never runs out.
Program::Program() : memory(json::kMaxSetting, kFirstBlockBytes) {}

Program::~Program() = default;

std::unique_ptr<Program> Program::compile(std::string_view source, Declarations& declarations,
                                          json::Budget& loadWork, Mistake& mistake,
                                          Kinds expected) {
  if (source.size() > json::kMaxRuleBytes) {
    mistake.message = json::concat({"A rule may have ", json::count(json::kMaxRuleBytes),
                                    " bytes, but this one has ", json::count(source.size()), "."});
    return nullptr;
  }
  auto program = std::make_unique<Program>();
  program->text = Value::string(source, program->memory).text();
  Source tokens(program->text, mistake);
  program->tree = parse(tokens, program->memory);
  for (const auto pass : {bind, check, gatherReads}) {
    if (!tokens.hasFailed()) {
      pass({*program, declarations, tokens, expected, loadWork});
    }
    if (program->height > json::kMaxLetNesting || loadWork.exhausted()) {
      tokens.fail({}, {"this is too large, with the values and patterns that it uses."});
    }
  }
  return tokens.hasFailed() ? nullptr : std::move(program);
}

Value Program::evaluate(Inputs& inputs, Work& work) const {
  return rules::evaluate(*this, *tree.root, &inputs, work);
}

std::string explain(const Cause& cause) {
  std::string text(cause.reason);
  if (cause.reason == kNoSuchField) {
    const Value& map = cause.given[0];
    std::vector<std::string_view> keys;
    keys.reserve(map.size());
    for (std::size_t at = 0; at < map.size(); ++at) {
      keys.push_back(map.item(at).text());
    }
    const std::string nearest = text::didYouMean(cause.node->value.text(), keys);
    return text += nearest.empty() ? " If it is optional, say so in a schema, or use has() or .?"
                                   : std::string_view(nearest);
  }
  for (std::size_t at = 0; at < cause.count; ++at) {
    text += json::concat(
        {at == 0 ? " Got " : " and ", quote(cause.given[at]), at + 1 == cause.count ? "." : ""});
  }
  return text;
}

}  // namespace callgate::rules
