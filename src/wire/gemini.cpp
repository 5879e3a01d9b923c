// Gemini's generateContent. A turn must go back as one content, since only the first of its calls
// has a `thoughtSignature`.
#include "json/strings.hpp"
#include "json/writer.hpp"
#include "wire/format.hpp"

namespace callgate::wire {
namespace {

/// The call whose arguments are still arriving in pieces, or nullptr.
Part* openCall(Draft& draft) {
  return draft.calls.empty() || draft.calls.back()->done ? nullptr : draft.calls.back();
}

void closeCall(Draft& draft, Part& part) {
  std::string text;
  draft.paths.close(text);
  draft.addArguments(part, text);
  part.done = true;
}

/// Closes the open call, whose closing piece may never come. One that stops inside a value is left
/// cut off.
void leaveCall(Draft& draft) {
  Part* part = openCall(draft);
  if (part != nullptr && draft.paths.isBetweenValues()) {
    closeCall(draft, *part);
  }
}

void readCall(Draft& draft, Value& given) {
  Value& call = slotAt(given, "functionCall");
  const Value pieces = take(call, "partialArgs");
  bool continues = json::isTrue(take(call, "willContinue"));
  const std::string_view name = textAt(call, "name");

  Part* part = openCall(draft);
  if (!name.empty() || has(call, "args")) {
    leaveCall(draft);
    draft.paths = {};
    part = &draft.add(Part::kNoSlot, Value());
    draft.startCall(*part);
    draft.setName(*part, name);
    part->id = textAt(call, "id");
    const Value& arguments = json::member(call, "args");
    part->done = !arguments.is_null() && (!arguments.empty() || (!continues && pieces.empty()));
    draft.setArguments(*part, part->done ? arguments : json::string("{"));
    part->native = std::move(given);
  } else if (part != nullptr && has(given, "thoughtSignature")) {
    json::set(part->native, "thoughtSignature", take(given, "thoughtSignature"));
  }

  for (const Value& piece : json::items(pieces)) {
    std::string text;
    if (part == nullptr || part->done || !draft.paths.write(piece, text)) {
      draft.markIncomplete(
          Status::kFailed,
          json::concat({"The provider sent an argument out of place: ", json::quote(piece), "."}));
      return;
    }
    draft.addArguments(*part, text);
  }
  continues = continues || (!pieces.empty() && !draft.paths.isBetweenValues());
  if (part != nullptr && !part->done && !continues) {
    closeCall(draft, *part);
  }
}

bool isUnsignedText(const Value& part) {
  return json::member(part, "text").is_string() && !otherKey(part, "text thought");
}

bool isThought(const Value& part) {
  return json::flagAt(part, "thought");
}

void readPart(Draft& draft, Value& given, bool startsEvent) {
  if (has(given, "functionCall")) {
    readCall(draft, given);
    return;
  }
  const std::string_view text = textAt(given, "text");
  if (!isThought(given)) {
    draft.addText(text);
  }
  if (isUnsignedText(given)) {
    if (text.empty()) {
      return;
    }
    // A signature covers its own part, so only unsigned fragments are joined.
    Value* previous = draft.parts.empty() ? nullptr : &draft.parts.back()->native;
    if (startsEvent && previous != nullptr && isUnsignedText(*previous) &&
        isThought(*previous) == isThought(given)) {
      appendText(slotAt(*previous, "text"), text);
      return;
    }
  }
  draft.add(Part::kNoSlot, std::move(given));
}

void read(Draft& draft, Value& event) {
  const std::string_view block = textAt(json::member(event, "promptFeedback"), "blockReason");
  if (!block.empty()) {
    draft.recognised = true;
    draft.stopFor(block, "", "");
    draft.code = "filtered";
  }
  for (Value& candidate : json::editItems(slotAt(event, "candidates"))) {
    if (slotOf(candidate, "index") > 0) {
      continue;
    }
    draft.recognised = true;
    const std::size_t earlierCalls = draft.calls.size();
    bool first = true;
    for (Value& part : json::editItems(slotAt(slotAt(candidate, "content"), "parts"))) {
      readPart(draft, part, std::exchange(first, false));
    }
    const std::string_view reason = textAt(candidate, "finishReason");
    draft.stopFor(reason, "STOP", "MAX_TOKENS CONTINUATION");
    if (reason == "STOP") {
      leaveCall(draft);
    }
    draft.mayEnd = !reason.empty() || (draft.mayEnd && draft.calls.size() == earlierCalls);
  }
}

Value write(Draft& draft) {
  Value parts;
  for (const auto& part : draft.parts) {
    Value& written = json::push(parts, std::move(part->native));
    if (!part->isCall) {
      continue;
    }
    Value& call = slotAt(written, "functionCall");
    setText(call, "name", part->name);
    if (has(call, "args") || !part->input.empty()) {
      json::set(call, "args", std::move(part->input));
    }
    if (!part->id.starts_with(kLocalIdPrefix)) {
      setText(call, "id", part->id);
    }
  }
  return parts.empty() ? json::array()
                       : arrayOf(json::object({{"role", "model"}, {"parts", std::move(parts)}}));
}

CallRef callRefOf(Value& node) {
  Value* response = json::find(node, "functionResponse");
  return {response != nullptr ? response : json::find(node, "functionCall"), "id",
          response != nullptr};
}

Value result(CallResult& reply) {
  // Always wrapped, or a result with an `error` key of its own would be read as a failure.
  Value response = json::object({{reply.isError ? "error" : "output", std::move(reply.content)}});
  Value answer = json::object({{"name", reply.name}, {"response", std::move(response)}});
  if (!reply.id.empty() && !reply.id.starts_with(kLocalIdPrefix)) {
    setText(answer, "id", reply.id);
  }
  return json::object({{"functionResponse", std::move(answer)}});
}

Value textParts(std::string_view text) {
  return arrayOf(json::object({{"text", text}}));
}

Value textMessage(bool fromUser, std::string_view text) {
  return json::object({{"role", fromUser ? "user" : "model"}, {"parts", textParts(text)}});
}

std::string forbiddenIn(const Value& content) {
  const Value& parts = json::member(content, "parts");
  std::string found = forbiddenValue(content, "role", "user model");
  if (found.empty()) {
    // The provider would read a lone object as a list of one.
    found = parts.is_array() ? forbiddenKey(content, "role parts") : "parts that are not a list";
  }
  const std::string_view keys = textAt(content, "role") == "user"
                                    ? "text functionResponse"
                                    : "text thought thoughtSignature functionCall";
  for (const Value& part : json::items(parts)) {
    if (found.empty()) {
      found = part.is_object() ? forbiddenKey(part, keys) : "a part that is not an object";
    }
    if (found.empty()) {
      found = forbiddenKey(json::member(part, "functionResponse"), "id name response");
    }
  }
  return found;
}

void declare(Value& tools, Value&& tool, Value&& schema, const Value& /*strict*/) {
  // Unlike `parameters`, this key takes JSON Schema and does not refuse what it does not know.
  json::set(tool, "parametersJsonSchema", std::move(schema));
  Value& group = tools.empty() ? json::push(tools, Value()) : *lastOf(tools);
  json::push(slotAt(group, "functionDeclarations"), std::move(tool));
}

IdRule idRule(const RequestOptions& /*options*/) {
  return {};
}

Value request(const RequestOptions& options, Value&& messages) {
  Value body = json::object({{"contents", std::move(messages)}});
  if (!options.system.empty()) {
    json::set(slotAt(body, "systemInstruction"), "parts", textParts(options.system));
  }
  if (options.maxTokens > 0) {
    json::set(slotAt(body, "generationConfig"), "maxOutputTokens",
              json::integer(options.maxTokens));
  }
  return body;
}

}  // namespace

constinit const Format kGemini{
    .name = "gemini",
    .read = read,
    .write = write,
    .idsAreOptional = true,
    .partsKey = "parts",
    .groupsResults = true,
    .needsReplyAfterResult = true,
    .callRefOf = callRefOf,
    .result = result,
    .textMessage = textMessage,
    .forbiddenIn = forbiddenIn,
    .loose = &kGeminiLoose,
    .strict = nullptr,
    .declare = declare,
    .idRule = idRule,
    .request = request,
};

}  // namespace callgate::wire
