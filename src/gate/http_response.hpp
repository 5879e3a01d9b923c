// What a service's response means for an `http` call. `done` means that it happened, so a write is
// `unknown` unless the response shows either that it did or that it did not.
#pragma once

#include <string>
#include <string_view>

#include "gate/gate.hpp"

namespace callgate::gate {

struct Exchange {
  /// The call's checked arguments.
  std::string_view arguments;
  /// `{status, headers, isLookup, values}`, where `values` has the tool's `let` values.
  std::string_view details;
  /// JSON, or any other text.
  std::string_view body;
};

struct Meaning {
  /// "done", "failed" or "unknown".
  std::string_view status;
  /// The untrimmed result of a call that is done, as JSON.
  std::string value = "null";
  /// For the model. It holds no more of the body than `result.model` lists.
  std::string refusal;
  /// For the owner alone.
  std::string fault;
};

Meaning readResponse(const Gate& gate, const Tool& tool, const Context& context,
                     const Exchange& exchange);

}  // namespace callgate::gate
