// OpenAI's Responses. A turn is a run of output items, which must all be sent back in order.
#include "json/strings.hpp"
#include "wire/format.hpp"

namespace callgate::wire {
namespace {

bool isA(const Value& item, std::string_view type) {
  return textAt(item, "type") == type;
}

/// Finds the part by its index if it has one, because a proxy may change an item's id between
/// events.
Part& partFor(Draft& draft, std::int64_t slot, std::string_view itemId) {
  Part* found = slot == Part::kNoSlot ? nullptr : draft.find(slot);
  for (std::size_t at = draft.parts.size(); slot == Part::kNoSlot && !found && at-- > 0;) {
    if (textAt(draft.parts[at]->native, "id") == itemId) {
      found = draft.parts[at].get();
    }
  }
  return found != nullptr ? *found : draft.add(slot, Value());
}

void readItem(Draft& draft, Part& part, Value& item, bool done) {
  const bool isCall = isA(item, "function_call");
  const std::string_view callId = textAt(item, "call_id");
  if (part.isCall && (!isCall || (part.done && callId != part.id))) {
    draft.markIncomplete(Status::kFailed, "The provider put another item in the place of a call.");
    return;
  }
  if (isCall) {
    draft.startCall(part);
    draft.setName(part, textAt(item, "name"));
    draft.setArguments(part, json::member(item, "arguments"));
    if (!callId.empty()) {
      part.id = callId;
    }
    if (textAt(item, "status") == "incomplete") {
      draft.stopFor("incomplete", "", "incomplete");
    }
  } else if (done && !part.done && part.text.empty() && isA(item, "message")) {
    for (const Value& content : json::itemsAt(item, "content")) {
      draft.addText(textAt(content, isA(content, "refusal") ? "refusal" : "text"));
    }
  }
  part.native = std::move(item);
  part.done = done;
}

/// The streamed part for an item of the final list, or nullptr. The indexes may differ.
Part* streamed(Draft& draft, std::int64_t slot, const Value& item) {
  const std::string_view key = isA(item, "function_call") ? "call_id" : "id";
  Part* inSlot = draft.find(slot);
  if (inSlot != nullptr && inSlot->native.is_null()) {
    return inSlot;
  }
  Part* found = inSlot != nullptr && isA(inSlot->native, textAt(item, "type")) ? inSlot : nullptr;
  for (const auto& part : draft.parts) {
    if (has(item, key) && textAt(part->native, key) == textAt(item, key) &&
        (found == nullptr || textAt(found->native, key) != textAt(item, key))) {
      found = part.get();
    }
  }
  return found;
}

void readResponse(Draft& draft, Value& response, std::string_view status) {
  const bool wasStreamed = !draft.parts.empty();
  std::int64_t slot = 0;
  for (Value& item : json::editItems(slotAt(response, "output"))) {
    if (slot == json::kMaxTurnParts && wasStreamed) {
      break;
    }
    Part* part = wasStreamed ? streamed(draft, slot, item) : nullptr;
    if (part == nullptr || !part->done) {
      readItem(draft, part != nullptr ? *part : draft.add(Part::kNoSlot, Value()), item, true);
    }
    ++slot;
  }
  const std::string_view reason = textAt(json::member(response, "incomplete_details"), "reason");
  draft.stopFor(reason.empty() ? status : reason, "completed", "max_output_tokens incomplete");
  draft.stopFor(textAt(response, "status"), "completed", "incomplete");
  for (const Part* call : draft.calls) {
    // Its empty arguments were never sent, so they must not be repaired to {}.
    if (!call->done && call->arguments.empty()) {
      draft.markIncomplete(Status::kTruncated,
                           "The reply stopped in the middle of a call's arguments.");
    }
  }
  draft.recognised = draft.closed = true;
  draft.mayEnd = draft.stopped;
}

void read(Draft& draft, Value& event) {
  constexpr std::string_view kPrefix = "response.";
  const std::string type(textAt(event, "type"));
  if (!type.starts_with(kPrefix)) {
    if (has(event, "output")) {
      readResponse(draft, event, std::string(textAt(event, "status")));
    }
    return;
  }
  draft.recognised = true;
  const std::string_view kind = std::string_view(type).substr(kPrefix.size());
  const std::int64_t slot = slotOf(event, "output_index");

  if (kind == "function_call_arguments.delta") {
    draft.addArguments(partFor(draft, slot, textAt(event, "item_id")), textAt(event, "delta"));
  } else if (kind == "output_text.delta" || kind == "refusal.delta") {
    // Kept in case the stream stops before the item's final form.
    json::appendFragment(partFor(draft, slot, textAt(event, "item_id")).text,
                         textAt(event, "delta"));
    draft.addText(textAt(event, "delta"));
  } else if (kind == "function_call_arguments.done") {
    draft.setArguments(partFor(draft, slot, textAt(event, "item_id")),
                       json::member(event, "arguments"));
  } else if (kind == "output_item.added" || kind == "output_item.done") {
    Value& item = slotAt(event, "item");
    const bool done = kind == "output_item.done";
    readItem(draft, done ? partFor(draft, slot, textAt(item, "id")) : draft.add(slot, Value()),
             item, done);
  } else if (listed("completed incomplete failed cancelled", kind)) {
    readResponse(draft, slotAt(event, "response"), kind);
  }
}

Value write(Draft& draft) {
  Value items = json::array();
  // Reasoning is refused without the item that follows it, so it waits here for that item.
  Value reasoning;
  for (const auto& part : draft.parts) {
    Value& item = part->native;
    if (part->isCall) {
      setText(item, "call_id", part->id);
      setText(item, "name", part->name);
      setText(item, "arguments", part->inputText);
      json::erase(item, "parsed_arguments");  // Added by OpenAI's SDK, as `parsed` is below.
    } else if (!part->done) {
      if (!part->text.empty()) {
        json::push(items, plainMessage(false, part->text));
      }
      reasoning = Value();
      continue;
    } else if (isA(item, "reasoning")) {
      json::push(reasoning, std::move(item));
      continue;
    } else if (Value* contents = json::find(item, "content")) {
      for (Value& content : json::editItems(*contents)) {
        json::erase(content, "parsed");
      }
    }
    for (Value& thought : json::editItems(reasoning)) {
      json::push(items, std::move(thought));
    }
    reasoning = Value();
    json::push(items, std::move(item));
  }
  return items;
}

CallRef callRefOf(Value& node) {
  const bool isResult = isA(node, "function_call_output");
  return {isResult || isA(node, "function_call") ? &node : nullptr, "call_id", isResult};
}

Value result(CallResult& reply) {
  return json::object(
      {{"type", "function_call_output"}, {"call_id", reply.id}, {"output", reply.text()}});
}

std::string forbiddenIn(const Value& item) {
  const bool isMessage = !has(item, "type") || isA(item, "message") || has(item, "role");
  std::string found =
      isMessage ? forbiddenValue(item, "role", "user assistant")
                : forbiddenValue(item, "type", "reasoning function_call function_call_output");
  if (found.empty() && isMessage && has(item, "type")) {
    found = forbiddenValue(item, "type", "message");
  }
  if (!found.empty()) {
    return found;
  }
  return forbiddenContent(
      json::member(item, isA(item, "function_call_output") ? "output" : "content"),
      "input_text output_text refusal reasoning_text text",
      "type text refusal annotations logprobs");
}

void declare(Value& tools, Value&& tool, Value&& schema, const Value& strict) {
  setText(tool, "type", "function");
  json::set(tool, "parameters", std::move(schema));
  // Without `strict`, the provider is strict wherever it can be, and the model fills optional
  // fields with "" or 0.
  json::set(tool, "strict", json::boolean(json::isTrue(strict)));
  json::push(tools, std::move(tool));
}

IdRule idRule(const RequestOptions& /*options*/) {
  return {1, 64};
}

Value request(const RequestOptions& options, Value&& messages) {
  Value body = startRequest(options, "max_output_tokens");
  if (!options.system.empty()) {
    setText(body, "instructions", options.system);
  }
  json::set(body, "input", std::move(messages));
  // The history is the page's, so the provider keeps nothing and reasoning has to travel in it.
  // The models that do not reason refuse to be asked for that.
  json::set(body, "store", json::boolean(false));
  if (options.model.find("gpt-4") == std::string_view::npos &&
      !options.model.starts_with("gpt-3")) {
    json::set(body, "include", arrayOf(json::string("reasoning.encrypted_content")));
  }
  return body;
}

}  // namespace

constinit const Format kOpenAiResponses{
    .name = "openai-responses",
    .read = read,
    .write = write,
    .splitsTurns = true,
    .callRefOf = callRefOf,
    .result = result,
    .textMessage = plainMessage,
    .forbiddenIn = forbiddenIn,
    .loose = &kOpenAiLoose,
    .strict = &kOpenAiStrict,
    .declare = declare,
    .idRule = idRule,
    .request = request,
};

}  // namespace callgate::wire
