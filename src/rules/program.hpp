// A compiled expression, in the subset of CEL that docs/rules.md describes: a rule's condition, a
// `let` value, a list of choices or a line of a preview.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "json/value.hpp"
#include "rules/value.hpp"

namespace callgate::rules {

struct Expression;
class Program;

using Names = std::vector<std::string>;

/// A place in what an expression can name, through field names; "*" is any item. It starts with
/// "args", "calls", "history", "lookup" (then a tool, then its arguments) or "let".
using Path = std::vector<std::string>;

/// One bit for each json::Kind, and then for what JSON cannot hold.
using Kinds = std::uint8_t;
inline constexpr Kinds kAnyKind = 0xFF;

constexpr Kinds bitOf(json::Kind kind) {
  return static_cast<Kinds>(1U << static_cast<unsigned>(kind));
}

/// What an expression may name. Nothing of it is kept after compiling.
class Declarations {
 public:
  struct Let {
    /// What Inputs::let() will be asked for.
    std::size_t position;
    /// Null if it has not been compiled.
    const Program* program;
  };

  virtual Kinds kindsAt(const Path& place) = 0;
  virtual bool hasField(const Path& owner, std::string_view name) = 0;
  /// To suggest one.
  virtual std::vector<std::string_view> fieldsAt(const Path& owner) = 0;
  virtual std::optional<Let> findLet(std::string_view name) = 0;

  /// The name of the variable that only some expressions have, "response" or "result"; or empty.
  /// It hides a `let` of that name.
  std::string_view subject;

 protected:
  ~Declarations() = default;
};

/// What an expression's value can depend on, directly or through `let`, besides `audience`.
struct Reads {
  /// Whether it takes more than a page or a caller may know.
  bool hasRecords() const { return !lookups.empty() || !history.empty(); }

  void add(const Reads& other, json::Budget& budget);

  bool user = false;
  bool calls = false;
  bool now = false;
  /// It uses `args` other than through a field that it names.
  bool allArguments = false;
  /// The top-level fields of `args` that it names.
  Names arguments;
  /// The fields of `calls` that it names, and if it uses `calls` otherwise, every string in it.
  Names tools;
  /// Tools, by how they are read.
  Names lookups;
  Names history;
  /// If it reads `history`: every field that it names, of anything.
  Names fields;
  Names lets;
  /// The time zones that it names with a literal.
  Names zones;
};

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

 protected:
  ~Inputs() = default;
};

class Program {
 public:
  /// The program, or nullptr and a sentence in `error` that says what is wrong and at which column.
  /// `loadWork` is charged for the patterns and names that it holds.
  static std::unique_ptr<Program> compile(std::string_view source, Declarations& declarations,
                                          json::Budget& loadWork, std::string& error);

  Program();
  ~Program();

  const Reads& reads() const { return reads_; }

  /// The value may refer to this program, and means nothing once `work` is exhausted.
  Value evaluate(Inputs& inputs, Work& work) const;

 private:
  friend class Resolver;

  /// The memory of its literals.
  Work constants_;
  std::unique_ptr<Expression> root_;
  Reads reads_;
  /// Where its value comes from, if that is known.
  std::optional<Path> place_;
  /// The most macros within one another.
  std::size_t locals_ = 0;
  /// The nesting of its operations and of those in the `let` values that it reads.
  std::size_t height_ = 0;
};

}  // namespace callgate::rules
