// The core's one interface: JSON text in, JSON text out. The WebAssembly bindings and the native
// library are thin layers over it, and js/core declares the shape of each text.
//
// A caller has made sure that a `format` is known and that a `tool` is declared.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace callgate::gate {
class Gate;
}
namespace callgate::wire {
class Turn;
}

namespace callgate::api {

/// A manifest. Not safe to share between threads.
class Gate {
 public:
  explicit Gate(std::string_view manifest);
  ~Gate();

  /// The manifest's limits; or an array of its problems, and then nothing else may be asked.
  std::string loaded() const { return loaded_; }

  std::string manifest() const;
  std::string publicManifest(std::string_view context) const;
  std::string warnings() const;

  /// The verdict. It has `arguments` only if a repair changed them.
  std::string check(std::string_view name, std::string_view arguments,
                    std::string_view context) const;

  /// The audience's tools, each as its position, whether checking it takes a context, and the
  /// verdict of a faultless call.
  std::string shortcuts(std::string_view context) const;

  /// The verdict on a call to one of those, or "" if it is faultless, which is all that most checks
  /// cost.
  std::string checkTool(std::size_t position, std::string_view arguments, bool isConfirmed,
                        bool isStrict) const;

  /// The same in a context. What nearly every context has comes apart, since that is quicker to
  /// write and to read. `user` and `rest` may be empty, and `fetch` is a gate::Fetch or null.
  std::string checkTool(std::size_t position, std::string_view arguments, std::int64_t now,
                        std::string_view user, std::string_view rest,
                        std::string_view (*fetch)(std::string_view, std::string_view)) const;

  /// What the tool's expressions read.
  std::string reads(std::string_view tool) const;

  /// The place of each condition of the manifest, in the order of their numbers in `coverage`.
  std::string conditions() const;

  /// The time zones that the manifest names, each with its place; or null. The core cannot tell
  /// whether they exist.
  std::string zones() const;

  /// `{result, display?}`.
  std::string trim(std::string_view tool, std::string_view value, std::string_view arguments) const;

  /// `text` as a JSON string, without the `askVisitor` values of `arguments`.
  std::string conceal(std::string_view tool, std::string_view text,
                      std::string_view arguments) const;

  /// `{request}` or `{problems}`.
  std::string httpRequest(std::string_view tool, std::string_view arguments, std::string_view user,
                          std::string_view values) const;

  /// `{status, value, refusal?, fault?}`. See gate/http_response.hpp.
  std::string httpResponse(std::string_view tool, std::string_view arguments,
                           std::string_view context, std::string_view details,
                           std::string_view body) const;

  /// One round of a tool's view, as a verdict that has `view`, `faults` or `needs`.
  std::string view(std::string_view tool, std::string_view arguments, std::string_view result,
                   std::string_view context) const;

  /// The next step in a call's life. See dispatch/life.hpp.
  std::string advance(std::string_view call, std::string_view event,
                      std::string_view returned) const;
  std::string identity(std::string_view name, std::string_view arguments) const;

  /// The context's tools, in no provider's format.
  std::string offers(std::string_view context) const;

  /// `{tools, warnings}`.
  std::string declarations(std::string_view format, std::string_view options) const;

  /// The request's body, or an array of problems.
  std::string request(std::string_view format, std::string_view options,
                      std::string_view messages) const;

 private:
  friend class Turn;

  std::unique_ptr<gate::Gate> gate_;
  std::string loaded_;
};

/// A JSON Schema on its own.
class Schema {
 public:
  Schema(std::string_view source, std::string_view options);
  ~Schema();

  /// The limits; or an array of the schema's problems, and then nothing else may be asked.
  std::string loaded() const { return loaded_; }

  std::string warnings() const;

  /// An array of problems, or "" if there is none.
  std::string validate(std::string_view text) const;

 private:
  struct Validator;

  std::unique_ptr<Validator> validator_;
  std::string loaded_;
};

/// One response of a model. It may outlive its gate.
class Turn {
 public:
  Turn(const Gate& gate, std::string_view format, std::string_view context);
  ~Turn();

  /// Each answers an array of what happened, or "" if nothing did.
  std::string push(std::string_view bytes);
  std::string pushEvent(std::string_view event);

  /// In place of push(): `{text, isWithheld}`, as wire::Turn::relay() describes.
  std::string relay(std::string_view bytes);

  /// Judges the calls. The turn is then spent.
  std::string end();

 private:
  std::unique_ptr<wire::Turn> turn_;
};

// These need no manifest. Those that write messages answer null to input nested too deeply to read.

std::string results(std::string_view format, std::string_view answers);
std::string userMessages(std::string_view format, std::string_view history, std::string_view input);
std::string portableHistory(std::string_view format, std::string_view history);

/// `{text, isError}`: what a model is told of an outcome, in no provider's format.
std::string tell(std::string_view outcome);

/// Plain text that hands a model `data` as something to know, not to obey.
std::string labelled(std::string_view label, std::string_view data);

/// `{arguments, related}`, with what the `personal` pointers select hidden in both.
std::string mask(std::string_view personal, std::string_view arguments, std::string_view related);

/// The rows of schema::Schema::table, for a tool's `inputSchema`. None if it does not load.
std::string outline(std::string_view source);

/// The same text for two JSON texts exactly when their values are equal. Other text is kept.
std::string canonicalJson(std::string_view text);

}  // namespace callgate::api
