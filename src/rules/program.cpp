#include "rules/program.hpp"

#include <algorithm>

#include "json/strings.hpp"
#include "rules/expression.hpp"

namespace callgate::rules {
namespace {

constexpr std::size_t kNameCost = 32;
/// Most programs hold a few names and no other literal.
constexpr std::size_t kFirstBlockBytes = 64;

}  // namespace

void addOnce(Names& names, std::string_view name, json::Budget& budget) {
  if (budget.spend(kNameCost + name.size() + (names.size() / 4)) &&
      std::ranges::find(names, name) == names.end()) {
    names.emplace_back(name);
  }
}

void Reads::add(const Reads& other, json::Budget& budget) {
  user |= other.user;
  calls |= other.calls;
  now |= other.now;
  allArguments |= other.allArguments;
  static constexpr Names Reads::* kLists[] = {&Reads::arguments, &Reads::tools,  &Reads::lookups,
                                              &Reads::history,   &Reads::fields, &Reads::lets,
                                              &Reads::zones};
  for (const auto list : kLists) {
    for (std::size_t at = 0; at < (other.*list).size() && !budget.exhausted(); ++at) {
      addOnce(this->*list, (other.*list)[at], budget);
    }
  }
}

// Literals cost in proportion to the source, which is bounded, so their work never runs out.
Program::Program() : constants_(json::kMaxSetting, kFirstBlockBytes) {}

Program::~Program() = default;

std::unique_ptr<Program> Program::compile(std::string_view source, Declarations& declarations,
                                          json::Budget& loadWork, std::string& error) {
  if (source.size() > json::kMaxRuleBytes) {
    error = json::concat({"A rule may have ", json::count(json::kMaxRuleBytes),
                          " bytes, but this one has ", json::count(source.size()), "."});
    return nullptr;
  }
  Source text(source);
  auto program = std::make_unique<Program>();
  program->root_ = parse(text, program->constants_);
  resolve(*program, declarations, text, loadWork);
  error = text.error();
  return text.hasFailed() ? nullptr : std::move(program);
}

Value Program::evaluate(Inputs& inputs, Work& work) const {
  return rules::evaluate(*root_, &inputs, locals_, work);
}

}  // namespace callgate::rules
