#include "manifest/graphql.hpp"

#include "text/ascii.hpp"

namespace callgate::manifest {
namespace {

std::string_view takeName(std::string_view& rest) {
  std::size_t length = 0;
  while (length < rest.size() && (text::isAlphanumeric(rest[length]) || rest[length] == '_')) {
    ++length;
  }
  return text::takeFirst(rest, length);
}

/// Takes what follows a string's opening `quotes`, up to its end.
void skipString(std::string_view& rest, std::string_view quotes) {
  while (!rest.empty() && !text::take(rest, quotes)) {
    text::takeFirst(rest, rest.front() == '\\' ? 2 : 1);
  }
}

}  // namespace

Graphql readGraphql(std::string_view document) {
  Graphql found;
  int depth = 0;
  bool startsDefinition = true;
  for (std::string_view rest = document; !rest.empty();) {
    if (const std::string_view name = takeName(rest); !name.empty()) {
      found.hasMutation |= startsDefinition && name == "mutation";
      startsDefinition = false;
      continue;
    }
    const char mark = text::takeFirst(rest, 1).front();
    if (mark == '#') {
      text::takeUntil(rest, "\r\n");
    } else if (mark == '"') {
      skipString(rest, text::take(rest, R"("")") ? R"(""")" : "\"");
    } else if (mark == '{' || mark == '}') {
      depth += mark == '{' ? 1 : -1;
      startsDefinition = depth == 0;
    } else if (mark == '$' && depth == 0) {
      found.variables.push_back({takeName(rest)});
    } else if (mark == '=' && !found.variables.empty()) {
      found.variables.back().hasDefault = true;
    }
  }
  return found;
}

}  // namespace callgate::manifest
