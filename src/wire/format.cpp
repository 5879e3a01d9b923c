#include "wire/format.hpp"

#include "json/strings.hpp"
#include "json/writer.hpp"

namespace callgate::wire {

const Format* findFormat(std::string_view name) {
  for (const Format* format : {&kOpenAiChat, &kOpenAiResponses, &kAnthropic, &kGemini}) {
    if (format->name == name) {
      return format;
    }
  }
  return nullptr;
}

Value plainMessage(bool fromUser, std::string_view text) {
  return json::object({{"role", fromUser ? "user" : "assistant"}, {"content", text}});
}

Value startRequest(const RequestOptions& options, std::string_view capKey) {
  Value body;
  if (!options.model.empty()) {
    setText(body, "model", options.model);
  }
  json::set(body, "stream", json::boolean(options.stream));
  if (options.maxTokens > 0) {
    json::set(body, capKey, json::integer(options.maxTokens));
  }
  return body;
}

std::string forbiddenValue(const Value& object, std::string_view key, std::string_view allowed) {
  if (listed(allowed, textAt(object, key))) {
    return {};
  }
  return json::concat({"the ", key, " ", json::quote(json::member(object, key))});
}

std::string forbiddenKey(const Value& object, std::string_view keys) {
  const auto key = otherKey(object, keys);
  return key ? json::concat({"the key ", json::quoteText(*key)}) : std::string();
}

std::string forbiddenContent(const Value& content, std::string_view types, std::string_view keys) {
  if (content.is_object()) {
    return "content that is an object";
  }
  for (const Value& part : json::items(content)) {
    std::string found = forbiddenValue(part, "type", types);
    if (found.empty()) {
      found = forbiddenKey(part, keys);
    }
    if (!found.empty()) {
      return found;
    }
  }
  return {};
}

}  // namespace callgate::wire
