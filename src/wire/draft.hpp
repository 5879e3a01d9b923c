// The part of a model's turn that has arrived so far, in one form for all providers. A format's
// reader fills it from events. Turn checks its calls, and has the format write it as messages for
// the history.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "json/limits.hpp"
#include "wire/framing.hpp"
#include "wire/path_writer.hpp"
#include "wire/tag_filter.hpp"
#include "wire/values.hpp"

namespace callgate::wire {

/// From best to worst.
enum class Status : std::uint8_t { kComplete, kTruncated, kFailed };

/// One block, item, part or call of a turn.
struct Part {
  static constexpr std::int64_t kNoSlot = -1;

  /// The provider's own JSON for it.
  Value native;
  /// The provider's index for it.
  std::int64_t slot = kNoSlot;
  /// Whether the provider has given its final form.
  bool done = false;
  /// Its streamed text, where that is not gathered in `native`.
  std::string text;

  /// Whether it asks for one of the application's tools, and then its position among those that do.
  bool isCall = false;
  std::size_t callIndex = 0;
  std::string id;
  std::string name;
  /// Arguments as text. Past the limit, only enough is kept to show that they are too large.
  std::string arguments;
  Nesting nesting;
  /// The provider replaced its name or arguments, so the check that ran while it streamed is void.
  bool rewritten = false;
  /// Once the turn has ended: the arguments in a form that the provider accepts in a history.
  Value input;
  std::string inputText;
};

class Draft {
 public:
  explicit Draft(const json::Limits& limits) : argumentBytes_(limits.argumentBytes) {}

  /// The latest part in `slot`, or nullptr.
  Part* find(std::int64_t slot);

  /// Past kMaxTurnParts the turn fails, and this returns a spare part that is in no list.
  Part& add(std::int64_t slot, Value&& native);

  void startCall(Part& part);
  void setName(Part& part, std::string_view name);
  void addArguments(Part& part, std::string_view fragment);

  /// For arguments given whole, as text or as a value, perhaps after the same in fragments.
  void setArguments(Part& part, const Value& whole);

  void addText(std::string_view fragment) { filter.add(fragment, text); }

  /// Records why the model stopped, given the reasons that mean it finished and that it ran out of
  /// room. Any other is a failure.
  void stopFor(std::string_view reason, std::string_view finished, std::string_view cutOff);

  /// Makes the status `worse`, unless it is as bad already. `cause` must be a string literal.
  void markIncomplete(Status worse, std::string_view explanation, std::string_view cause = {});

  /// Fails the turn with an error that the provider sent, in any of its usual shapes.
  void failWith(const Value& report);

  std::vector<std::unique_ptr<Part>> parts;
  std::vector<Part*> calls;
  /// The calls that have changed since Turn last looked.
  std::vector<Part*> touched;
  /// The text that the visitor is shown, after `filter`.
  std::string text;
  TagFilter filter;
  /// The provider's fields for the whole message, in a format that has any.
  Value message;
  /// For a call that arrives as paths and values.
  PathWriter paths;

  /// Whether any event was of this format.
  bool recognised = false;
  /// Whether the model has given a reason for stopping.
  bool stopped = false;
  /// Whether the provider has marked the end of the response, which makes the rest irrelevant.
  bool closed = false;
  /// Whether the body may end here without the turn being cut off.
  bool mayEnd = false;
  Status status = Status::kComplete;
  std::string error;
  std::string_view code;
  /// The provider sent an error. Its text may hold secrets, so it must not reach the page.
  bool hasProviderError = false;

 private:
  std::size_t argumentBytes_;
  Part spare_;
};

/// An index that a provider gave, or Part::kNoSlot.
std::int64_t slotOf(const Value& event, std::string_view key);

}  // namespace callgate::wire
