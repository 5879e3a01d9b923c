// Rewrites combinations of schemas as one object, where a provider accepts no `allOf`, `anyOf` or
// `oneOf`. The model may then not see some constraints, but the gate still enforces them.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "json/limits.hpp"
#include "json/problem.hpp"
#include "wire/values.hpp"

namespace callgate::wire {

class Flattener {
 public:
  /// `hidden` are the properties at the top that the model must not hear of. Each keyword that is
  /// left out is reported to `unseen`.
  Flattener(const Value& definitions, std::span<const std::string> hidden, json::Problems& unseen)
      : definitions_(definitions), hidden_(hidden), unseen_(unseen) {}

  /// Merges a schema's `$ref` and `allOf` into it.
  void combine(Value& schema, std::string_view path);

  /// Replaces `anyOf` and `oneOf` with the properties of all their branches, and says in the
  /// description which go together.
  void flattenUnion(Value& schema, std::string_view path);

  /// Makes the top of a schema a plain object, with no mention of a hidden property.
  void flattenRoot(Value& schema);

  /// Reports a keyword that is left out of the model's copy.
  void reportDropped(std::string_view path, std::string_view keyword);

  /// Whether a property that only some branches declare was moved to the parent schema.
  bool hasLifted() const { return lifted_; }

  /// Whether there was more to merge than kMaxSchemaMerges.
  bool gaveUp() const { return budget_.exhausted(); }

 private:
  void merge(Value& into, Value& from, std::string_view path);
  void flattenBranches(Value& schema, Value& branches, std::string_view path);
  /// Adds a branch's property to the parent `schema`, unless that describes it already.
  void lift(Value& schema, std::string_view name, Value&& property);
  bool isHidden(std::string_view name) const;
  bool mayMentionHidden(const Value& value) const;

  const Value& definitions_;
  std::span<const std::string> hidden_;
  json::Problems& unseen_;
  json::Budget budget_{json::kMaxSchemaMerges};
  bool lifted_ = false;
};

}  // namespace callgate::wire
