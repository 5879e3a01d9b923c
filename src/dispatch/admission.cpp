// From a proposal to the start of a call. Each event here carries a fresh verdict.
#include <algorithm>

#include "dispatch/step.hpp"
#include "json/reader.hpp"
#include "json/writer.hpp"

namespace callgate::dispatch {
namespace {

const Value& verdictOf(const Step& step) {
  return json::member(step.event, "verdict");
}

std::span<const Value> problemsOf(const Step& step) {
  return json::itemsAt(verdictOf(step), "problems");
}

bool hasProblem(const Step& step, std::string_view code) {
  for (const Value& problem : problemsOf(step)) {
    if (textAt(problem, "code") == code) {
      return true;
    }
  }
  return false;
}

/// A host may add problems of its own to a verdict, so these count as well as the decision.
bool isRefused(const Step& step) {
  const std::string_view decision = textAt(verdictOf(step), "decision");
  return !problemsOf(step).empty() || (decision != "allow" && decision != "confirm");
}

/// The call takes the verdict's member, or loses its own if the verdict has none.
void adopt(Step& step, std::string_view key) {
  if (const Value* value = json::find(verdictOf(step), key)) {
    json::set(step.call, key, *value);
  } else {
    json::erase(step.call, key);
  }
}

std::string_view previewId(const Step& step) {
  return textAt(json::member(verdictOf(step), "preview"), "id");
}

/// The arguments as the model's call had them, before any edit.
std::string_view proposalOf(const Step& step) {
  return textAt(step.call, json::find(step.call, "proposal") ? "proposal" : "arguments");
}

Value parsed(std::string_view text) {
  return json::read(text).value_or(Value());
}

/// Each top-level property that the visitor changed, with its new value; null if they removed it.
Value editsOf(const Step& step) {
  const std::string_view text = textAt(verdictOf(step), "arguments");
  Value edits = json::object();
  if (text == proposalOf(step)) {
    return edits;
  }
  const Value before = parsed(proposalOf(step));
  const Value after = parsed(text);
  for (const auto& [key, value] : json::members(after)) {
    const Value* former = json::find(before, key);
    if (former == nullptr || !json::equal(*former, value)) {
      json::set(edits, key, value);
    }
  }
  for (const auto& [key, value] : json::members(before)) {
    if (json::find(after, key) == nullptr) {
      json::set(edits, key, Value());
    }
  }
  return edits;
}

/// Keeps what the visitor changed in forms that the model and the page's storage may have.
void noteEdit(Step& step, std::string_view text) {
  Value edits = editsOf(step);
  Value shown = parsed(text);
  for (const std::string& secret : step.tool->askVisitor) {
    json::erase(edits, secret);
    json::erase(shown, secret);
  }
  step.conceal(text, edits);
  json::setText(step.call, "proposal", proposalOf(step));
  json::setText(step.call, "shown", json::write(shown));
  if (edits.empty()) {
    json::erase(step.call, "edited");
  } else {
    json::set(step.call, "edited", std::move(edits));
  }
}

/// The call takes the arguments that were checked, and what the verdict shows of them.
void adoptVerdict(Step& step) {
  const std::string_view text = textAt(verdictOf(step), "arguments");
  if (!step.status().empty() && text != textAt(step.call, "arguments")) {
    noteEdit(step, text);
  }
  for (const std::string_view key : {"arguments", "preview", "choices", "escalation"}) {
    adopt(step, key);
  }
  json::erase(step.call, "refusal");
}

void ask(Step& step, std::string_view party, std::string_view reason = {}) {
  if (!step.waitsFor(party)) {
    step.action = "ask";
  }
  json::setText(step.call, "confirmBy", party);
  step.moveTo(kWaiting, reason);
}

void start(Step& step) {
  json::erase(step.call, "choices");
  step.moveTo("running");
  step.action = "run";
}

/// Another write holds one of this call's records, or has let go of one since it was fetched.
bool isBehindRunning(const Step& step) {
  return textAt(step.event, "behind") == "running";
}

/// A write whose outcome is not known holds one of this call's records, until staff settle it.
bool isBehindUnknown(const Step& step) {
  return textAt(step.event, "behind") == "unknown";
}

/// Has the host wait and check again. Past the host's bound, a call that has a card keeps it.
void waitForTurn(Step& step) {
  if (flagAt(step.event, "mayWait")) {
    step.action = "wait";
    return;
  }
  if (step.status().empty()) {
    step.moveTo("denied");
  } else {
    step.note("denied", "Other writes held one of its records, so the call still waits.");
  }
  step.explain("busy", "Another change to the same record is under way. Try again in a moment.");
}

constexpr std::string_view kHeldByUnknown =
    "A write whose outcome is unknown holds one of its records.";
constexpr std::string_view kUnsettled =
    "Our team must first check an earlier request that concerns the same record.";

void sendBehindUnknown(Step& step) {
  json::Value reasons = json::member(step.call, "escalation");
  json::push(reasons, json::object({{"code", "unsettled"}, {"path", ""}, {"message", kUnsettled}}));
  json::set(step.call, "escalation", std::move(reasons));
  ask(step, "staff", kHeldByUnknown);
}

/// Denies a call that needs staff where there are none, before anyone is asked to confirm it.
bool lacksStaff(Step& step) {
  const Value& verdict = verdictOf(step);
  const bool needsStaff =
      textAt(verdict, "confirmBy") == "staff" || json::find(verdict, "escalation") != nullptr;
  if (!needsStaff || flagAt(step.event, "hasStaff")) {
    return false;
  }
  step.moveTo("denied");
  step.explain("staff", "There is nobody here to approve this.");
  return true;
}

/// Whether the visitor could put a refusal right on the card.
bool isCorrectable(const Step& step) {
  if (flagAt(step.event, "isFinal") || !step.waitsFor("visitor") || hasProblem(step, "limit")) {
    return false;
  }
  return !step.tool->askVisitor.empty() || json::find(step.call, "choices") != nullptr ||
         !editsOf(step).empty();
}

/// Gives the entry the verdict's problems, less what the visitor typed. The call keeps them too,
/// unless they are the visitor's own slip or a passing failure.
void noteRefusal(Step& step) {
  Value& problems = json::set(step.entry, "problems", json::member(verdictOf(step), "problems"));
  for (Value& problem : json::editItems(problems)) {
    for (const std::string_view key : {"message", "messages"}) {
      if (Value* words = json::find(problem, key)) {
        step.conceal(textAt(verdictOf(step), "arguments"), *words);
      }
    }
  }
  if (hasProblem(step, "rule") || hasProblem(step, "rule_error") || hasProblem(step, "limit")) {
    json::set(step.call, "refusal", problems);
  } else {
    json::erase(step.call, "refusal");
  }
}

/// Refuses a confirmation or an approval.
void refuse(Step& step) {
  if (hasProblem(step, "lookup_failed")) {
    step.note("denied", "A record could not be fetched, so the call still waits.");
  } else if (isCorrectable(step)) {
    step.note("denied", "The visitor may correct it.");
  } else {
    step.moveTo("denied");
  }
  noteRefusal(step);
}

/// Whether a confirmation or an approval has passed its check. If not, it has been answered.
bool passes(Step& step) {
  if (step.tool == nullptr) {
    step.moveTo("expired", "The tool's definition changed.");
    return false;
  }
  // A refusal waits too, since the write ahead may yet fail, or may have changed half of a record.
  if (isBehindRunning(step)) {
    waitForTurn(step);
    return false;
  }
  if (isRefused(step)) {
    refuse(step);
    return false;
  }
  adoptVerdict(step);
  return true;
}

/// Whether a rule sends the call to staff now that did not when the call was last checked.
bool hasNewReason(const Step& step) {
  const auto shown = json::itemsAt(step.call, "escalation");
  for (const Value& reason : json::itemsAt(verdictOf(step), "escalation")) {
    const auto isSame = [&](const Value& other) {
      return textAt(other, "code") == textAt(reason, "code") &&
             json::equal(json::member(other, "rule"), json::member(reason, "rule"));
    };
    if (std::ranges::none_of(shown, isSame)) {
      return true;
    }
  }
  return false;
}

constexpr std::string_view kPreviewChanged = "The preview is not the one that was shown.";

}  // namespace

void propose(Step& step) {
  if (!step.status().empty()) {
    return;
  }
  const std::string_view party = textAt(verdictOf(step), "confirmBy");
  if (isRefused(step)) {
    step.moveTo("denied");
    json::set(step.entry, "problems", json::member(verdictOf(step), "problems"));
  } else if (party.empty() && isBehindRunning(step)) {
    waitForTurn(step);
  } else if (!lacksStaff(step)) {
    adoptVerdict(step);
    if (!party.empty()) {
      ask(step, party);
    } else if (isBehindUnknown(step)) {
      sendBehindUnknown(step);
    } else {
      start(step);
    }
  }
}

void checkEdit(Step& step) {
  if (!step.waitsFor("visitor")) {
    return;
  }
  if (isRefused(step)) {
    step.note("denied", "It was refused on its card, which stays open.");
    noteRefusal(step);
  } else {
    json::erase(step.call, "refusal");
  }
}

void confirm(Step& step) {
  // A visitor who has agreed may send that again, as after a lost answer.
  if (step.waitsFor("staff") && json::find(step.call, "agreed") == nullptr) {
    step.error = "staff_only";
  }
  if (!step.waitsFor("visitor") || !passes(step) || lacksStaff(step)) {
    return;
  }
  if (!previewId(step).empty() && previewId(step) != textAt(step.event, "preview")) {
    ask(step, "visitor", kPreviewChanged);
  } else if (isBehindUnknown(step)) {
    json::setText(step.call, "agreed", previewId(step));
    sendBehindUnknown(step);
  } else if (textAt(verdictOf(step), "confirmBy") == "staff") {
    json::setText(step.call, "agreed", previewId(step));
    ask(step, "staff", "The visitor confirmed it, and a rule sends it to staff.");
  } else {
    start(step);
  }
}

void approve(Step& step) {
  if (step.waitsFor("staff") && isBehindUnknown(step)) {
    step.note("denied", kHeldByUnknown);
    step.explain("unsettled", kUnsettled);
    return;
  }
  // An approval waives only the rules that staff were shown, which `passes` replaces.
  const bool isUnseen = hasNewReason(step);
  if (!step.waitsFor("staff") || !passes(step)) {
    return;
  }
  const Value* agreed = json::find(step.call, "agreed");
  if (agreed != nullptr && json::textOf(*agreed) != previewId(step)) {
    ask(step, "visitor", "The preview is not the one that the visitor agreed to.");
  } else if (!previewId(step).empty() && previewId(step) != textAt(step.event, "preview")) {
    ask(step, "staff", kPreviewChanged);
  } else if (isUnseen) {
    ask(step, "staff", "Another rule now sends it to staff.");
  } else {
    start(step);
  }
}

}  // namespace callgate::dispatch
