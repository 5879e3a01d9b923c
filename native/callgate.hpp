// callgate for native programs: the checks of the WebAssembly module, with no other dependency.
// docs/checking.md explains calls, contexts and verdicts.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace callgate {

namespace gate {
class Gate;
}

/// A reason for a refusal, or a repair that was made.
struct Problem {
  std::string code;
  /// A JSON Pointer into the manifest or the arguments.
  std::string path;
  std::string message;
};

struct Context {
  /// Nothing means the manifest's default.
  std::optional<std::string> audience;
  /// JSON text.
  std::string user = "null";
  std::chrono::system_clock::time_point now = std::chrono::system_clock::now();
  /// Completed calls by tool name.
  std::map<std::string, std::int64_t> calls;
  /// The visitor has confirmed the call, so its `askVisitor` properties are checked too.
  bool confirmed = false;
};

enum class Decision : std::uint8_t { kAllow, kConfirm, kDeny };

struct Verdict {
  Decision decision = Decision::kDeny;
  std::string tool;
  /// The JSON text that was checked, repairs included. Run this and nothing else.
  std::string arguments;
  std::vector<Problem> problems;
  std::vector<Problem> repairs;
};

/// A loaded manifest. Copies share it, so each thread needs a gate loaded for itself.
class Gate {
 public:
  /// The gate, or nothing and every problem in the manifest, which is JSON text.
  static std::optional<Gate> load(std::string_view manifest, std::vector<Problem>& problems);

  /// Decides a call. `arguments` is JSON text.
  Verdict check(std::string_view name, std::string_view arguments,
                const Context& context = {}) const;

 private:
  Gate() = default;

  std::shared_ptr<const gate::Gate> core_;
};

}  // namespace callgate
