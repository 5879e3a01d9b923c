// A tool's business rules: when each applies, and which of them a page may know.
#pragma once

#include <span>
#include <string>

#include "gate/gate.hpp"
#include "gate/node.hpp"
#include "rules/rule.hpp"

namespace callgate::gate {

struct ToolRule {
  rules::Rule condition;
  std::string message;
  bool isPrivate;
  /// The other tools that its text names through `calls`. They belong to the same manifest.
  std::vector<const Tool*> namedTools;
};

/// Loads the `rules` key of each of `sources` into the manifest's tool at the same position.
void loadRules(std::span<const Node> sources, Manifest& manifest);

/// Adds a problem for each rule that applies in this context and does not hold.
void checkRules(const Gate& gate, const Tool& tool, const json::Value& arguments,
                const Context& context, json::Budget& budget, json::Problems& problems);

/// The resolved rules that are not private and name no tool hidden from `audience`.
json::Value publicRules(const Tool& tool, std::string_view audience);

}  // namespace callgate::gate
