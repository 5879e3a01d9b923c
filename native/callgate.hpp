// callgate for native programs: the checks of the WebAssembly module, with no other dependency.
// docs/reference/checking.md explains calls, contexts and verdicts.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace callgate {

namespace api {
class Gate;
}

/// A reason for a refusal, or a repair that was made.
struct Problem {
  std::string code;
  /// A JSON Pointer into the manifest or the arguments.
  std::string path;
  std::string message;
  /// JSON text of what the failed keyword asks for, or "".
  std::string expected = {};
};

/// Calls of one tool that already count towards its `limit`.
struct Usage {
  std::int64_t session = 0;
  std::int64_t minute = 0;
  std::int64_t day = 0;
};

/// JSON text, or nothing if it could not be had, which denies the call with `lookup_failed`.
using Answer = std::optional<std::string>;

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
  Usage usage = {};
  /// The tools were declared strict, so a null may stand for an optional property left out.
  bool strict = false;
  /// Say why a rule could not be evaluated. That may quote private data.
  bool explain = false;

  // What rules read from outside. A call that needs one that is missing is denied.

  /// The result of a `read` tool, or "null" if there is no such record. `arguments` is JSON text.
  std::function<Answer(std::string_view tool, std::string_view arguments)> lookup = {};
  /// This caller's earlier calls, as an array of `{args, values, result, at, status}`, with `at` in
  /// milliseconds since 1970. Those older than 30 days are ignored.
  std::function<Answer(std::string_view tool)> history = {};
  /// Which of the values of a `once` rule the tool has run for. Both are JSON arrays.
  std::function<Answer(std::string_view tool, std::string_view values)> once = {};
  /// How far a named time zone is ahead of UTC at that time, or nothing if there is no such zone.
  std::function<std::optional<std::chrono::seconds>(std::string_view zone,
                                                    std::chrono::sys_seconds time)>
      zoneOffset = {};
};

enum class Decision : std::uint8_t { kAllow, kConfirm, kDeny };

struct Verdict {
  Decision decision = Decision::kDeny;
  std::string tool;
  /// The JSON text that was checked, repairs included. Run this and nothing else.
  std::string arguments;
  std::vector<Problem> problems;
  std::vector<Problem> repairs;
  /// "server" or "page".
  std::string run = "server";
  /// "read", "write" or "destructive".
  std::string effect = "write";
  /// "visitor" or "staff" when the decision is kConfirm, and otherwise "".
  std::string confirmBy = {};
  /// The whole verdict, as JSON text. It leaves out `arguments` unless a repair changed them.
  std::string json = {};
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

  std::shared_ptr<const api::Gate> core_;
};

}  // namespace callgate
