#include "wire/draft.hpp"

#include "json/strings.hpp"
#include "json/writer.hpp"
#include "wire/report.hpp"

namespace callgate::wire {

Part* Draft::find(std::int64_t slot) {
  for (std::size_t at = parts.size(); at-- > 0;) {
    if (parts[at]->slot == slot) {
      return parts[at].get();
    }
  }
  return nullptr;
}

Part& Draft::add(std::int64_t slot, Value&& native) {
  if (parts.size() == json::kMaxTurnParts) {
    markIncomplete(Status::kFailed,
                   json::concat({"Expected at most ", json::count(json::kMaxTurnParts),
                                 " calls and other parts in one turn, got more."}));
    return spare_;
  }
  Part& part = *parts.emplace_back(std::make_unique<Part>());
  part.slot = slot;
  part.native = std::move(native);
  return part;
}

void Draft::startCall(Part& part) {
  if (!part.isCall && &part != &spare_) {
    part.isCall = true;
    part.callIndex = calls.size();
    calls.push_back(&part);
    touched.push_back(&part);
  }
}

void Draft::setName(Part& part, std::string_view name) {
  if (part.isCall && !name.empty() && name != part.name) {
    // Checking the arguments again under each new name would take quadratic time.
    part.rewritten = part.rewritten || (!part.name.empty() && !part.arguments.empty());
    part.name = json::prefix(name, json::kMaxMessageBytes);
    touched.push_back(&part);
  }
}

void Draft::addArguments(Part& part, std::string_view fragment) {
  if (part.arguments.size() <= argumentBytes_) {
    // Enough to pass the limit even if the cut falls inside a character or joins a surrogate pair.
    constexpr std::size_t kMargin = 8;
    const std::size_t room = argumentBytes_ - part.arguments.size();
    const bool fits = fragment.size() <= room;
    json::appendFragment(part.arguments, fits ? fragment : json::prefix(fragment, room + kMargin));
  }
  part.nesting.read(fragment);
  if (part.isCall) {
    touched.push_back(&part);
  }
}

void Draft::setArguments(Part& part, const Value& whole) {
  const std::string given =
      whole.is_string() ? std::string(json::textOf(whole)) : json::write(whole);
  if (whole.is_null() || given.empty()) {
    return;
  }
  if (!given.starts_with(part.arguments)) {
    part.rewritten = true;
    part.arguments.clear();
    part.nesting = {};
  }
  addArguments(part, std::string_view(given).substr(part.arguments.size()));
}

void Draft::stopFor(std::string_view reason, std::string_view finished, std::string_view cutOff) {
  if (reason.empty()) {
    return;
  }
  stopped = true;
  filter.finish(text);
  if (!listed(finished, reason)) {
    const bool cut = listed(cutOff, reason);
    markIncomplete(
        cut ? Status::kTruncated : Status::kFailed,
        json::concat({cut ? "The reply was cut off" : "The model did not finish its reply",
                      ", for the reason ", json::quoteText(reason), "."}),
        codeOfStop(reason));
  }
}

void Draft::markIncomplete(Status worse, std::string_view explanation, std::string_view cause) {
  if (worse > status) {
    status = worse;
    code = cause;
    error = json::shorten(explanation, json::kMaxMessageBytes);
  } else if (worse == status && code.empty()) {
    code = cause;
  }
}

void Draft::failWith(const Value& report) {
  const Value& detail = has(report, "message") ? json::member(report, "message") : report;
  const std::string said =
      detail.is_string() ? std::string(json::textOf(detail)) : json::write(detail);
  markIncomplete(Status::kFailed, json::concat({"The provider reported an error: ", said}),
                 codeOfError(json::write(report)));
  hasProviderError = true;
}

std::int64_t slotOf(const Value& event, std::string_view key) {
  return json::integerAt(event, key).value_or(Part::kNoSlot);
}

}  // namespace callgate::wire
