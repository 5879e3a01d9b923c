// The passes over an expression, in order: parse, bind, check, gather what it reads, evaluate.
// Each of the first three reports a mistake to the Source, and none runs after a mistake.
#pragma once

#include <cstdint>

#include "rules/program.hpp"
#include "rules/source.hpp"
#include "rules/tree.hpp"

namespace callgate::rules {

struct Function;

/// How a node is evaluated.
enum class Step : std::uint8_t {
  kLiteral,
  kVariable,
  /// A variable of a macro.
  kLocal,
  kLet,
  /// `history.tool`.
  kHistory,
  /// `map.name` or `map['name']`.
  kField,
  kAnd,
  kOr,
  kConditional,
  kList,
  kMap,
  /// A function or operator, on the values of its operands.
  kCall,
  /// The same on a list of those values, as `min(a, b)` is.
  kCallOnList,
  kLookup,
  kHas,
  kOrValue,
  kAll,
  kExists,
  kExistsOne,
  kFilter,
  kTransform,
  kSortBy,
};

/// What the binder found a node to mean.
struct Binding {
  Step step = Step::kLiteral;
  /// Its value is `value`, whatever its step.
  bool isConstant = false;
  /// A field that is not there is absent, because this is `map['name']` or follows a `.?`.
  bool mayLack = false;
  /// For a macro: its variables, which are the operands after the first.
  std::uint8_t variables = 0;
  /// For a macro: its variable is used as an index, so it is meant to go over a map's keys.
  bool takesKeys = false;
  /// Which variable, `let` or local it reads, or the first local that a macro sets.
  std::size_t slot = 0;
  /// One more than its position in Program::conditions, or 0.
  std::size_t condition = 0;
  const Function* function = nullptr;
  /// For `matches` with a literal pattern.
  const text::Pattern* pattern = nullptr;
  /// For a `let` that has been compiled.
  const Program* let = nullptr;
  /// A constant, or the name of a field or tool.
  Value value;
};

/// What the passes of one compilation share.
struct Compilation {
  Program& program;
  Declarations& declarations;
  Source& source;
  Kinds expected;
  json::Budget& loadWork;
};

/// The nodes and literals are kept by `memory`.
Tree parse(Source& source, Work& memory);

/// Finds what each name means, builds the constants, and lists the conditions.
void bind(const Compilation& compilation);

/// Works out the shape of each node, and refuses what could only be a mistake.
void check(const Compilation& compilation);

void gatherReads(const Compilation& compilation);

/// `inputs` may be null for a node whose operands are constants.
Value evaluate(const Program& program, const Node& node, Inputs* inputs, Work& work);

}  // namespace callgate::rules
