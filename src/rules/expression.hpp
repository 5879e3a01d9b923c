// A rule as a tree, and the three passes over it: parse, resolve, evaluate.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "rules/rule.hpp"
#include "rules/source.hpp"
#include "rules/value.hpp"
#include "text/pattern.hpp"

namespace callgate::rules {

/// A method's receiver is its first operand.
enum class Operation : std::uint8_t {
  kLiteral,
  kVariable,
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
  kSum,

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

/// The first variables, in the order of their slots. Those of macros follow, outermost first.
enum Slot : std::uint8_t { kArguments, kUser, kCalls, kAudience, kNow, kInputCount };

struct Expression {
  using Pointer = std::unique_ptr<Expression>;

  Operation operation = Operation::kLiteral;
  /// Where it stands in the source, in bytes.
  std::size_t offset = 0;
  /// The longest way down to a leaf. It bounds the recursion of every pass.
  std::size_t height = 0;
  std::vector<Pointer> operands;
  /// A literal's value, or the name of a variable or function.
  Value value;
  std::size_t slot = 0;
  /// For `matches` with a literal pattern.
  std::optional<text::Pattern> pattern;
};

/// The tree, which means nothing if `source` has failed.
Expression::Pointer parse(Source& source);

/// Binds each name to its variable or function, and checks fields, tools and literal arguments.
Reads resolve(Expression& root, const Declarations& declarations, Source& source);

/// The value may refer to `root` and `inputs`. It means nothing once `budget` is exhausted.
Value evaluate(const Expression& root, const Inputs& inputs, json::Budget& budget);

}  // namespace callgate::rules
