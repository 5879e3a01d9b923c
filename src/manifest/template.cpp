#include "manifest/template.hpp"

#include <algorithm>

#include "text/ascii.hpp"

namespace callgate::manifest {

std::optional<std::vector<Piece>> splitTemplate(std::string_view text) {
  std::vector<Piece> pieces;
  while (!text.empty()) {
    std::size_t length = std::min(text.find_first_of("{}"), text.size());
    if (length > 0) {
      pieces.push_back({text.substr(0, length)});
    } else if (text.starts_with("{{") || text.starts_with("}}")) {
      pieces.push_back({text.substr(0, 1)});
      length = 2;
    } else {
      const std::size_t close = text.find_first_of("{}", 1);
      if (text[0] != '{' || close == std::string_view::npos || text[close] != '}' || close == 1) {
        return std::nullopt;
      }
      pieces.push_back({text.substr(1, close - 1), true});
      length = close + 1;
    }
    text.remove_prefix(length);
  }
  return pieces;
}

bool isFormType(std::string_view contentType) {
  return text::takeAnyCase(contentType, "application/x-www-form-urlencoded");
}

}  // namespace callgate::manifest
