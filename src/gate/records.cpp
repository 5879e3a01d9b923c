#include "gate/records.hpp"

#include <algorithm>

#include "gate/conformity.hpp"
#include "gate/turns.hpp"
#include "json/strings.hpp"
#include "json/writer.hpp"
#include "rules/data.hpp"

namespace callgate::gate {
namespace {

using rules::Type;
using rules::Value;

/// Making a key and finding its answer.
constexpr std::size_t kQuestionCost = 200;
/// Room to describe a usual look-up.
constexpr std::size_t kDescriptionBytes = 192;

/// Whether a call in this status may have taken effect. One without a status is taken as done.
bool counts(std::string_view status) {
  return status.empty() || status == "done" || status == "running" || status == "unknown";
}

/// `entry`, with its `at` as a timestamp.
Value withTime(const Value& entry, std::int64_t at, rules::Work& work) {
  Value copy = Value::collection(Type::kMap);
  for (std::size_t position = 0; position < entry.size(); ++position) {
    const Value& key = entry.item(position);
    copy.push(key, work);
    copy.push(key.text() == "at" ? rules::timestampAt(at, work) : entry.content(position), work);
  }
  return copy;
}

}  // namespace

Value Records::fail(Failure failure) {
  failure_ = failure;
  return Value::error("A record could not be had.");
}

Value Records::answerTo(std::string_view key) {
  work_.spend(kQuestionCost + key.size());
  const Value answer = rules::member(context_.answers, key);
  if (answer.isNull()) {
    return Value::pending();
  }
  if (answer.size() == 1 && !answer.item(0).isError()) {
    return answer.item(0);
  }
  complaint_ = answer.size() == 1 ? answer.item(0) : complaint_;
  return fail(Failure::kUnanswered);
}

Value Records::need(std::string_view key, json::Value description) {
  json::set(needs_, key, std::move(description));
  return needs_.size() > json::kMaxNeeds ? fail(Failure::kTooMany) : Value::pending();
}

/// Two look-ups have one key if their arguments are equal.
std::string_view Records::keyOf(std::string_view tool, const Value& arguments,
                                std::string_view text) {
  constexpr std::string_view kPrefix = "lookup ";
  std::string sorted;
  if (arguments.size() > 1 || (arguments.size() == 1 && arguments.content(0).isCollection())) {
    text = sorted = json::canonical(rules::toJson(arguments, work_));
  }
  char* const key = work_.allocate<char>(kPrefix.size() + tool.size() + text.size());
  char* at = key;
  // The two kinds of quote are swapped, so that a usual key needs no escape when it is written.
  for (const std::string_view part : {kPrefix, tool, text}) {
    for (const char c : part) {
      *at++ = c == '"' ? '\'' : c == '\'' ? '"' : c;
    }
  }
  return {key, at};
}

/// Why a read's schema refuses these arguments, or null if it does not.
Value Records::refusal(const Tool& read, const Value& arguments) {
  json::Problems problems;
  if (read.schema->judge(rules::toJson(arguments, work_), work_, problems, {.maxProblems = 1})) {
    return {};
  }
  for (std::size_t position = 0; position < arguments.size(); ++position) {
    if (arguments.content(position).isNull()) {
      return Value::absent();
    }
  }
  const json::Problem& problem = problems.front();
  return rules::fault({"The inputSchema of \"", read.name, "\" refuses these arguments",
                       problem.path.empty() ? "" : " at ", problem.path, ": ", problem.message},
                      work_);
}

Value Records::lookUp(std::string_view tool, const Value& arguments, bool isGuessable) {
  const std::string_view text = rules::write(arguments, work_);
  const std::string_view key = keyOf(tool, arguments, text);
  Value answer = answerTo(key);
  if (!work_.spend(lookupCount_)) {
    return fail(Failure::kTooMany);
  }
  Lookup** place = &lookups_;
  for (; *place != nullptr; place = &(*place)->next) {
    if ((*place)->key == key) {
      return (*place)->record;
    }
  }

  const Tool& read = *manifest_.find(tool);
  if (answer.isPending() && !read.schema->accepts(text, manifest_.limits)) {
    if (const Value error = refusal(read, arguments); error.isError()) {
      return error;
    }
  }
  if (lookupCount_ == json::kMaxRecords) {
    return fail(Failure::kTooMany);
  }
  if (answer.isPending() && context_.fetch != nullptr) {
    const Value given = rules::read(context_.fetch(tool, text), work_);
    answer = given.isError() ? answer : given;
  }
  if (context_.holds && !answer.isError() && read.isHeld) {
    nameRecord(holds_, tool, rules::toJson(arguments, work_), answer, work_);
    nameItems(holds_, answer, work_);
  }
  // A record with no arguments is everyone's, and one guesser must not shut everyone out.
  if (context_.holds && !answer.isError() && isGuessable && arguments.size() > 0) {
    nameRecord(guessed_, tool, rules::toJson(arguments, work_), answer, work_);
  }
  const Value record =
      answer.isError() || !read.output ? answer : conform(answer, *read.output, tool, work_);
  *place = &work_.make<Lookup>(Lookup{key, tool, text, answer, record, nullptr});
  ++lookupCount_;
  return record;
}

/// Appends the look-ups that were answered as the items of a list, or the others as members by key.
void Records::describeLookups(std::string& out, bool arePending) const {
  for (const Lookup* made = lookups_; made != nullptr; made = made->next) {
    const Value& answer = made->answer;
    if (answer.isPending() != arePending) {
      continue;
    }
    out += out.ends_with('}') ? "," : "";
    if (arePending) {
      json::appendString(out, made->key);
      out += ':';
    }
    const std::string_view ending = arePending         ? "}"
                                    : answer.isError() ? R"(,"failed":true})"
                                    : answer.isNull()  ? R"(,"found":false})"
                                                       : R"(,"found":true})";
    for (const std::string_view part : std::initializer_list<std::string_view>{
             R"({"tool":")", made->tool, R"(","arguments":)", made->arguments, ending}) {
      out += part;
    }
  }
}

Value Records::history(std::string_view tool, const rules::Names& parts) {
  if (const Value* known = histories_.find(Value::view(tool), work_)) {
    return *known;
  }
  const std::string key = json::concat({"history ", tool});
  const std::int64_t since = std::max<std::int64_t>(context_.now, 0) - json::kHistoryMs;
  const Value entries = answerTo(key);
  if (entries.isPending()) {
    json::Value read = json::array();
    for (const std::string& part : parts) {
      json::pushText(read, part);
    }
    // One call more than the cap shows that it is passed.
    return need(key, json::object({{"history", tool},
                                   {"since", since},
                                   {"limit", json::kMaxHistory + 1},
                                   {"parts", std::move(read)}}));
  }
  if (entries.type() != Type::kList) {
    return fail(Failure::kUnanswered);
  }

  Value recent = Value::collection(Type::kList);
  for (std::size_t position = 0; position < entries.size(); ++position) {
    const Value& entry = entries.item(position);
    const auto at = rules::member(entry, "at").toInteger(work_);
    if (!at) {
      return fail(Failure::kUnanswered);
    }
    if (*at >= since && counts(rules::member(entry, "status").text())) {
      recent.push(withTime(entry, *at, work_), work_);
    }
  }
  if (recent.size() > json::kMaxHistory) {
    return fail(Failure::kLongHistory);
  }
  histories_.push(Value::view(tool), work_);
  histories_.push(recent, work_);
  return recent;
}

Value Records::isFirstTime(std::string_view tool, const Value& given) {
  const auto values = onceValues(given, work_);
  if (!values) {
    return Value::error("The value of \"once\" must be text, a number, a time or a list of them.");
  }
  if (values->size() > json::kMaxOnceValues) {
    return fail(Failure::kTooMany);
  }
  json::Value asked = json::array();
  for (const auto& [name, value] : json::members(*values)) {
    json::push(asked, value);
    json::set(once_, name, value);
  }
  const std::string key = json::concat({"once ", tool, json::write(asked)});
  const Value answer = answerTo(key);
  if (answer.isPending()) {
    return need(key, json::object({{"once", tool}, {"values", std::move(asked)}}));
  }
  const auto taken = answer.type() == Type::kList ? onceValues(answer, work_) : std::nullopt;
  if (!taken) {
    return fail(Failure::kUnanswered);
  }
  return Value::boolean(std::ranges::none_of(json::members(*values), [&](const auto& value) {
    return json::find(*taken, value.first) != nullptr;
  }));
}

Value Records::zoneOffset(std::string_view zone, std::int64_t seconds) {
  const std::string key = json::concat({"zone ", zone, " ", json::digits(seconds)});
  const Value offset = answerTo(key);
  return offset.isPending() ? need(key, json::object({{"zone", zone}, {"at", seconds * 1000}}))
                            : offset;
}

void Records::conclude(Verdict& verdict) {
  std::string& out = verdict.records;
  if (lookups_ != nullptr) {
    out.reserve(kDescriptionBytes * lookupCount_);
    out = R"(,"lookups":[)";
    describeLookups(out, false);
    out.ends_with('[') ? out.clear() : out.push_back(']');
  }
  if (!isWaiting_ && !hasFailed()) {
    for (auto& [name, value] : json::editMembers(once_)) {
      json::push(verdict.finding("once"), std::move(value));
    }
    for (const auto& [name, unused] : json::members(holds_)) {
      json::pushText(verdict.finding("holds"), name);
    }
    for (const auto& [name, unused] : json::members(guessed_)) {
      json::pushText(verdict.finding("guessed"), name);
    }
    return;
  }
  if (work_.exhausted()) {
    json::report(verdict.problems, "too_large", "", "These arguments take too much work to check.");
    return;
  }

  verdict.problems.clear();
  if (failure_ == Failure::kLongHistory) {
    json::report(verdict.problems, "limit", "",
                 "This visitor has made too many calls in the last 30 days. Do not retry.");
  } else if (failure_ == Failure::kTooMany ||
             (failure_ == Failure::kNone && context_.rounds >= json::kMaxRounds)) {
    json::report(verdict.problems, "too_large", "", "This call takes too many records to check.");
  } else {
    // A verdict with needs is a refusal too, so a host that ignores them runs nothing.
    json::report(verdict.problems, "lookup_failed", "",
                 "The records needed to check this call could not be read. Try again later.");
    if (failure_ == Failure::kNone) {
      out += R"(,"needs":{)";
      describeLookups(out, true);
      if (!needs_.is_null()) {
        const std::string others = json::write(needs_);
        out += out.ends_with('}') ? "," : "";
        out += std::string_view(others).substr(1, others.size() - 2);
      }
      out += '}';
    }
  }
}

}  // namespace callgate::gate
