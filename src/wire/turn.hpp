// One response of a model, read as it arrives. No call may run before end(), and then only if the
// provider says that the turn is complete and the last call's JSON is not cut off.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gate/watch.hpp"
#include "wire/draft.hpp"
#include "wire/format.hpp"
#include "wire/report.hpp"

namespace callgate::wire {

struct Call {
  std::string id;
  /// As the model wrote them.
  std::string name;
  std::string arguments;
  /// Its tool lasts as long as the turn or the gate does.
  gate::Verdict verdict;
};

struct Ending {
  Status status = Status::kComplete;
  /// Why it is not complete.
  std::string error;
  /// The kind of cause, where it is one that js/core/wire-types.ts lists.
  std::string_view code;
  Usage usage;
  std::string text;
  std::vector<Call> calls;
  /// The provider's own turn, fit to be sent back.
  Value messages;
};

/// Takes time linear in the response, however it is cut. It keeps its own copy of the gate.
class Turn {
 public:
  Turn(gate::Gate gate, const Format& format, gate::Context context);

  /// Reads more of the response's body.
  void push(std::string_view bytes);

  /// In place of push(), for a server that stands between the provider and a page. Answers the
  /// bytes to pass on: each event as soon as it is whole, as it came but for the system prompt, and
  /// none from the provider's first error on. No bytes mean the end of the body.
  std::string relay(std::string_view bytes);

  /// Whether relay() has met an error, after which it passes nothing more on.
  bool isWithheld() const { return withheld_; }

  /// Reads the JSON text of one event, or of a whole response, that an SDK has taken out of a body.
  void pushEvent(std::string_view text);

  /// The events since this was last asked, as the JSON array that js/core/wire-types.ts describes;
  /// "" if there were none.
  std::string takeEvents();

  /// Checks the calls. The turn cannot be used afterwards.
  Ending end();

 private:
  struct Watched {
    std::string name;
    std::unique_ptr<gate::Watch> watch;
    bool refused = false;
  };

  bool isReading() const { return !draft_.closed && draft_.status != Status::kFailed; }
  bool nextFrame(std::string_view& bytes);
  void failAsTooLarge();
  std::optional<Value> readFrame(std::string_view data, std::string_view name, bool mayBeCut);
  void readLastFrame();
  void pass(std::optional<Value> event);
  void report();
  void follow(const Part& call);
  void startEvent(std::string_view type, const Part* call);
  void checkEnding();
  gate::Verdict judge(const Part& call) const;

  gate::Gate gate_;
  const Format& format_;
  gate::Context context_;

  Framer framer_;
  Frame frame_;
  Draft draft_;
  Usage usage_;
  /// The most bytes in one event, and the bytes left for this event and for the whole response.
  std::size_t eventBytes_;
  std::size_t eventRoom_;
  std::size_t room_;
  /// The start of the first event. It has the response's own id, and so seeds the ids of its calls.
  std::string opening_;

  bool relaying_ = false;
  bool withheld_ = false;
  /// What relay() has read of an unfinished event, and what it is about to return.
  std::string held_;
  std::string passed_;

  std::string events_;
  std::size_t textReported_ = 0;
  std::vector<Watched> watched_;
  std::vector<schema::Progress> progress_;
};

}  // namespace callgate::wire
