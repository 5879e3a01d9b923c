// Manifests and verdicts.
#include "gate/gate.hpp"

#include "api/api.hpp"
#include "api/texts.hpp"
#include "gate/arguments.hpp"
#include "gate/http_request.hpp"
#include "gate/http_response.hpp"
#include "gate/view.hpp"
#include "json/reader.hpp"
#include "json/strings.hpp"
#include "json/writer.hpp"
#include "manifest/describe.hpp"
#include "manifest/places.hpp"
#include "privacy/mask.hpp"
#include "privacy/trim.hpp"
#include "rules/data.hpp"

namespace callgate::api {
namespace {

/// The caller still holds the text that it sent, so that goes back only if a repair changed it.
std::string verdictText(const gate::Verdict& verdict, std::string_view sent) {
  std::string text;
  text.reserve(512 + verdict.records.size() + verdict.values.size());
  gate::appendVerdict(text, verdict, !verdict.repairs.empty() && verdict.arguments != sent);
  return text;
}

/// "" if the verdict says nothing but that the call is faultless.
std::string briefText(gate::Verdict& verdict, std::string_view sent) {
  if (verdict.problems.empty() && verdict.repairs.empty() && verdict.escalation.empty() &&
      verdict.findings.is_null() && verdict.records.empty() && verdict.values.empty()) {
    return {};
  }
  verdict.name = verdict.tool->name;
  return verdictText(verdict, sent);
}

}  // namespace

Gate::Gate(std::string_view manifest) {
  json::Problems problems;
  if (auto gate = gate::Gate::load(manifest, problems)) {
    gate_ = std::make_unique<gate::Gate>(std::move(*gate));
  }
  loaded_ = gate_ ? json::write(manifest::describe(gate_->limits())) : textOf(problems);
}

Gate::~Gate() = default;

std::string Gate::manifest() const {
  return json::write(manifest::resolvedManifest(gate_->manifest()));
}

std::string Gate::publicManifest(std::string_view context) const {
  const gate::Context given = gate::readContext(context);
  return json::write(manifest::publicManifest(gate_->manifest(), gate_->audienceOf(given)));
}

std::string Gate::warnings() const {
  return textOf(manifest::warnings(gate_->manifest()));
}

std::string Gate::check(std::string_view name, std::string_view arguments,
                        std::string_view context) const {
  return verdictText(gate_->check(name, arguments, gate::readContext(context)), arguments);
}

std::string Gate::shortcuts(std::string_view context) const {
  std::string text = "[";
  for (const gate::Tool* tool : gate_->tools(gate::readContext(context))) {
    text += text.size() > 1 ? ",[" : "[";
    text += json::digits(tool - gate_->manifest().tools.data());
    text += gate::needsContext(*tool) ? ",true," : ",false,";
    gate::appendVerdict(text, {.tool = tool, .name = tool->name}, false);
    text += ']';
  }
  return text + ']';
}

std::string Gate::checkTool(std::size_t position, std::string_view arguments, bool isConfirmed,
                            bool isStrict) const {
  const gate::Tool& tool = gate_->manifest().tools[position];
  const gate::Stage stage = isConfirmed ? gate::Stage::kConfirmed : gate::Stage::kModel;
  if (gate::acceptsAsWritten(tool, arguments, gate_->limits(), stage)) {
    return {};
  }
  gate::Verdict verdict{.tool = &tool, .name = tool.name, .arguments = std::string(arguments)};
  gate_->decide(verdict, {.stage = stage, .strict = isStrict});
  return briefText(verdict, arguments);
}

std::string Gate::checkTool(std::size_t position, std::string_view arguments, std::int64_t now,
                            std::string_view user, std::string_view rest, gate::Fetch fetch) const {
  rules::Work::Room room;
  rules::Work work(json::kMaxSetting, room);
  gate::Context context{.now = now, .fetch = fetch};
  if (!rest.empty()) {
    gate::readContext(context, rest, work);
  }
  if (!user.empty()) {
    context.user = rules::read(user, work);
    context.isUnreadable |= context.user.isError();
  }
  gate::Verdict verdict{.tool = &gate_->manifest().tools[position],
                        .arguments = std::string(arguments)};
  gate_->check(verdict, context);
  return briefText(verdict, arguments);
}

std::string Gate::reads(std::string_view tool) const {
  return json::write(manifest::describeReads(*gate_->manifest().find(tool)));
}

std::string Gate::conditions() const {
  return json::write(manifest::describeConditions(gate_->manifest()));
}

std::string Gate::zones() const {
  return json::write(gate_->manifest().zones);
}

std::string Gate::trim(std::string_view tool, std::string_view value,
                       std::string_view arguments) const {
  const auto [result, display, fault] =
      privacy::trim(*gate_->manifest().find(tool), value, arguments);
  return json::concat(
      {R"({"result":)", result, display.empty() ? "" : R"(,"display":)", display, "}"});
}

std::string Gate::conceal(std::string_view tool, std::string_view text,
                          std::string_view arguments) const {
  json::Value concealed = json::string(text);
  privacy::conceal(*gate_->manifest().find(tool), arguments, concealed);
  return json::write(concealed);
}

std::string Gate::httpRequest(std::string_view tool, std::string_view arguments,
                              std::string_view user, std::string_view values) const {
  json::Problems problems;
  json::Value request;
  if (const auto value = json::read(arguments, problems)) {
    request = gate::fillRequest(*gate_->manifest().find(tool), *value, valueOf(user),
                                valueOf(values), problems);
  }
  return json::write(problems.empty() ? json::object({{"request", request}})
                                      : json::object({{"problems", json::toValue(problems)}}));
}

std::string Gate::httpResponse(std::string_view tool, std::string_view arguments,
                               std::string_view context, std::string_view details,
                               std::string_view body) const {
  const auto [status, value, refusal, fault] =
      gate::readResponse(*gate_, *gate_->manifest().find(tool), gate::readContext(context),
                         {.arguments = arguments, .details = details, .body = body});
  std::string text = json::concat({R"({"status":")", status, R"(","value":)", value});
  if (!refusal.empty()) {
    json::appendString(text += R"(,"refusal":)", refusal);
  }
  if (!fault.empty()) {
    json::appendString(text += R"(,"fault":)", fault);
  }
  return text += '}';
}

std::string Gate::view(std::string_view tool, std::string_view arguments, std::string_view result,
                       std::string_view context) const {
  return verdictText(gate::makeView(*gate_, *gate_->manifest().find(tool), arguments, result,
                                    gate::readContext(context)),
                     arguments);
}

std::string mask(std::string_view personal, std::string_view arguments, std::string_view related) {
  json::Value others = valueOf(related);
  const std::string masked = privacy::mask(valueOf(personal), arguments, others);
  return json::write(json::object({{"arguments", masked}, {"related", std::move(others)}}));
}

std::string canonicalJson(std::string_view text) {
  const auto value = json::read(text);
  return value ? json::canonical(*value) : std::string(text);
}

}  // namespace callgate::api
