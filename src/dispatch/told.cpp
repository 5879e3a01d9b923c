#include "dispatch/told.hpp"

#include "dispatch/step.hpp"
#include "json/strings.hpp"
#include "json/writer.hpp"

namespace callgate::dispatch {
namespace {

struct Telling {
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

constexpr Telling kErrors[] = {
    {"denied", "This call was refused, and did not run."},
    {"failed", "This call failed."},
    {"declined", "This call was declined, and did not run. Do not repeat it unless asked to."},
    {"expired", "This call was not confirmed in time, and did not run."},
    {"unknown", "It is not known whether this call took effect. Do not repeat it."},
};

Value describeError(std::string_view status, const Value& problems) {
  const Telling* telling = kErrors;
  while (telling->status != status && telling + 1 != std::end(kErrors)) {
    ++telling;
  }
  Value content = json::object({{"status", telling->status}, {"message", telling->message}});
  Value told;
  for (const Value& problem : json::items(problems)) {
    json::push(told, json::object({{"code", textAt(problem, "code")},
                                   {"path", textAt(problem, "path")},
                                   {"message", textAt(problem, "message")}}));
  }
  if (!told.is_null()) {
    json::set(content, "problems", std::move(told));
  }
  return content;
}

}  // namespace

std::string Told::text() const {
  if (isError) {
    // Most formats have no flag, and a gateway may lose the flag of those that do.
    return json::concat({R"({"error":)", json::write(content), "}"});
  }
  return json::textOf(content).empty() ? json::write(content) : std::string(json::textOf(content));
}

Told tell(const Value& outcome) {
  const std::string_view status = textAt(outcome, "status");
  const Value* result = json::find(outcome, "result");
  const Value* edited = json::find(outcome, "edited");
  const bool hasView = json::find(outcome, "view") != nullptr;
  Told told;
  if (status == "done" && result != nullptr && edited == nullptr && !hasView) {
    told.content = *result;
    return told;
  }

  if (status == "done") {
    told.content = json::object({{"status", status}});
  } else if (status == "running" || status == kWaiting) {
    told.content = json::object({{"status", "pending"}, {"message", kPending}});
    result = nullptr;
  } else {
    told = {describeError(status, json::member(outcome, "problems")), true};
  }
  if (result != nullptr) {
    json::set(told.content, "result", *result);
  }
  if (hasView) {
    json::setText(told.content, "shown", kShown);
  }
  if (edited != nullptr) {
    json::set(told.content, "argumentsChangedByVisitor", *edited);
    if (status == "done") {
      json::setText(told.content, "message", kEdited);
    }
  }
  return told;
}

}  // namespace callgate::dispatch
