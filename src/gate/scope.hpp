// The values that a tool's expressions read, for one call at one time.
#pragma once

#include <string>
#include <string_view>

#include "gate/gate.hpp"
#include "gate/records.hpp"
#include "rules/program.hpp"

namespace callgate::gate {

/// One round of one check, as the parts of a policy share it.
struct Check {
  const Gate& gate;
  const Tool& tool;
  const Context& context;
  rules::Value arguments;
  rules::Work& work;
  Records& records;
  /// Where faults are noted for the owner, if anywhere.
  Verdict* verdict = nullptr;
};

class Scope final : public rules::Inputs {
 public:
  Scope(const Check& given, std::int64_t now);

  /// What `program` gives. If that is pending, so is the verdict.
  rules::Value evaluate(const rules::Program& program);

  /// The `let` with this name, in the same way; or nothing.
  std::optional<rules::Value> named(std::string_view name);

  /// For what is evaluated once the call has run: takes the tool's own `let` values from a
  /// verdict's `values`, where working them out again would need records.
  void recall(const rules::Value& values);

  /// Adds `{name, value}` or `{name, error}` to `trace` for each `let` that was read.
  void describe(json::Value& trace) const;

  /// Whether text made from what `reads` names must be kept from this check's problems.
  bool mustHide(const rules::Reads& reads) const;

  /// Adds a problem with the code `rule`. If `cause` is a fault, it is a `rule_error` instead, with
  /// a message that says nothing of it, and the fault is noted.
  json::Problem& report(json::Problems& problems, std::string_view path, std::string_view message,
                        const rules::Value& cause) const;

  /// Adds a fault to the verdict's `faults`. One that has no place yet is put at the whole of the
  /// last expression that was evaluated. Any other value is ignored.
  void noteFault(const rules::Value& fault) const;

  /// Puts such faults at `program` instead.
  void blame(const rules::Program& program) { last_ = &program; }

  const Check& check;
  /// What `response` or `result` is, for an expression that was compiled with one.
  rules::Value subject;

 private:
  struct Memo {
    rules::Value value;
    bool isKnown = false;
  };

  rules::Value variable(rules::Variable variable) override;
  rules::Value let(std::size_t position) override;
  rules::Value history(std::string_view tool) override;
  rules::Value lookUp(std::string_view tool, const rules::Value& arguments) override;
  rules::Value zoneOffset(std::string_view zone, std::int64_t seconds) override;

  rules::Value settled(const rules::Value& value) const;
  const manifest::Clause& letAt(std::size_t position) const;

  std::int64_t now_;
  rules::Value calls_;
  Memo user_;
  const rules::Program* last_ = nullptr;
  std::span<Memo> lets_;
};

}  // namespace callgate::gate
