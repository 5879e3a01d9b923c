#include "dispatch/tool_result.hpp"

#include "dispatch/step.hpp"
#include "json/strings.hpp"
#include "json/writer.hpp"

namespace callgate::dispatch {
namespace {

struct StatusMessage {
  std::string_view status;
  std::string_view message;
};

constexpr std::string_view kPending =
    "This call is pending. Do not repeat it: its outcome will be added to the conversation when it "
    "is known.";

// Given the new values alone, a small model still tells the visitor those that it wrote.
constexpr std::string_view kEdited =
    "The visitor changed these arguments before the call ran. Tell them the new values.";

constexpr std::string_view kShown =
    "The visitor has been shown the details of this result. Do not list them again.";

constexpr StatusMessage kErrors[] = {
    {"denied", "This call was refused, and did not run."},
    {"failed", "This call failed."},
    {"declined", "This call was declined, and did not run. Do not repeat it unless asked to."},
    {"expired", "This call was not confirmed in time, and did not run."},
    {"unknown", "It is not known whether this call took effect. Do not repeat it."},
};

Value describeError(std::string_view status, const Value& problems) {
  const StatusMessage* known = kErrors;
  while (known->status != status && known + 1 != std::end(kErrors)) {
    ++known;
  }
  Value content = json::object({{"status", known->status}, {"message", known->message}});
  Value listed;
  for (const Value& problem : json::items(problems)) {
    json::push(listed, json::object({{"code", textAt(problem, "code")},
                                     {"path", textAt(problem, "path")},
                                     {"message", textAt(problem, "message")}}));
  }
  if (!listed.is_null()) {
    json::set(content, "problems", std::move(listed));
  }
  return content;
}

}  // namespace

std::string ToolResult::text() const {
  if (isError) {
    // Most formats have no flag, and a gateway may lose the flag of those that do.
    return json::concat({R"({"error":)", json::write(content), "}"});
  }
  return json::textOf(content).empty() ? json::write(content) : std::string(json::textOf(content));
}

ToolResult toolResult(const Value& outcome) {
  const std::string_view status = textAt(outcome, "status");
  const Value* result = json::find(outcome, "result");
  const Value* edited = json::find(outcome, "edited");
  const bool hasView = json::find(outcome, "view") != nullptr;
  ToolResult answer;
  if (status == "done" && result != nullptr && edited == nullptr && !hasView) {
    answer.content = *result;
    return answer;
  }

  if (status == "done") {
    answer.content = json::object({{"status", status}});
  } else if (status == "running" || status == kWaiting) {
    answer.content = json::object({{"status", "pending"}, {"message", kPending}});
    result = nullptr;
  } else {
    answer = {describeError(status, json::member(outcome, "problems")), true};
  }
  if (result != nullptr) {
    json::set(answer.content, "result", *result);
  }
  if (hasView) {
    json::setText(answer.content, "shown", kShown);
  }
  if (edited != nullptr) {
    json::set(answer.content, "argumentsChangedByVisitor", *edited);
    if (status == "done") {
      json::setText(answer.content, "message", kEdited);
    }
  }
  return answer;
}

}  // namespace callgate::dispatch
