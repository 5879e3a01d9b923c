// What differs between providers. Each format is one file that fills in this table; turns, history,
// declarations and requests are written once, over it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "dispatch/tool_result.hpp"
#include "wire/draft.hpp"
#include "wire/subset.hpp"
#include "wire/values.hpp"

namespace callgate::wire {

/// Who serves the Chat Completions format.
enum class Vendor : std::uint8_t { kByModelName, kOpenAi, kMistral, kOther };

struct RequestOptions {
  std::string_view model;
  std::string_view system;
  /// Nothing means the manifest's default.
  std::optional<std::string> audience;
  /// 0 leaves it to the provider, where the provider allows that.
  std::int64_t maxTokens = 0;
  bool strict = false;
  bool stream = true;
  Vendor vendor = Vendor::kByModelName;
};

/// The call ids that a provider accepts in a history.
struct IdRule {
  std::size_t shortest = 1;
  std::size_t longest = std::string::npos;
  /// What is allowed beside letters and digits; nullptr for anything.
  const char* punctuation = nullptr;
};

/// A call or a result in a history.
struct CallRef {
  /// The object with the id and the name; nullptr if this is neither a call nor a result.
  Value* holder = nullptr;
  const char* idKey = "id";
  bool isResult = false;
};

/// The answer to one call.
struct CallResult : dispatch::ToolResult {
  std::string_view id;
  std::string_view name;
};

struct Format {
  std::string_view name;

  /// Adds one decoded event, or a whole response, to the draft. May take the event apart.
  void (*read)(Draft& draft, Value& event);
  /// The finished draft as an array of messages.
  Value (*write)(Draft& draft);
  /// Whether a call may go without an id, in which case so must its result.
  bool idsAreOptional = false;

  /// The key under which a message lists its calls.
  std::string_view partsKey;
  /// Whether results are parts of one user message, rather than a message each.
  bool groupsResults = false;
  /// Whether a turn is a run of messages, rather than one.
  bool splitsTurns = false;
  /// Whether the model must speak between a result and the visitor's next message.
  bool needsReplyAfterResult = false;
  /// The types of part that the provider refuses once the list of tools has changed.
  std::string_view boundParts;
  /// The call or result that a message, or one of its parts, stands for.
  CallRef (*callRefOf)(Value& node);
  Value (*result)(CallResult& reply);
  Value (*textMessage)(bool fromUser, std::string_view text);
  /// Describes the first thing in a message that a page may not send, or is "".
  std::string (*forbiddenIn)(const Value& message);

  /// The schemas that it accepts. `strict` is nullptr if it has no strict mode.
  const Subset* loose;
  const Subset* strict;
  /// Adds to `tools`. `tool` has the name and description; `strict` is null unless it was asked
  /// for.
  void (*declare)(Value& tools, Value&& tool, Value&& schema, const Value& strict);

  IdRule (*idRule)(const RequestOptions& options);
  /// The body, but for its `tools`.
  Value (*request)(const RequestOptions& options, Value&& messages);
};

extern const Format kOpenAiChat;
extern const Format kOpenAiResponses;
extern const Format kAnthropic;
extern const Format kGemini;

/// The format of that name, or nullptr.
const Format* findFormat(std::string_view name);

// Shared by the formats.

/// Starts the id of a call that came without one, in a format where its result must have none.
inline constexpr std::string_view kLocalIdPrefix = "callgate_";

/// `{"role": ..., "content": text}`.
Value plainMessage(bool fromUser, std::string_view text);

/// A body with `model` and `stream`, and the token cap under `capKey`.
Value startRequest(const RequestOptions& options, std::string_view capKey);

/// Describes a member's value, such as `the role "system"`, unless it is one of `allowed`.
std::string forbiddenValue(const Value& object, std::string_view key, std::string_view allowed);

/// Describes the first key of `object` that is not among `keys`.
std::string forbiddenKey(const Value& object, std::string_view keys);

/// Describes `content`, unless it is text or a list of parts of these `types` with only these
/// `keys`.
std::string forbiddenContent(const Value& content, std::string_view types, std::string_view keys);

}  // namespace callgate::wire
