// Anthropic's Messages. A turn is one message of blocks, whose order and signatures must survive.
#include "wire/format.hpp"

namespace callgate::wire {
namespace {

constexpr std::int64_t kDefaultMaxTokens = 4096;

void startBlock(Draft& draft, std::int64_t slot, Value& block, bool done) {
  Part& part = draft.add(slot, std::move(block));
  part.done = done;
  const std::string_view type = textAt(part.native, "type");
  if (type == "text") {
    draft.addText(textAt(part.native, "text"));
  }
  // Only `tool_use` is ours to run: `server_tool_use` and `mcp_tool_use` are the provider's.
  if (type == "tool_use") {
    draft.startCall(part);
    draft.setName(part, textAt(part.native, "name"));
    part.id = textAt(part.native, "id");
    // An empty input at the start of a block only holds the place for the fragments.
    const Value& input = json::member(part.native, "input");
    if (done || !input.empty()) {
      draft.setArguments(part, input);
    }
  }
}

void readDelta(Draft& draft, Part& part, Value& delta) {
  if (has(delta, "partial_json")) {
    draft.addArguments(part, textAt(delta, "partial_json"));
  } else if (has(delta, "citation")) {
    json::push(slotAt(part.native, "citations"), take(delta, "citation"));
  } else {
    draft.addText(textAt(delta, "text"));
    for (const auto& [key, value] : json::members(delta)) {
      if (key != "type" && value.is_string()) {
        appendText(slotAt(part.native, key), json::textOf(value));
      }
    }
  }
}

void readStop(Draft& draft, const Value& holder) {
  draft.stopFor(textAt(holder, "stop_reason"), "end_turn tool_use stop_sequence",
                "max_tokens model_context_window_exceeded pause_turn");
}

void readMessage(Draft& draft, Value& message) {
  // An SDK's final message says again what its events have said.
  if (draft.parts.empty()) {
    for (Value& block : json::editItems(slotAt(message, "content"))) {
      startBlock(draft, static_cast<std::int64_t>(draft.parts.size()), block, true);
    }
  }
  readStop(draft, message);
}

void read(Draft& draft, Value& event) {
  const std::string type(textAt(event, "type"));
  const std::int64_t slot = slotOf(event, "index");
  if (type == "content_block_delta" || type == "content_block_stop") {
    Part* part = draft.find(slot);
    if (part == nullptr) {
      draft.markIncomplete(Status::kFailed,
                           "The provider continued a block that it had not started.");
    } else if (type == "content_block_delta") {
      readDelta(draft, *part, slotAt(event, "delta"));
    } else {
      part->done = true;
      draft.addArguments(*part, part->isCall && part->arguments.empty() ? "{}" : "");
    }
  } else if (type == "content_block_start") {
    startBlock(draft, slot, slotAt(event, "content_block"), false);
  } else if (type == "message_start") {
    if (!draft.parts.empty()) {
      draft.markIncomplete(Status::kFailed,
                           "The provider started a second message inside the first.");
    }
    readMessage(draft, slotAt(event, "message"));
  } else if (type == "message_delta") {
    readStop(draft, json::member(event, "delta"));
  } else if (type == "message_stop" || type == "message" || has(event, "stop_reason")) {
    readMessage(draft, event);
    draft.closed = true;
    draft.mayEnd = draft.stopped;
  } else if (type != "ping") {
    return;
  }
  draft.recognised = true;
}

/// The provider refuses blank text, and anything that was cut off before it was signed or whole.
bool canBeSentBack(const Part& part) {
  const std::string_view type = textAt(part.native, "type");
  if (type == "text") {
    return textAt(part.native, "text").find_first_not_of(" \t\r\n") != std::string_view::npos;
  }
  return part.isCall || part.done ||
         (type == "thinking" && !textAt(part.native, "signature").empty());
}

Value write(Draft& draft) {
  Value blocks;
  bool hasReply = false;
  for (const auto& part : draft.parts) {
    if (!canBeSentBack(*part)) {
      continue;
    }
    Value& block = json::push(blocks, std::move(part->native));
    if (part->isCall) {
      setText(block, "id", part->id);
      setText(block, "name", part->name);
    }
    if (part->isCall || !part->arguments.empty()) {
      json::set(block, "input", std::move(part->input));
    }
    hasReply = hasReply || !listed(kAnthropic.boundParts, textAt(block, "type"));
  }
  return hasReply ? arrayOf(json::object({{"role", "assistant"}, {"content", std::move(blocks)}}))
                  : json::array();
}

CallRef callRefOf(Value& node) {
  const std::string_view type = textAt(node, "type");
  if (type == "tool_result") {
    return {&node, "tool_use_id", true};
  }
  return {type == "tool_use" ? &node : nullptr};
}

Value result(CallResult& reply) {
  Value block =
      json::object({{"type", "tool_result"}, {"tool_use_id", reply.id}, {"content", reply.text()}});
  if (reply.isError) {
    json::set(block, "is_error", json::boolean(true));
  }
  return block;
}

std::string forbiddenIn(const Value& message) {
  const Value& content = json::member(message, "content");
  std::string found = forbiddenValue(message, "role", "user assistant");
  if (found.empty()) {
    found = forbiddenKey(message, "role content");
  }
  if (!found.empty()) {
    return found;
  }
  if (textAt(message, "role") == "assistant") {
    return forbiddenContent(content,
                            "text thinking redacted_thinking tool_use server_tool_use "
                            "tool_search_tool_result web_search_tool_result",
                            "type text citations thinking signature data id name input caller "
                            "toolset_name tool_use_id content");
  }
  found = forbiddenContent(content, "text tool_result", "type text tool_use_id content is_error");
  for (const Value& block : json::items(content)) {
    if (found.empty()) {
      found = forbiddenContent(json::member(block, "content"), "text", "type text");
    }
  }
  return found;
}

void declare(Value& tools, Value&& tool, Value&& schema, const Value& strict) {
  json::set(tool, "input_schema", std::move(schema));
  if (!strict.is_null()) {
    json::set(tool, "strict", strict);
  }
  json::push(tools, std::move(tool));
}

IdRule idRule(const RequestOptions& /*options*/) {
  return {.punctuation = "_-"};
}

Value request(const RequestOptions& options, Value&& messages) {
  Value body = startRequest(options, "max_tokens");
  if (options.maxTokens <= 0) {
    json::set(body, "max_tokens", json::integer(kDefaultMaxTokens));
  }
  if (!options.system.empty()) {
    setText(body, "system", options.system);
  }
  json::set(body, "messages", std::move(messages));
  // Unlike the others, this provider caches nothing unless it is asked to.
  json::set(body, "cache_control", json::object({{"type", "ephemeral"}}));
  return body;
}

}  // namespace

constinit const Format kAnthropic{
    .name = "anthropic",
    .read = read,
    .write = write,
    .partsKey = "content",
    .groupsResults = true,
    .boundParts = "thinking redacted_thinking",
    .callRefOf = callRefOf,
    .result = result,
    .textMessage = plainMessage,
    .forbiddenIn = forbiddenIn,
    .loose = &kAnthropicLoose,
    .strict = &kAnthropicStrict,
    .declare = declare,
    .idRule = idRule,
    .request = request,
};

}  // namespace callgate::wire
