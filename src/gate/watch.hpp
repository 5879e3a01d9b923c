// A call that is still being streamed.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "gate/gate.hpp"
#include "schema/stream.hpp"

namespace callgate::gate {

/// Reports a call's growth, and the point from which Gate::check must deny it however it goes on.
/// The gate must outlive it.
class Watch {
 public:
  Watch(const Gate& gate, std::string_view name, const Context& context);

  /// The declared name, or else the one that was asked for, shortened.
  const std::string& name() const { return verdict_.name; }

  /// Reads on. `arguments` is everything so far, so it must begin with the previous call's text.
  void advance(std::string_view arguments, std::vector<schema::Progress>& progress);

  /// Empty while the call can still be allowed. An unknown tool is refused from the start.
  const json::Problems& refusal() const { return verdict_.problems; }

 private:
  Verdict verdict_;
  std::unique_ptr<schema::Stream> stream_;
};

}  // namespace callgate::gate
