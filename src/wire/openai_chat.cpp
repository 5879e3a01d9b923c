// OpenAI's Chat Completions, and the many servers that imitate it more or less closely.
#include "json/strings.hpp"
#include "json/writer.hpp"
#include "wire/format.hpp"

namespace callgate::wire {
namespace {

/// Mistral's SDK hands over its events in camel case.
Value& either(Value& object, std::string_view key, std::string_view camelCase) {
  return slotAt(object, has(object, camelCase) ? camelCase : key);
}

/// Turns text into the list of chunks that Mistral uses once a reply has reasoning in it.
void makeChunks(Value& content) {
  if (content.is_string()) {
    content = json::textOf(content).empty()
                  ? json::array()
                  : arrayOf(json::object({{"type", "text"}, {"text", std::move(content)}}));
  }
}

/// Whether a streamed item of a list continues the one before it.
bool continues(const Value& previous, const Value& item) {
  const std::string_view type = textAt(item, "type");
  return listed("text thinking reasoning.text reasoning.summary", type) &&
         type == textAt(previous, "type") && slotOf(item, "index") == slotOf(previous, "index");
}

/// Merges a delta into the message. Unknown fields are kept, since providers want them sent back.
void accumulate(Value& whole, Value& delta, bool isText) {
  if (whole.is_array() || delta.is_array()) {
    makeChunks(whole);
    makeChunks(delta);
  }
  if (whole.is_null()) {
    whole = std::move(delta);
    return;
  }
  if (delta.is_array()) {
    for (Value& item : json::editItems(delta)) {
      Value* previous = lastOf(whole);
      accumulate(
          previous != nullptr && continues(*previous, item) ? *previous : json::push(whole, {}),
          item, false);
    }
  } else if (delta.is_object()) {
    for (auto& [key, value] : json::editMembers(delta)) {
      accumulate(slotAt(whole, key), value, listed("text thinking summary input", key));
    }
  } else if (isText && delta.is_string()) {
    appendText(whole, json::textOf(delta));
  } else if (!delta.is_null() && (!delta.is_string() || !json::textOf(delta).empty())) {
    whole = std::move(delta);
  }
}

struct CallDelta {
  std::int64_t slot;
  std::string_view id;
  std::string_view name;
  std::string arguments;
  /// The number of parts before this event.
  std::size_t earlierParts;
};

/// The call that a delta continues, or nullptr if it starts one. Servers leave out the index, give
/// every call the same one or every delta another, change or repeat the id, and repeat the name.
Part* continued(Draft& draft, const CallDelta& delta) {
  const std::size_t none = draft.parts.size();
  std::size_t found = none;
  for (std::size_t at = none; at-- > 0;) {
    const Part& part = *draft.parts[at];
    const bool sameSlot = delta.slot == Part::kNoSlot || delta.slot == part.slot;
    const bool sameId = !delta.id.empty() && delta.id == part.id;
    if (sameSlot ? sameId || found == none : sameId && delta.name.empty() && found == none) {
      found = at;
      if (sameSlot && (sameId || delta.id.empty())) {
        break;
      }
    }
  }
  if (found == none) {
    // A delta with no id and no name goes to the latest call, which must not run without it.
    return none > 0 && delta.id.empty() && delta.name.empty() ? draft.parts.back().get() : nullptr;
  }
  Part& part = *draft.parts[found];
  if (delta.name.empty() || part.name.empty()) {
    return &part;
  }
  if (!delta.id.empty() && !part.id.empty() && delta.id != part.id) {
    return nullptr;
  }
  if (delta.name != part.name) {
    // Before any arguments have come, a delta's name is the rest of the call's name.
    return part.arguments.empty() ? &part : nullptr;
  }
  const bool identified =
      !delta.id.empty() && delta.slot != Part::kNoSlot && found < delta.earlierParts;
  return !identified && part.nesting.closed() && delta.arguments.starts_with('{') ? nullptr : &part;
}

void readCall(Draft& draft, Value& call, bool whole, std::size_t earlierParts) {
  const Value function = take(call, "function");
  const Value id = take(call, "id");
  const Value& arguments = json::member(function, "arguments");
  CallDelta delta{slotOf(call, "index"), json::textOf(id), textAt(function, "name"),
                  std::string(json::textOf(arguments)), earlierParts};
  if (!arguments.is_string() && !arguments.is_null()) {
    delta.arguments = json::write(arguments);
  }
  if (delta.id == "null") {
    delta.id = {};  // What Mistral's SDK puts for a missing id.
  }
  json::erase(call, "index");

  Part* known = whole ? nullptr : continued(draft, delta);
  Part& part = known != nullptr ? *known : draft.add(delta.slot, json::object());
  accumulate(part.native, call, false);
  if (part.id.empty()) {
    part.id = delta.id;
  }
  if (!has(part.native, "custom")) {
    draft.startCall(part);
  }
  if (!delta.name.empty() && delta.name != part.name) {
    draft.setName(part,
                  json::concat({delta.name.starts_with(part.name) ? "" : part.name, delta.name}));
  }
  draft.addArguments(part, delta.arguments);
  // Some servers give a finish reason after each call, so one that came earlier no longer counts.
  draft.mayEnd = draft.mayEnd && known != nullptr && delta.arguments.empty();
}

void readDelta(Draft& draft, Value& delta, bool whole) {
  const std::size_t earlierParts = draft.parts.size();
  for (auto& [key, value] : json::editMembers(delta)) {
    if (key == "tool_calls" || key == "toolCalls") {
      for (Value& call : json::editItems(value)) {
        readCall(draft, call, whole, earlierParts);
      }
    } else if (key == "function_call") {
      if (value.is_object()) {
        Value call = json::object({{"function", std::move(value)}});
        readCall(draft, call, whole, earlierParts);
      }
    } else if (!listed("role index channel token_id parsed", key)) {
      if (key == "content" || key == "refusal") {
        draft.addText(json::textOf(value));
        for (const Value& chunk : json::items(value)) {
          draft.addText(textAt(chunk, "text"));
        }
      }
      if (whole || !value.is_null()) {
        accumulate(slotAt(draft.message, key), value, !listed("name id", key));
      }
    }
  }
}

void read(Draft& draft, Value& event) {
  if (json::textOf(event) == "[DONE]") {
    draft.mayEnd = draft.stopped;
    draft.closed = true;
    return;
  }
  Value& choices = slotAt(has(event, "data") ? slotAt(event, "data") : event, "choices");
  for (Value& choice : json::editItems(choices)) {
    if (slotOf(choice, "index") > 0) {
      continue;
    }
    if (has(choice, "error")) {
      draft.failWith(json::member(choice, "error"));
    }
    const bool whole = !has(choice, "delta") && has(choice, "message");
    // An SDK's final message says again what its events have said.
    if (!whole || (draft.parts.empty() && draft.text.empty())) {
      readDelta(draft, slotAt(choice, whole ? "message" : "delta"), whole);
    }
    const std::string_view reason = json::textOf(either(choice, "finish_reason", "finishReason"));
    draft.stopFor(reason, "stop tool_calls function_call eos eos_token end_turn stop_sequence",
                  "length model_length");
    draft.mayEnd = draft.mayEnd || !reason.empty();
    draft.closed = whole;
    draft.recognised = true;
  }
}

Value write(Draft& draft) {
  Value message = json::object({{"role", "assistant"}, {"content", Value()}});
  for (auto& [key, value] : json::editMembers(draft.message)) {
    json::set(message, key, std::move(value));
  }
  for (const auto& part : draft.parts) {
    Value& call = json::push(slotAt(message, "tool_calls"), std::move(part->native));
    setText(call, "id", part->id);
    if (part->isCall) {
      setText(call, "type", "function");
      json::set(call, "function",
                json::object({{"name", part->name}, {"arguments", part->inputText}}));
    }
  }
  if (draft.parts.empty()) {
    // A message with neither content nor calls is refused.
    if (draft.text.empty()) {
      return json::array();
    }
    if (!has(message, "content")) {
      setText(message, "content", draft.text);
    }
  }
  return arrayOf(std::move(message));
}

CallRef callRefOf(Value& node) {
  if (textAt(node, "role") == "tool") {
    return {&node, "tool_call_id", true};
  }
  return {!has(node, "role") && (has(node, "function") || has(node, "custom")) ? &node : nullptr};
}

Value result(CallResult& reply) {
  return json::object({{"role", "tool"}, {"tool_call_id", reply.id}, {"content", reply.text()}});
}

std::string forbiddenIn(const Value& message) {
  std::string found = forbiddenValue(message, "role", "user assistant tool");
  if (!found.empty()) {
    return found;
  }
  const Value& content = json::member(message, "content");
  if (textAt(message, "role") != "assistant") {
    found = forbiddenKey(message, "role content tool_call_id name");
    return found.empty() ? forbiddenContent(content, "text", "type text") : found;
  }
  // A provider's extensions have to go back, whatever they are called, unless they carry media.
  for (const auto& [key, value] : json::members(message)) {
    if (listed("audio images files attachments", key) && !value.empty()) {
      return json::concat({"the key ", json::quoteText(key)});
    }
  }
  return forbiddenContent(content, "text refusal thinking",
                          "type text refusal thinking signature closed");
}

void declare(Value& tools, Value&& tool, Value&& schema, const Value& strict) {
  json::set(tool, "parameters", std::move(schema));
  json::set(tool, "strict", json::boolean(json::isTrue(strict)));
  json::push(tools, json::object({{"type", "function"}, {"function", std::move(tool)}}));
}

Vendor vendorOf(const RequestOptions& options) {
  const std::string_view model = options.model;
  if (options.vendor != Vendor::kByModelName) {
    return options.vendor;
  }
  // Mistral, Ministral, Magistral, Codestral, Devstral, Mixtral, Pixtral.
  if (model.find("stral") != std::string_view::npos ||
      model.find("xtral") != std::string_view::npos) {
    return Vendor::kMistral;
  }
  const bool numbered = model.size() > 1 && model[0] == 'o' && json::isDigit(model[1]);
  const bool gpt = (model.starts_with("gpt-") && !model.starts_with("gpt-oss")) ||
                   model.starts_with("chatgpt-") || model.starts_with("ft:");
  return numbered || gpt ? Vendor::kOpenAi : Vendor::kOther;
}

IdRule idRule(const RequestOptions& options) {
  switch (vendorOf(options)) {
    case Vendor::kMistral:
      return {9, 9, ""};
    case Vendor::kOpenAi:
      return {1, 40};
    default:
      return {};  // Some gateways keep a signature in the id.
  }
}

Value request(const RequestOptions& options, Value&& messages) {
  // OpenAI's reasoning models refuse the old key, and other servers ignore or refuse the new one.
  Value body = startRequest(
      options, vendorOf(options) == Vendor::kOpenAi ? "max_completion_tokens" : "max_tokens");
  Value& all = slotAt(body, "messages");
  if (!options.system.empty()) {
    json::push(all, json::object({{"role", "system"}, {"content", options.system}}));
  }
  for (Value& message : json::editItems(messages)) {
    json::push(all, std::move(message));
  }
  return body;
}

}  // namespace

constinit const Format kOpenAiChat{
    .name = "openai-chat",
    .read = read,
    .write = write,
    .partsKey = "tool_calls",
    .needsReplyAfterResult = true,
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
