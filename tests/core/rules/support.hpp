// Compiles and runs an expression with no manifest around it. The fuzzer uses it too.
#pragma once

#include <algorithm>

#include "rules/data.hpp"
#include "rules/program.hpp"

namespace callgate::test {

/// Two tools, and arguments of any shape.
class OpenDeclarations final : public rules::Declarations {
 public:
  const rules::Shape& shapeOf(rules::Variable /*variable*/, rules::Work& /*memory*/) override {
    return rules::anything();
  }

  Shapes shapesOf(std::string_view /*tool*/, rules::Work& /*memory*/) override {
    return {&rules::anything(), &rules::anything(), &rules::anything()};
  }

  bool hasTool(std::string_view name) override { return std::ranges::count(toolNames(), name) > 0; }
  std::optional<Let> findLet(std::string_view /*name*/) override { return std::nullopt; }
  std::vector<std::string_view> toolNames() override { return {"contact", "book-repair"}; }
  std::vector<std::string_view> letNames() override { return {}; }
};

inline std::unique_ptr<rules::Program> compileOpen(std::string_view source, std::string& error) {
  OpenDeclarations declarations;
  json::Budget loadWork(json::kPatternLoadWork);
  rules::Mistake mistake;
  auto program = rules::Program::compile(source, declarations, loadWork, mistake);
  error = mistake.message;
  return program;
}

/// Every record and history is pending. The one zone is Europe/Paris, always in winter.
struct FixedInputs final : rules::Inputs {
  FixedInputs(rules::Work& work, std::string_view argumentsText)
      : arguments(rules::read(argumentsText, work)),
        calls(rules::read(R"({"contact": 1})", work)),
        // 2026-03-14T09:30:00.250Z, a Saturday.
        now(rules::timestampAt(1'773'480'600'250, work)) {}

  rules::Value variable(rules::Variable variable) override {
    const rules::Value all[] = {arguments, user, calls, rules::Value::view("public"), now};
    return all[static_cast<std::size_t>(variable)];
  }

  rules::Value let(std::size_t /*position*/) override { return {}; }
  rules::Value history(std::string_view /*tool*/) override { return rules::Value::pending(); }

  rules::Value lookUp(std::string_view /*tool*/, const rules::Value& /*given*/) override {
    ++lookups;
    return rules::Value::pending();
  }

  rules::Value zoneOffset(std::string_view zone, std::int64_t /*seconds*/) override {
    return zone == "Europe/Paris" ? rules::Value::integer(3600) : rules::Value();
  }

  rules::Value arguments;
  rules::Value user;
  rules::Value calls;
  rules::Value now;
  std::size_t lookups = 0;
};

}  // namespace callgate::test
