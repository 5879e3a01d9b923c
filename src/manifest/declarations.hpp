// What the expressions of one tool may name: its arguments, the other tools and their history, and
// `let` values. The manifest's `let` values come first in position, and the tool's own follow.
#pragma once

#include "manifest/manifest.hpp"

namespace callgate::manifest {

class Declarations final : public rules::Declarations {
 public:
  /// `tool` is null for the manifest's own `let`.
  Declarations(const Manifest& manifest, const Tool* tool) : manifest_(manifest), tool_(tool) {}

  rules::Kinds kindsAt(const rules::Path& place) override;
  bool hasField(const rules::Path& owner, std::string_view name) override;
  std::vector<std::string_view> fieldsAt(const rules::Path& owner) override;
  std::optional<Let> findLet(std::string_view name) override;

 private:
  /// The schema that `place` lies in, or nullptr. Leaves the way from its top in `inner`.
  const schema::Schema* schemaOf(const rules::Path& place,
                                 std::span<const std::string>& inner) const;

  const Manifest& manifest_;
  const Tool* tool_;
};

}  // namespace callgate::manifest
