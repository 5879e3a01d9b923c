// What the expressions of one tool may name: its arguments, the other tools and their history, and
// `let` values. The manifest's `let` values come first in position, and the tool's own follow.
#pragma once

#include "manifest/manifest.hpp"

namespace callgate::manifest {

class Declarations final : public rules::Declarations {
 public:
  /// `tool` is null for the manifest's own `let`.
  Declarations(const Manifest& manifest, const Tool* tool) : manifest_(manifest), tool_(tool) {}

  const rules::Shape& shapeOf(rules::Variable variable, rules::Work& memory) override;
  Shapes shapesOf(std::string_view name, rules::Work& memory) override;
  bool hasTool(std::string_view name) override;
  std::optional<Let> findLet(std::string_view name) override;
  std::vector<std::string_view> toolNames() override;
  std::vector<std::string_view> letNames() override;

  /// Treats the tool's own `let` values as not compiled, so that what they read is not counted.
  bool hidesOwnLets = false;

 private:
  const Manifest& manifest_;
  const Tool* tool_;
};

}  // namespace callgate::manifest
