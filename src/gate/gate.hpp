// The gate: one manifest, and the decisions that browser and server must agree on.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "gate/verdict.hpp"
#include "manifest/manifest.hpp"

namespace callgate::gate {

/// Copies are cheap and share the manifest, which lives as long as the last of them. Neither a gate
/// nor its copies are safe to share between threads.
class Gate {
 public:
  /// The gate, or nothing and every problem in the manifest, each with its place.
  static std::optional<Gate> load(std::string_view manifestText, json::Problems& problems);

  const Manifest& manifest() const { return *manifest_; }
  const json::Limits& limits() const { return manifest_->limits; }

  std::string_view audienceOf(const Context& context) const;

  /// The tools that the context's audience may call, in the manifest's order.
  std::vector<const Tool*> tools(const Context& context) const;

  /// Decides a call. `arguments` is JSON text.
  Verdict check(std::string_view name, std::string_view arguments,
                const Context& context = {}) const;

  /// A verdict with no problem. It has the tool and any repair of its name, if there is such a
  /// tool.
  Verdict identify(std::string_view name, const Context& context) const;

  /// The first half of check(): the same, with `unknown_tool` if there is none.
  Verdict resolve(std::string_view name, const Context& context) const;

  /// The second half, for a verdict that has its tool and arguments.
  void check(Verdict& verdict, const Context& context) const;

  /// The same, without the scanner.
  void decide(Verdict& verdict, const Context& context) const;

 private:
  explicit Gate(std::shared_ptr<const Manifest> manifest) : manifest_(std::move(manifest)) {}

  std::shared_ptr<const Manifest> manifest_;
};

/// Whether a verdict on this tool can depend on the context's audience, user, now, calls or
/// records.
bool needsContext(const Tool& tool);

}  // namespace callgate::gate
