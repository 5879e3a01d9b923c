// A tool's business rules: when each applies, and which of them a page may know.
#pragma once

#include <span>
#include <string>

#include "manifest/manifest.hpp"
#include "manifest/node.hpp"
#include "rules/rule.hpp"

namespace callgate::manifest {

struct ToolRule {
  rules::Rule condition;
  std::string message;
  bool isPrivate;
  /// The other tools that its text names through `calls`. They belong to the same manifest.
  std::vector<const Tool*> namedTools;
};

/// Loads the `rules` key of each of `sources` into the manifest's tool at the same position.
void loadRules(std::span<const Node> sources, Manifest& manifest);

/// The resolved rules that are not private and name no tool hidden from `audience`.
json::Value publicRules(const Tool& tool, std::string_view audience);

}  // namespace callgate::manifest
