// What a check answers.
#pragma once

#include <cstdint>
#include <string>

#include "gate/context.hpp"

namespace callgate::gate {

enum class Decision : std::uint8_t { kAllow, kConfirm, kDeny };

struct Verdict {
  Decision decision() const;

  /// Who is to be asked, if the decision is kConfirm.
  Confirm confirmBy() const;

  /// A member of `findings`, added as null if it is not there.
  json::Value& finding(std::string_view key);

  /// Null for a tool that is unknown or outside the audience. It belongs to the gate.
  const Tool* tool = nullptr;
  /// The declared name, or else the one that was asked for, shortened.
  std::string name;
  /// The text that was checked, repairs included.
  std::string arguments;
  /// The call is denied if there is one, so adding one refuses it.
  json::Problems problems;
  json::Problems repairs;
  /// The `otherwise: staff` rules that are false, and whether the visitor has had their say first.
  json::Problems escalation;
  bool awaitsStaff = false;
  /// What else it has, such as `preview` and `choices`, as js/core/types.ts describes them.
  json::Value findings;
  /// The same for what every check with records has, as JSON text, since a document would cost more
  /// than the check: `lookups` and `needs`, each member after a comma; and `values`, if not empty.
  std::string records;
  std::string values;
};

/// Appends the verdict as the JSON that js/core/verdict.ts takes. Its one line break, if any, comes
/// before `values`, which is last, so that a host need not parse whole records until it wants them.
void appendVerdict(std::string& out, const Verdict& verdict, bool withArguments = true);

}  // namespace callgate::gate
