// A tool's `let`, `rules`, `choices`, `preview` and `view`, compiled. docs/policy.md describes
// them.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "json/value.hpp"
#include "rules/program.hpp"

namespace callgate::manifest {

/// The keys of an item, in a line of a preview or a view.
inline constexpr std::string_view kItemKeys[] = {"text", "detail", "amount", "url", "image"};

/// One expression of a manifest, with what is written beside it.
struct Clause {
  Clause();
  Clause(Clause&&) noexcept;
  ~Clause();

  /// Whether it depends on what only the server has: a record, `history` or the values of `once`.
  bool needsRecords() const { return isOnce || reads.hasRecords(); }

  /// A `let`'s name, or the pointer that choices are for.
  std::string name;
  /// Null only in a manifest that did not load.
  std::unique_ptr<rules::Program> program;
  /// For a line of a preview that is an amount.
  std::unique_ptr<rules::Program> currency;
  /// A rule's message or a line's label: text, or text by language.
  json::Value text;
  /// What its programs read, and the values that a rule's message names.
  rules::Reads reads;
  bool isPrivate = false;
  /// A rule whose program gives the value of `once`, and not a condition.
  bool isOnce = false;
  /// `otherwise: staff`, and `otherwise: log`.
  bool escalates = false;
  bool isLogged = false;
};

using Clauses = std::vector<Clause>;

struct Policy {
  bool isEmpty() const {
    return lets.empty() && rules.empty() && choices.empty() && preview.empty();
  }

  Clauses lets;
  Clauses rules;
  Clauses choices;
  Clauses preview;
  /// The lines of `view`, which are evaluated once the call has a result.
  Clauses view;
  /// All that the clauses above read, and the part that a message, a choice or a line displays.
  rules::Reads reads;
  rules::Reads shown;
};

/// The position of the clause with this name, or the number of clauses.
std::size_t positionOf(const Clauses& clauses, std::string_view name);

/// Whether it reads what only the host of a check can give: records, `calls` or a named time zone.
bool needsHost(const rules::Reads& reads);

/// Whether any of these top-level properties of `args` is read.
bool readsAny(const rules::Reads& reads, std::span<const std::string> properties);

}  // namespace callgate::manifest
