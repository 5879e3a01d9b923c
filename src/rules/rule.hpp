// A business rule: a condition on a call, in the subset of CEL that docs/rules.md describes.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "json/limits.hpp"
#include "json/value.hpp"
#include "schema/schema.hpp"

namespace callgate::rules {

struct Expression;

/// What a rule may name. Nothing here is kept after compiling.
struct Declarations {
  /// The schema of `args`. Without one, any field may be named.
  const schema::Schema* arguments = nullptr;
  /// The fields of `calls`.
  std::span<const std::string_view> toolNames;
  /// Charged for the patterns that it holds.
  json::Budget& patternWork;
};

/// What a rule's answer can depend on, besides `audience`.
struct Reads {
  bool user = false;
  bool calls = false;
  bool now = false;
  /// It uses `args` other than through a field that it names.
  bool allArguments = false;
  /// The top-level fields of `args` that it names.
  std::vector<std::string> arguments;
  /// If it reads `calls`: the fields that it names there, and every string that could be one.
  std::vector<std::string> tools;
};

/// The values of `args`, `user`, `calls`, `audience` and `now`.
struct Inputs {
  const json::Value& arguments;
  const json::Value& user;
  const json::Value& calls;
  std::string_view audience;
  /// Milliseconds since 1970.
  std::int64_t now;
};

class Rule {
 public:
  /// The rule, or nothing and a sentence in `error` that says what is wrong and at which column.
  static std::optional<Rule> compile(std::string_view source, const Declarations& declarations,
                                     std::string& error);

  Rule(Rule&&) noexcept;
  Rule& operator=(Rule&&) noexcept;
  ~Rule();

  const Reads& reads() const { return reads_; }

  /// Whether the rule gives `true`. If it gives no boolean at all, `error` says why. It never holds
  /// once `budget` is exhausted.
  bool holds(const Inputs& inputs, json::Budget& budget, std::string& error) const;

 private:
  Rule(std::unique_ptr<Expression> root, Reads reads);

  std::unique_ptr<Expression> root_;
  Reads reads_;
};

}  // namespace callgate::rules
