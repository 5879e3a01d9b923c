// What the scanner does at one schema for one kind of value, worked out on first use. References
// and allOf are flattened, and a union in which the kind leaves one branch becomes that branch.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "schema/graph.hpp"

namespace callgate::schema {

struct Plan {
  /// A property that is declared or required. Its position is its bit in the masks.
  struct Field {
    std::string_view name;
    const Node* schema;
    /// `"name":`, as it nearly always stands in the text.
    std::string opening;
  };
  static constexpr std::size_t kMaxFields = 64;

  /// No value of this kind is valid.
  bool refused = false;
  /// Some keyword is not covered: the scanner can still refuse, but cannot accept.
  bool partial = false;
  bool integersOnly = false;
  /// Every scalar of this kind is valid, fractions apart.
  bool takesAny = false;

  /// For a scalar, the schemas that ask more of it than its type.
  Nodes constraints;
  /// The most code points that a string can have.
  std::size_t maxLength = Range::kUnbounded;
  /// A string with this many bytes is valid, whatever they are.
  Range safeBytes;

  /// For a container, the schema of its members or items, and how many it may have.
  const Node* structure = nullptr;
  Range count;
  std::vector<Field> fields;
  /// The schema of any other member.
  const Node* others = nullptr;
  /// A tool may have such a member removed.
  bool mayRemoveOthers = false;
  std::uint64_t required = 0;
  /// Fields whose presence asks for more, which is left to the judge.
  std::uint64_t withDependencies = 0;

  /// One union that is left: of scalars' constraints, or of required properties.
  Nodes alternatives;
  std::vector<std::uint64_t> alternativeFields;
  bool exactlyOne = false;

  bool isMetBy(std::size_t matches) const { return exactlyOne ? matches == 1 : matches > 0; }
};

class Plans {
 public:
  explicit Plans(const Graph& graph) : graph_(graph), plans_(graph.nodes.size() * kKinds) {}

  const Graph& graph() const { return graph_; }

  const Plan& of(const Node& node, json::Kind kind) {
    std::unique_ptr<Plan>& plan = plans_[(node.id * kKinds) + static_cast<std::size_t>(kind)];
    if (!plan) [[unlikely]] {
      build(plan, node, kind);
    }
    return *plan;
  }

 private:
  static constexpr std::size_t kKinds = 6;

  void build(std::unique_ptr<Plan>& plan, const Node& node, json::Kind kind) const;

  const Graph& graph_;
  std::vector<std::unique_ptr<Plan>> plans_;
};

}  // namespace callgate::schema
