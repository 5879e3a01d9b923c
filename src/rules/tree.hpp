// An expression as it was written. The parser builds the tree and nothing changes it afterwards:
// each later pass keeps what it learns in a table of its own, by the nodes' ids.
#pragma once

#include <cstdint>
#include <span>

#include "rules/value.hpp"

namespace callgate::rules {

/// Bytes of an expression's text.
struct Range {
  std::size_t start = 0;
  std::size_t end = 0;
};

enum class Syntax : std::uint8_t {
  kLiteral,
  kName,
  /// `operand.name` and `operand[key]`.
  kField,
  kIndex,
  /// `name(...)` and `receiver.name(...)`, whose receiver is the first operand.
  kFunction,
  kMethod,
  kOperator,
  /// A whole chain of `&&`, or of `||`.
  kAnd,
  kOr,
  kConditional,
  kList,
  /// Each key is followed by its value.
  kMap,
};

struct Node {
  std::span<const Node* const> operands() const { return {children, count}; }
  const Node& operator[](std::size_t position) const { return *children[position]; }
  bool isText() const { return syntax == Syntax::kLiteral && value.type() == Type::kString; }

  Syntax syntax = Syntax::kLiteral;
  /// It is written `.?name` or `[?key]`.
  bool isOptional = false;
  /// From 0, within its tree.
  std::size_t id = 0;
  /// All of its text, and the name or symbol that a message about it points at.
  Range range;
  Range mark;
  /// The longest way down to a leaf. It bounds the recursion of every pass.
  std::size_t height = 0;
  const Node** children = nullptr;
  std::size_t count = 0;
  /// A literal's value, or the name of a variable, field, function or operator.
  Value value;
};

/// Whether it is a chain of fields and indexes in which one is optional. As in CEL, all that
/// follows that one is optional too.
bool isOptionalChain(const Node& node);

struct Tree {
  const Node* root = nullptr;
  /// The number of nodes.
  std::size_t size = 0;
};

}  // namespace callgate::rules
