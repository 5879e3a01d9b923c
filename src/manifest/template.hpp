// Text with `{property}` and `{user.field}` placeholders. `{{` and `}}` stand for braces.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace callgate::manifest {

inline constexpr std::string_view kUserPrefix = "user.";

struct Piece {
  /// Literal text, or the name between the braces. It points into the template.
  std::string_view text;
  bool isPlaceholder = false;
};

/// Nothing if a brace is unmatched or a placeholder empty.
std::optional<std::vector<Piece>> splitTemplate(std::string_view text);

/// Whether a body with this `content-type` is sent as a form.
bool isFormType(std::string_view contentType);

}  // namespace callgate::manifest
