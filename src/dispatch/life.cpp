#include "dispatch/life.hpp"

#include "dispatch/step.hpp"
#include "json/reader.hpp"
#include "json/writer.hpp"
#include "privacy/mask.hpp"

namespace callgate::dispatch {

bool Step::waitsFor(std::string_view party) const {
  return status() == kWaiting && textAt(call, "confirmBy") == party;
}

void Step::note(std::string_view status, std::string_view reason) {
  json::setText(entry, "status", status);
  if (!reason.empty()) {
    json::setText(entry, "reason", reason);
  }
}

void Step::moveTo(std::string_view status, std::string_view reason) {
  note(status, reason);
  json::setText(call, "status", status);
  if (status == "done") {
    action = "count";
  }
}

void Step::explain(std::string_view code, std::string_view message) {
  json::push(json::set(entry, "problems", json::array()),
             json::object({{"code", code}, {"path", ""}, {"message", message}}));
}

void Step::conceal(std::string_view arguments, Value& value) const {
  if (tool != nullptr) {
    privacy::conceal(*tool, arguments, value);
  }
}

namespace {

void endWait(Step& step, std::string_view status, std::string_view reason = {}) {
  if (step.status() == kWaiting) {
    step.moveTo(status, reason);
  }
}

/// A visitor whose card is refused can only decline it, so the refusal is the reason.
void decline(Step& step) {
  const Value* refusal = json::find(step.call, "refusal");
  if (refusal != nullptr && step.waitsFor("visitor")) {
    json::set(step.entry, "problems", *refusal);
  }
  endWait(step, "declined");
}

void apply(Step& step, std::string_view type, std::string_view returned) {
  if (type == "proposed") {
    propose(step);
  } else if (type == "edited") {
    checkEdit(step);
  } else if (type == "confirmed") {
    confirm(step);
  } else if ((type == "approved" || type == "rejected") && step.waitsFor("visitor")) {
    step.error = "visitor_only";
  } else if (type == "approved") {
    approve(step);
  } else if (type == "declined" || type == "rejected") {
    decline(step);
  } else if (type == "redefined") {
    endWait(step, "expired", "The tool's definition changed.");
  } else if (type == "abandoned") {
    // Staff need nothing more from the visitor, so what waits for them outlasts the session.
    if (step.waitsFor("visitor")) {
      step.moveTo("expired", "The session's caller changed.");
    }
  } else if (type == "overdue") {
    endWait(step, "expired", "Nobody answered in time.");
    giveUp(step, "No outcome was recorded by its deadline.");
  } else if (type == "timed_out") {
    giveUp(step);
  } else if (type == "returned") {
    takeResult(step, returned);
  } else if (type == "refused") {
    takeRefusal(step, json::member(step.event, "message"));
  } else if (type == "threw") {
    takeException(step);
  } else if (type == "settled") {
    settle(step);
  } else {
    step.error = "unknown_event";
  }
}

}  // namespace

Value advance(const gate::Gate& gate, Value call, const Value& event, std::string_view returned) {
  const gate::Tool* tool = gate.manifest().find(textAt(call, "tool"));
  Step step{.tool = tool, .event = event, .call = std::move(call)};
  apply(step, textAt(event, "type"), returned);

  Value answer = json::object({{"call", std::move(step.call)}});
  if (!step.entry.is_null()) {
    json::set(answer, "entry", std::move(step.entry));
  }
  if (!step.action.empty()) {
    json::setText(answer, "action", step.action);
  }
  if (!step.error.empty()) {
    json::setText(answer, "error", step.error);
  }
  if (!step.fault.empty()) {
    json::setText(answer, "fault", step.fault);
  }
  return answer;
}

std::string identity(const gate::Gate& gate, std::string_view name, std::string_view arguments) {
  const auto value = json::read(arguments);
  Value pair;
  json::pushText(pair, gate.identify(name, {}).name);
  json::push(pair, value ? json::string(json::canonical(*value)) : json::string(arguments));
  return json::write(pair);
}

}  // namespace callgate::dispatch
