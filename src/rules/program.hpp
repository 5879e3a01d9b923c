// A compiled expression, in the subset of CEL that docs/reference/rules.md describes: a rule's
// condition, a `let` value, a list of choices or a line of a preview.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rules/reads.hpp"
#include "rules/shape.hpp"
#include "rules/tree.hpp"
#include "text/pattern.hpp"

namespace callgate::rules {

struct Binding;
struct Program;

enum class Variable : std::uint8_t {
  kArguments,
  kUser,
  kCalls,
  kAudience,
  kNow,
  kHistory,
  kSubject
};

/// The names of the variables, in the same order. kSubject is named by Declarations::subject.
inline constexpr std::string_view kVariables[] = {"args",     "user", "calls",
                                                  "audience", "now",  "history"};

/// What an expression may name. Only the shapes are kept after compiling.
class Declarations {
 public:
  struct Let {
    /// What Inputs::let() will be asked for.
    std::size_t position;
    /// Null if it has not been compiled.
    const Program* program;
  };

  /// Of a tool.
  struct Shapes {
    const Shape* arguments;
    const Shape* result;
    /// Its `let` values, as its history keeps them.
    const Shape* values;
  };

  /// For kArguments, kUser or kSubject.
  virtual const Shape& shapeOf(Variable variable, Work& memory) = 0;
  virtual Shapes shapesOf(std::string_view tool, Work& memory) = 0;
  virtual bool hasTool(std::string_view name) = 0;
  virtual std::optional<Let> findLet(std::string_view name) = 0;
  /// These two are for suggesting a name.
  virtual std::vector<std::string_view> toolNames() = 0;
  virtual std::vector<std::string_view> letNames() = 0;

  /// The name of the variable that only some expressions have, "response" or "result"; or empty.
  /// It hides a `let` of that name.
  std::string_view subject;

 protected:
  ~Declarations() = default;
};

/// What an expression reads. Any answer may be an error, and all but the first may be pending.
class Inputs {
 public:
  /// Any but kHistory.
  virtual Value variable(Variable variable) = 0;
  virtual Value let(std::size_t position) = 0;
  virtual Value history(std::string_view tool) = 0;
  virtual Value lookUp(std::string_view tool, const Value& arguments) = 0;
  /// The seconds that a named zone is ahead of UTC, at so many seconds since 1970.
  virtual Value zoneOffset(std::string_view zone, std::int64_t seconds) = 0;

  static constexpr char kWasTrue = 1;
  static constexpr char kWasFalse = 2;

  /// If this is set, each condition adds one of those bits at its number: its position in its
  /// program's `conditions`, after `firstCondition`. One that meets an absent value is false.
  char* coverage = nullptr;

 protected:
  ~Inputs() = default;
};

/// What is wrong with an expression: a sentence that gives the column, and the bytes that it means.
struct Mistake {
  std::string message;
  Range range;
};

struct Program {
  /// The program, or nullptr and the first mistake. `loadWork` is charged for the patterns, names
  /// and shapes that it holds. It must be able to give one of the `expected` kinds, and with
  /// kBooleans alone it is a condition.
  static std::unique_ptr<Program> compile(std::string_view source, Declarations& declarations,
                                          json::Budget& loadWork, Mistake& mistake,
                                          Kinds expected = kAnyKind);

  Program();
  ~Program();

  const Reads& reads() const { return read; }

  /// The value may refer to this program, and means nothing once `work` is exhausted.
  Value evaluate(Inputs& inputs, Work& work) const;

  /// For its owner to set: where it stands, and how many conditions other programs have before it.
  std::string path;
  std::size_t firstCondition = 0;

  /// Holds the text, the tree, and the tables and shapes below.
  Work memory;
  std::string_view text;
  Tree tree;

  // What the binder found.
  Binding* bindings = nullptr;
  std::vector<std::unique_ptr<text::Pattern>> patterns;
  /// Each part that is true or false: the whole of a condition, an operand of `&&` or `||`, and the
  /// test of a `?:` or a macro.
  std::vector<const Node*> conditions;
  /// The most variables of macros within one another.
  std::size_t locals = 0;
  /// The nesting of its operations and of those in the `let` values that it reads.
  std::size_t height = 0;

  // What the checker found.
  const Shape* shape = nullptr;
  /// By node: schemas allow that a field is missing here, or that an operand is of another kind. So
  /// that is an absence, and no fault.
  bool* isTolerant = nullptr;

  Reads read;
  Lineage lineage;
};

/// Where an error arose, and the first values that the operation was given.
struct Cause {
  std::string_view reason;
  const Program* program;
  const Node* node;
  Value given[2];
  std::size_t count;
};

/// For an error's owner: its reason, with the values that led to it. It quotes no list or map.
std::string explain(const Cause& cause);

}  // namespace callgate::rules
