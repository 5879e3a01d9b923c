// As much of a GraphQL document as a manifest needs. The service judges the rest.
#pragma once

#include <string_view>
#include <vector>

namespace callgate::manifest {

struct GraphqlVariable {
  /// Without its `$`. It points into the document.
  std::string_view name;
  bool hasDefault = false;
};

struct Graphql {
  bool hasMutation = false;
  /// Those that its operations declare.
  std::vector<GraphqlVariable> variables;
};

Graphql readGraphql(std::string_view document);

}  // namespace callgate::manifest
