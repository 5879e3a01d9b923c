// A program as a tree, and the three passes over it: parse, resolve, evaluate.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "rules/program.hpp"
#include "rules/source.hpp"
#include "rules/value.hpp"
#include "text/pattern.hpp"

namespace callgate::rules {

/// A method's receiver is its first operand.
enum class Operation : std::uint8_t {
  kLiteral,
  /// Any name, until it is resolved. Then one of kVariables, or else one of the next three.
  kVariable,
  /// The variable of a macro.
  kLocal,
  kLet,
  /// `history.tool`.
  kHistory,
  /// `name(...)` and `receiver.name(...)`, until they are resolved to one of those below.
  kFunction,
  kMethod,

  // These decide which of their operands to evaluate.
  kAnd,
  kOr,
  kConditional,
  kList,
  kMap,
  kAll,
  kExists,
  kExistsOne,
  kFilter,
  kTransform,

  // operators.cpp
  kNot,
  kNegate,
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kRemainder,
  kEqual,
  kNotEqual,
  kLess,
  kLessOrEqual,
  kGreater,
  kGreaterOrEqual,
  kIn,
  kField,
  kIndex,
  kHas,
  kSize,
  kLookup,

  // math.cpp
  kSum,
  kMinimum,
  kMaximum,
  kAbsolute,
  kRound,
  kFloor,
  kCeiling,

  // conversions.cpp
  kToBoolean,
  kToInteger,
  kToNumber,
  kToString,
  kToTimestamp,
  kToDuration,
  kIdentity,

  // strings.cpp
  kContains,
  kStartsWith,
  kEndsWith,
  kMatches,
  kLowerAscii,
  kUpperAscii,
  kTrim,
  kSubstring,
  kSplit,
  kReplace,
  kJoin,

  // time.cpp
  kGetFullYear,
  kGetMonth,
  kGetDate,
  kGetDayOfMonth,
  kGetDayOfWeek,
  kGetDayOfYear,
  kGetHours,
  kGetMinutes,
  kGetSeconds,
  kGetMilliseconds,
};

/// Whether its second operand names a variable for the operands that follow.
constexpr bool isMacro(Operation operation) {
  return operation >= Operation::kAll && operation <= Operation::kTransform;
}

struct Expression {
  using Pointer = std::unique_ptr<Expression>;

  bool isText() const { return operation == Operation::kLiteral && value.type() == Type::kString; }

  Operation operation = Operation::kLiteral;
  /// Where it stands in the source, in bytes.
  std::size_t offset = 0;
  /// The longest way down to a leaf. It bounds the recursion of every pass.
  std::size_t height = 0;
  std::vector<Pointer> operands;
  /// A literal's value, or the name of a variable, function or tool.
  Value value;
  /// Which variable or `let` it reads, or which local a macro sets.
  std::size_t slot = 0;
  /// For `matches` with a literal pattern.
  std::optional<text::Pattern> pattern;
};

/// The tree, which means nothing if `source` has failed. Its literals are kept by `work`.
Expression::Pointer parse(Source& source, Work& work);

/// Binds each name to its variable or function, and checks fields, tools and literal arguments.
void resolve(Program& program, Declarations& declarations, Source& source, json::Budget& loadWork);

/// `inputs` may be null for a tree of literals. `locals` is the most macros within one another.
Value evaluate(const Expression& root, Inputs* inputs, std::size_t locals, Work& work);

void addOnce(Names& names, std::string_view name, json::Budget& budget);

}  // namespace callgate::rules
