// What each way of ending means. A read whose end was not seen has failed, and may be tried again.
// A write may have happened, so it is `unknown` until its handler or a member of staff says more.
#include "dispatch/step.hpp"
#include "json/strings.hpp"
#include "privacy/trim.hpp"

namespace callgate::dispatch {
namespace {

constexpr std::size_t kMaxRefusalBytes = 1000;

bool isWrite(const Step& step) {
  return flagAt(step.call, "isWrite");
}

/// A handler's own word on the effect holds even after its deadline, and over what staff found.
bool endAs(Step& step, std::string_view status) {
  const std::string_view now = step.status();
  const bool wasGivenUp = now == "unknown" || now == "done" || now == "failed";
  if (now != "running" && (!wasGivenUp || now == status)) {
    return false;
  }
  step.moveTo(status, wasGivenUp ? "It ended after its deadline." : "");
  return true;
}

void fail(Step& step) {
  if (step.status() == "running") {
    step.moveTo("failed");
    step.explain("failed", "The tool failed.");
  }
}

void endUnseen(Step& step, std::string_view code, std::string_view cause, std::string_view reason) {
  if (step.status() == "running") {
    const char* advice = isWrite(step) ? " The action may have happened. Do not repeat it." : "";
    step.moveTo(isWrite(step) ? "unknown" : "failed", reason);
    step.explain(code, json::concat({cause, advice}));
  }
}

}  // namespace

void takeResult(Step& step, std::string_view returned) {
  if (returned.empty() || step.tool == nullptr) {
    // The write has happened even if its result cannot be told, and `failed` would invite a repeat.
    if (!isWrite(step)) {
      fail(step);
    } else if (endAs(step, "done")) {
      json::setText(step.entry, "result", "null");
    }
    return;
  }
  const auto [result, display, fault] =
      privacy::trim(*step.tool, returned, textAt(step.call, "arguments"));
  if (flagAt(step.event, "isError")) {
    takeRefusal(step, json::string(result));
  } else if (endAs(step, "done")) {
    step.fault = fault;
    json::setText(step.entry, "result", result);
    if (!display.empty()) {
      json::setText(step.entry, "display", display);
    }
  }
}

void takeRefusal(Step& step, Value message) {
  if (endAs(step, "failed")) {
    step.conceal(textAt(step.call, "arguments"), message);
    step.explain("tool_error", json::prefix(json::textOf(message), kMaxRefusalBytes));
  }
}

void takeException(Step& step) {
  if (!isWrite(step) || flagAt(step.event, "didNothing")) {
    fail(step);
  } else {
    endUnseen(step, "failed", "The tool gave no answer.", {});
  }
}

void giveUp(Step& step, std::string_view reason) {
  endUnseen(step, "timeout", "The tool did not answer in time.", reason);
}

void settle(Step& step) {
  if (step.status() != "unknown") {
    step.error = "not_unknown";
  } else if (flagAt(step.event, "happened")) {
    step.moveTo("done");
    json::setText(step.entry, "result", "null");
  } else {
    step.moveTo("failed");
    step.explain("failed", "Staff found that the action did not happen.");
  }
}

}  // namespace callgate::dispatch
