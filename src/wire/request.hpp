// What is sent to a provider: the tools that it is told of, and a whole request.
#pragma once

#include "gate/gate.hpp"
#include "json/problem.hpp"
#include "wire/format.hpp"

namespace callgate::wire {

struct Declarations {
  /// The value of a request's `tools`.
  Value tools;
  /// `unseen_keyword`, `not_strict`, `refused_name` and `too_many_tools`, with places in the
  /// manifest.
  json::Problems warnings;
};

/// Reads only the options' `audience` and `strict`. A tool that cannot be strict is declared loose.
Declarations declare(const gate::Gate& gate, const Format& format, const RequestOptions& options);

/// The request's body; or null and a problem (code `history`) if `messages` holds anything but
/// text, calls, results and the model's own reasoning.
Value buildRequest(const gate::Gate& gate, const Format& format, const RequestOptions& options,
                   Value messages, json::Problems& problems);

}  // namespace callgate::wire
