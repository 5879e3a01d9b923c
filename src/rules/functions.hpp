// The operators, functions and macros of the language. Each is declared once, with its name, its
// types and its code, in the table that ends its family's file.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "rules/data.hpp"
#include "rules/passes.hpp"

namespace callgate::rules {

/// A function being applied. Each operand is of a kind that the function takes.
struct Call {
  const Value& operator[](std::size_t position) const { return operands[position]; }

  const Value* operands;
  std::size_t count;
  /// The function's own.
  int variant;
  /// See Program::isTolerant.
  bool isTolerant;
  const text::Pattern* pattern;
  Inputs* inputs;
  Work& work;
};

/// A function being checked. Each operand may be of a kind that the function takes.
struct Typing {
  const Shape& operator[](std::size_t position) const { return *operands[position]; }

  /// The items of the first operand, or nullptr if none can be of these kinds.
  const Shape* items(Kinds wanted);

  /// Says what is wrong, with the operand at `position` or else with the call. Answers nullptr.
  const Shape* refuse(std::initializer_list<std::string_view> message,
                      std::size_t position = SIZE_MAX) const;

  const Shape* const* operands;
  const Node& node;
  int variant;
  bool& isTolerant;
  Source& source;
  Work& memory;
};

enum class Form : std::uint8_t { kFunction, kMethod, kEither, kOperator };

/// What the passes must know of a function besides its types.
enum class Trait : std::uint8_t {
  kNone,
  /// It is applied at load to a literal, so that a malformed one is a mistake.
  kFolded,
  /// Its second operand is a pattern; or a time zone, and then it is folded without one.
  kPattern,
  kZone,
  /// It tells whether its first two operands match, so it can prove a record to be the user's.
  kMatching,
  /// Given several values, it takes them as one list.
  kVariadic,
};

/// The most operands that a function takes, as in `text.replace(old, new)`.
inline constexpr std::size_t kMaxOperands = 3;

struct Function {
  const char* name;
  Form form;
  /// What goes between the parentheses, for messages.
  const char* parameters;
  /// The kinds of each operand, counting a method's receiver, and how many it needs. Where numbers
  /// are taken and texts are not, decimal text is given as its number.
  Kinds takes[kMaxOperands];
  std::uint8_t fewest;
  Kinds gives;
  Value (*run)(const Call&);
  /// Tells apart the functions that share their code.
  int variant = 0;
  /// For a shape that `gives` cannot say, or operands that must suit one another.
  const Shape* (*type)(Typing&) = nullptr;
  Trait trait = Trait::kNone;
};

using Functions = std::span<const Function>;

Functions comparisonFunctions();
Functions collectionFunctions();
Functions mathFunctions();
Functions conversionFunctions();
Functions stringFunctions();
Functions timeFunctions();

// What the families share.

inline constexpr std::string_view kNoSuchField = "The value has no such field.";

/// A mismatch, or an absence if `value` is null. If it is an error, it is that error.
Value refusal(const Value& value);

/// The same where a number is wanted, for which decimal text would have done.
Value notANumber(const Value& value);

/// `==`, but that values of different kinds are simply unequal.
bool alike(const Value& left, const Value& right, Work& work);

/// Negative, zero or positive as `<` has it; or else an error.
Value order(const Value& left, const Value& right, Work& work);

/// What a map has under a key, or under the number or text that is equal to it; or nullptr.
const Value* findKey(const Value& map, const Value& key, Work& work);

/// Whether a map has keys, and each is a whole number of at most `digits`. PHP writes a list that
/// way once items have been taken out of it.
bool hasPositionsForKeys(const Value& map, std::size_t digits, Work& work);

inline constexpr std::string_view kFilteredList =
    "This map may be a list that lost items, as PHP writes one. Return a list, as with "
    "array_values, or declare the map in a schema.";

/// `list`, in the order of `keys`. Items with equal keys keep their order.
Value sorted(const Value& list, const Value& keys, Work& work);

/// Where `sought` is in `list`, or -1.
Value positionIn(const Value& list, const Value& sought, const Call& call);

/// The shape of a comparison, or nullptr if no two such values can be equal.
const Shape* typeEquality(Typing& typing, const Shape& left, const Shape& right);

/// The shape of the field that `name` names, or nullptr and a mistake.
const Shape* fieldOf(const Shape& owner, const Node& name, Source& source, Work& memory);

/// The second operand of a call, if that is a time zone and a literal; or nullptr.
const Node* literalZone(const Node& node, const Binding& binding);

std::int64_t secondsSince1970(const Value& timestamp, json::Budget& budget);
std::string timestampText(const Value& timestamp, json::Budget& budget);

/// `result` of adding a duration to `timestamp`, as a date too if that is and the days are whole.
Value keepingDate(const Value& timestamp, const Value& result, Work& work);

/// The seconds that "UTC" or an offset such as "+01:00" is ahead of UTC.
std::optional<std::int64_t> readZone(std::string_view zone);

/// Whether it has the form of "Europe/Paris". Only the host knows whether there is such a zone.
bool isZoneName(std::string_view zone);

}  // namespace callgate::rules
