#include "wire/turn.hpp"

#include <algorithm>
#include <utility>

#include "json/reader.hpp"
#include "json/strings.hpp"
#include "json/writer.hpp"
#include "wire/ids.hpp"

namespace callgate::wire {
namespace {

/// How deep a call's arguments lie in a request, at most.
constexpr std::size_t kEnvelopeDepth = 8;

/// `text` less a final half of a surrogate pair, whose other half may be in the next fragment.
std::string_view withoutHalfPair(std::string_view text) {
  const std::size_t size = text.size();
  const bool halved = size >= 3 && text[size - 3] == '\xED' &&
                      (static_cast<unsigned char>(text[size - 2]) & 0xF0U) == 0xA0;
  return text.substr(0, halved ? size - 3 : size);
}

bool isError(const Value& event) {
  return has(event, "error") || textAt(event, "type") == "error" ||
         textAt(event, "object") == "error" || has(json::member(event, "response"), "error");
}

void reportTooMany(json::Problems& problems, std::size_t limit) {
  json::report(problems, "limit", "",
               {"Expected at most ", json::count(limit),
                " calls in one turn. Make this one in a later turn."});
}

/// Sets the arguments that go back to the provider, which refuses a history where they are not an
/// object. Answers whether the model's own were cut off.
bool prepareInput(Part& call, const json::Limits& limits) {
  const json::ReadOptions options{limits.argumentBytes,
                                  std::min(limits.depth, json::kMaxDepth - kEnvelopeDepth)};
  json::Problems problems;
  call.inputText = call.arguments;
  auto input = json::read(call.inputText, problems, options);
  const bool wasCut = !input && problems.front().code == "truncated" &&
                      call.arguments.find_first_not_of(" \t\r\n") != std::string::npos;
  if (input && input->is_string()) {
    call.inputText = json::textOf(*input);
    input = json::read(call.inputText, problems, options);
  }
  if (input && input->is_object()) {
    call.input = std::move(*input);
  } else {
    call.input = json::object();
    call.inputText = "{}";
  }
  return wasCut;
}

}  // namespace

Turn::Turn(gate::Gate gate, const Format& format, gate::Context context)
    : gate_(std::move(gate)),
      format_(format),
      context_(std::move(context)),
      draft_(gate_.limits()),
      eventBytes_(std::max(
          json::kMaxEventBytes,
          json::kArgumentsPerEvent * std::min(gate_.limits().argumentBytes, json::kMaxTurnBytes))),
      eventRoom_(eventBytes_),
      room_(gate_.limits().turnBytes) {}

void Turn::push(std::string_view bytes) {
  while (!draft_.closed && nextFrame(bytes)) {
    readFrame(frame_.data, frame_.name, false);
  }
}

void Turn::pushEvent(std::string_view text) {
  if (text.size() > std::min(room_, eventRoom_)) {
    room_ -= std::min(room_, text.size());
    failAsTooLarge();
  } else if (!withheld_) {
    room_ -= text.size();
    readFrame(text, "", false);
  }
}

std::string Turn::relay(std::string_view bytes) {
  relaying_ = true;
  const bool isEnd = bytes.empty();
  if (isEnd) {
    readLastFrame();
  }
  while (nextFrame(bytes)) {
    pass(readFrame(frame_.data, frame_.name, false));
  }
  // Blank lines and comments are passed on at once. A body that is no stream, such as an error
  // page, never is.
  const bool isForeign = opening_.empty() && !framer_.stray().empty();
  if (!withheld_ && !isForeign && framer_.isBetweenEvents()) {
    passed_ += std::exchange(held_, {});
  }
  withheld_ = withheld_ || (isEnd && isForeign);
  return std::exchange(passed_, {});
}

/// Passes on the bytes that made up `frame_`.
void Turn::pass(std::optional<Value> event) {
  if (withheld_) {
    return;
  }
  // Responses repeats the system prompt in several of its events.
  Value* response = event ? json::find(*event, "response") : nullptr;
  Value* prompt =
      event ? json::find(response != nullptr ? *response : *event, "instructions") : nullptr;
  if (prompt != nullptr && !prompt->is_null()) {
    *prompt = Value();
    const std::size_t at = held_.find(frame_.data);
    // Data that was spread over several lines is not found, and gets a line of its own.
    held_ = at == std::string::npos
                ? json::concat({"\ndata: ", json::write(*event), "\n"})
                : json::concat({std::string_view(held_).substr(0, at), json::write(*event),
                                std::string_view(held_).substr(at + frame_.data.size())});
  }
  passed_ += held_;
  held_.clear();
}

/// Takes bytes until `frame_` is whole, and answers whether it is. What fits the limits is read
/// first, so that the outcome does not depend on where the body was cut.
bool Turn::nextFrame(std::string_view& bytes) {
  if (withheld_) {
    return false;
  }
  const std::string_view admitted = bytes.substr(0, std::min(room_, eventRoom_));
  std::string_view rest = admitted;
  const bool whole = framer_.next(rest, frame_);
  const std::size_t taken = admitted.size() - rest.size();
  if (relaying_) {
    held_ += admitted.substr(0, taken);
  }
  bytes.remove_prefix(taken);
  room_ -= taken;
  eventRoom_ = whole ? eventBytes_ : eventRoom_ - taken;
  if (!whole && !bytes.empty()) {
    failAsTooLarge();
  }
  return whole;
}

void Turn::failAsTooLarge() {
  withheld_ = true;
  if (isReading()) {
    const bool isTotal = room_ == 0;
    draft_.markIncomplete(
        Status::kFailed,
        json::concat({"Expected at most ",
                      json::count(isTotal ? gate_.limits().turnBytes : eventBytes_),
                      isTotal ? " bytes in one response (limits.turnBytes), got more."
                              : " bytes in one event of a response, got more."}));
  }
}

/// Answers what is left of the event, or nothing if it cannot be read. Events are still looked at
/// once the turn has failed, since the count of tokens comes last.
std::optional<Value> Turn::readFrame(std::string_view data, std::string_view name, bool mayBeCut) {
  if (name == "ping") {
    return Value();
  }
  if (opening_.empty()) {
    opening_ = json::prefix(data, json::kMaxMessageBytes);
  }
  json::Problems problems;
  auto event =
      data.starts_with("[DONE]")
          ? std::optional<Value>(std::in_place, json::string("[DONE]"))
          : json::read(data, problems, {data.size(), json::kMaxDepth, json::Reading::kLenient});
  if (event) {
    usage_.read(*event);
  }
  if (name == "error" || (event && isError(*event))) {
    if (isReading()) {
      const Value said = event ? std::move(*event) : json::string(data);
      const Value& holder = has(said, "response") ? json::member(said, "response") : said;
      draft_.failWith(has(holder, "error") ? json::member(holder, "error") : holder);
    }
    withheld_ = true;
  } else if (event && isReading()) {
    if (relaying_) {
      // The reader may modify its event, so it gets a copy. A relay does not check calls as they
      // stream.
      Value copy = *event;
      format_.read(draft_, copy);
      draft_.touched.clear();
      watched_.resize(draft_.calls.size());
    } else {
      format_.read(draft_, *event);
      report();
    }
    withheld_ = draft_.hasProviderError;
  } else if (!mayBeCut && isReading()) {
    // Skipping an unreadable event could take a fragment out of the middle of a call.
    draft_.markIncomplete(Status::kFailed,
                          json::concat({"The provider sent an event that cannot be read. ",
                                        problems.front().message}));
  }
  return event;
}

/// Reads the event that lacks only its line end, if the body ends with one.
void Turn::readLastFrame() {
  if (withheld_ || !framer_.last(frame_)) {
    return;
  }
  const bool wasReading = isReading();
  auto event = readFrame(frame_.data, frame_.name, true);
  draft_.mayEnd = draft_.mayEnd && (event || !wasReading);
  if (event && relaying_) {
    pass(std::move(event));
  }
}

std::string Turn::takeEvents() {
  if (!events_.empty()) {
    events_ += "}]";
  }
  return std::exchange(events_, {});
}

/// The event stays open for more members until the next one starts.
void Turn::startEvent(std::string_view type, const Part* call) {
  events_ += events_.empty() ? R"([{"type":")" : R"(},{"type":")";
  events_ += type;
  events_ += '"';
  if (call != nullptr) {
    events_ += R"(,"index":)";
    events_ += json::count(call->callIndex);
  }
}

void Turn::report() {
  const std::string_view text = withoutHalfPair(draft_.text);
  if (text.size() > textReported_) {
    startEvent("text", nullptr);
    events_ += R"(,"text":)";
    json::appendString(events_, text.substr(std::exchange(textReported_, text.size())));
  }
  watched_.resize(draft_.calls.size());
  for (const Part* call : draft_.touched) {
    follow(*call);
  }
  draft_.touched.clear();
}

void Turn::follow(const Part& call) {
  Watched& watched = watched_[call.callIndex];
  if (call.name != watched.name) {
    watched = {.name = call.name};
    startEvent("call_start", &call);
    events_ += R"(,"name":)";
    json::appendString(events_, call.name);
  }
  if (call.name.empty() || watched.refused || call.rewritten) {
    return;
  }

  json::Problems tooMany;
  if (call.callIndex >= gate_.limits().callsPerTurn) {
    reportTooMany(tooMany, gate_.limits().callsPerTurn);
  } else {
    if (!watched.watch) {
      for (const gate::Tool* tool : gate_.tools(context_)) {
        if (call.arguments.empty() && tool->name != call.name &&
            tool->name.starts_with(call.name)) {
          return;  // The rest of the name may be on its way.
        }
      }
      watched.watch = std::make_unique<gate::Watch>(gate_, call.name, context_);
    }
    progress_.clear();
    watched.watch->advance(withoutHalfPair(call.arguments), progress_);
    for (const schema::Progress& step : progress_) {
      startEvent("call_progress", &call);
      events_ += R"(,"path":)";
      json::appendString(events_, step.path);
      if (step.kind == schema::Progress::Kind::kSet) {
        events_ += R"(,"value":)";
        events_ += step.text;
      } else {
        events_ += R"(,"append":)";
        json::appendString(events_, step.text);
      }
    }
  }

  const json::Problems& refusal = watched.watch ? watched.watch->refusal() : tooMany;
  if (!refusal.empty()) {
    watched.refused = true;
    startEvent("call_refused", &call);
    events_ += R"(,"problems":)";
    json::appendProblems(events_, refusal);
  }
}

void Turn::checkEnding() {
  readLastFrame();
  draft_.filter.finish(draft_.text);
  const std::string& sample = opening_.empty() ? framer_.stray() : opening_;
  // A body that stops inside its first event was cut off; anything else is not a response at all.
  if (!draft_.recognised && (!opening_.empty() || !framer_.wasCut())) {
    draft_.markIncomplete(Status::kFailed,
                          json::concat({"Expected a response in the ", format_.name,
                                        " format, got ", sample.empty() ? "nothing." : sample}),
                          codeOfError(sample));
  }
  if (!draft_.mayEnd || (!draft_.closed && framer_.wasCut())) {
    draft_.markIncomplete(Status::kTruncated,
                          "The response stopped before the model had finished.");
  }
  if (draft_.filter.hadCall() && draft_.calls.empty()) {
    draft_.markIncomplete(
        Status::kFailed,
        "The model wrote a call as text, which is never run. Its server does not parse "
        "tool calls: turn that on, with a parser or chat template that fits the model.",
        "unparsed_call");
  }
}

gate::Verdict Turn::judge(const Part& call) const {
  const std::size_t limit = gate_.limits().callsPerTurn;
  if (draft_.status == Status::kComplete && call.callIndex < limit) {
    gate::Verdict verdict = gate_.check(call.name, call.arguments, context_);
    // A refusal that was reported stands, even if the provider then replaced the arguments.
    const gate::Watch* watch = call.rewritten ? watched_[call.callIndex].watch.get() : nullptr;
    if (watch != nullptr && verdict.problems.empty()) {
      verdict.problems = watch->refusal();
    }
    return verdict;
  }
  gate::Verdict verdict = gate_.identify(call.name, context_);
  verdict.arguments = call.arguments;
  if (draft_.status == Status::kComplete) {
    reportTooMany(verdict.problems, limit);
  } else {
    json::report(verdict.problems, "truncated", "",
                 "The turn was cut off before its end, so none of its calls ran. Make the call "
                 "again, with shorter arguments if they were long.");
  }
  return verdict;
}

Ending Turn::end() {
  checkEnding();
  bool lastWasCut = false;
  for (const auto& part : draft_.parts) {
    const bool wasCut = prepareInput(*part, gate_.limits());
    lastWasCut = part->isCall ? wasCut : lastWasCut;
  }
  if (lastWasCut) {
    // Some servers report a normal end after running into the token cap.
    draft_.markIncomplete(Status::kTruncated,
                          "The reply stopped in the middle of a call's arguments.");
  }

  Ending ending{.status = draft_.status,
                .error = draft_.error,
                .code = draft_.code,
                .usage = usage_,
                .text = draft_.text};
  Ids ids;
  for (Part* call : draft_.calls) {
    const bool isLocal = format_.idsAreOptional && call->id.empty();
    const std::string seed =
        json::concat({opening_, json::prefix(call->arguments, json::kMaxMessageBytes)});
    call->id = json::concat({isLocal ? kLocalIdPrefix : "", ids.claim(call->id, seed)});
    ending.calls.push_back({call->id, call->name, call->arguments, judge(*call)});
    call->name = fitName(call->name);
  }
  ending.messages = format_.write(draft_);
  return ending;
}

}  // namespace callgate::wire
