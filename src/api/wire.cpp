// What goes to a provider, and what comes back.
#include <vector>

#include "api/api.hpp"
#include "api/texts.hpp"
#include "json/strings.hpp"
#include "json/writer.hpp"
#include "wire/history.hpp"
#include "wire/request.hpp"
#include "wire/turn.hpp"

namespace callgate::api {
namespace {

using wire::textAt;
using wire::Value;

/// The views last as long as `source`.
wire::RequestOptions readOptions(const Value& source) {
  wire::RequestOptions options{
      .model = textAt(source, "model"),
      .system = textAt(source, "system"),
      .maxTokens = json::integerAt(source, "maxTokens").value_or(0),
      .strict = json::flagAt(source, "strict"),
      .stream = json::flagAt(source, "stream"),
      .vendor = static_cast<wire::Vendor>(json::integerAt(source, "vendor").value_or(0)),
  };
  if (wire::has(source, "audience")) {
    options.audience = textAt(source, "audience");
  }
  return options;
}

}  // namespace

Turn::Turn(const Gate& gate, std::string_view format, std::string_view context)
    : turn_(std::make_unique<wire::Turn>(*gate.gate_, *wire::findFormat(format),
                                         gate::readContext(context))) {}

Turn::~Turn() = default;

std::string Turn::push(std::string_view bytes) {
  turn_->push(bytes);
  return turn_->takeEvents();
}

std::string Turn::pushEvent(std::string_view event) {
  turn_->pushEvent(event);
  return turn_->takeEvents();
}

std::string Turn::relay(std::string_view bytes) {
  const std::string text = turn_->relay(bytes);
  return json::write(json::object({{"text", text}, {"isWithheld", turn_->isWithheld()}}));
}

std::string Turn::end() {
  static constexpr const char* kStatuses[] = {"complete", "truncated", "failed"};
  wire::Ending ending = turn_->end();
  Value head = json::object({{"status", kStatuses[static_cast<std::size_t>(ending.status)]},
                             {"text", ending.text},
                             {"messages", std::move(ending.messages)}});
  if (!ending.error.empty()) {
    wire::setText(head, "error", ending.error);
  }
  if (!ending.code.empty()) {
    wire::setText(head, "code", ending.code);
  }
  if (const auto [input, output] = ending.usage; input + output > 0) {
    json::set(head, "usage", json::object({{"input", input}, {"output", output}}));
  }
  // Verdicts come as text, so each object is opened again to add them.
  std::string out = json::write(head);
  out.back() = ',';
  out += R"("calls":[)";
  for (const wire::Call& call : ending.calls) {
    out += out.back() == '[' ? "" : ",";
    json::append(
        out, json::object({{"id", call.id}, {"name", call.name}, {"arguments", call.arguments}}));
    out.back() = ',';
    out += R"("verdict":)";
    gate::appendVerdict(out, call.verdict);
    out += '}';
  }
  return out + "]}";
}

std::string Gate::declarations(std::string_view format, std::string_view options) const {
  wire::Declarations declared =
      wire::declare(*gate_, *wire::findFormat(format), readOptions(valueOf(options)));
  return json::write(json::object(
      {{"tools", std::move(declared.tools)}, {"warnings", json::toValue(declared.warnings)}}));
}

std::string Gate::request(std::string_view format, std::string_view options,
                          std::string_view messages) const {
  json::Problems problems;
  const Value body = wire::buildRequest(*gate_, *wire::findFormat(format),
                                        readOptions(valueOf(options)), valueOf(messages), problems);
  return problems.empty() ? json::write(body) : textOf(problems);
}

std::string results(std::string_view format, std::string_view answers) {
  const Value given = valueOf(answers);
  std::vector<wire::Answer> list;
  for (const Value& answer : json::items(given)) {
    list.push_back({textAt(answer, "id"), textAt(answer, "name"), answer});
  }
  return json::write(given.is_null() ? Value() : wire::results(*wire::findFormat(format), list));
}

std::string userMessages(std::string_view format, std::string_view history,
                         std::string_view input) {
  const Value said = valueOf(input);
  Value messages = valueOf(history);
  if (messages.is_null() || said.is_null()) {
    return "null";
  }
  const std::string text = wire::has(said, "text") ? std::string(textAt(said, "text"))
                                                   : wire::labelledData(textAt(said, "label"),
                                                                        json::member(said, "data"));
  return json::write(wire::userMessages(*wire::findFormat(format), std::move(messages), text));
}

std::string portableHistory(std::string_view format, std::string_view history) {
  Value messages = valueOf(history);
  if (messages.is_null()) {
    return "null";
  }
  return json::write(wire::portableHistory(*wire::findFormat(format), std::move(messages)));
}

}  // namespace callgate::api
