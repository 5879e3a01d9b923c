// One event being applied to one call.
#pragma once

#include <string_view>

#include "gate/gate.hpp"
#include "json/value.hpp"

namespace callgate::dispatch {

using json::flagAt;
using json::textAt;
using json::Value;

inline constexpr std::string_view kWaiting = "needs_confirmation";

struct Step {
  /// "" for a new call.
  std::string_view status() const { return textAt(call, "status"); }
  bool waitsFor(std::string_view party) const;

  /// Journals `status` and tells the caller of it, but leaves the call as it is.
  void note(std::string_view status, std::string_view reason = {});

  /// The same, and the call takes that status.
  void moveTo(std::string_view status, std::string_view reason = {});

  /// Gives the entry one problem, which concerns the whole call.
  void explain(std::string_view code, std::string_view message);

  /// Hides in `value` the `askVisitor` values of `arguments`.
  void conceal(std::string_view arguments, Value& value) const;

  /// Null if the manifest no longer has it, or never did.
  const gate::Tool* tool;
  const Value& event;
  Value call;
  Value entry = {};
  std::string_view action = {};
  std::string_view error = {};
  /// A mistake in the manifest that changed no outcome, for its owner.
  std::string fault = {};
};

// Until a call starts (admission.cpp).

void propose(Step& step);
void checkEdit(Step& step);
void confirm(Step& step);
void approve(Step& step);

// Once it has started (ending.cpp).

void takeResult(Step& step, std::string_view returned);
void takeRefusal(Step& step, Value message);
void takeException(Step& step);
void giveUp(Step& step, std::string_view reason = {});
void settle(Step& step);

}  // namespace callgate::dispatch
