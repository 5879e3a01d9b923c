// Any call to a fixed manifest: a tool's name on the first line, then its arguments.
#include <algorithm>

#include "gate/gate.hpp"
#include "gate/http_request.hpp"
#include "gate/watch.hpp"
#include "json/reader.hpp"
#include "privacy/mask.hpp"
#include "privacy/trim.hpp"
#include "support.hpp"

using namespace callgate;

namespace {

constexpr std::string_view kManifest = R"json({
  "egress": {"origins": ["https://a.test"]},
  "tools": [
    {"builtin": "contact", "name": "c"},
    {"name": "h", "description": "", "inputSchema": {"properties": {"a": {}, "b": {}}},
     "run": {"http": {"url": "https://a.test/x/{a}/y?k=1", "headers": {"b": "{b}"}}},
     "result": {"model": ["/a/*/b", "/b"], "page": [""], "maxBytes": 64}},
    {"name": "v", "description": "", "coerce": true, "askVisitor": ["b"], "personal": ["/b"],
     "inputSchema": {"properties": {"a": {"type": "integer"}, "b": {"type": "string"},
                                    "c": {"type": "array", "items": {"type": "boolean"}}},
                     "required": ["a", "b"], "additionalProperties": false},
     "rules": [{"require": "args.a < 10", "message": "m"}], "result": {"maxBytes": 48}},
    {"name": "g", "description": "", "effect": "read", "audiences": ["public"],
     "inputSchema": {"required": ["i"]}},
    {"name": "r", "description": "", "inputSchema": {"additionalProperties": {"readOnly": true}},
     "let": {"n": "args.a.sum()", "all": "args"}, "choices": {"/b": "args.c", "/a/*": "[1, 2]"},
     "rules": [{"require": "n < 9", "message": {"en": "{n}", "fr": "{n:EUR}"}, "otherwise": "staff"},
               {"require": "!has(args.d) || args.d.all(i, lookup('g', i).a)", "message": "m"}],
     "preview": [{"label": "l", "value": "n", "currency": "args.e"}]}
  ]})json";

const gate::Gate& sampleGate() {
  static json::Problems problems;
  static const gate::Gate kGate = gate::Gate::load(kManifest, problems).value();
  return kGate;
}

void checkRequest(const gate::Tool& tool, const json::Value& arguments) {
  json::Problems problems;
  const json::Value request = gate::fillRequest(tool, arguments, {}, {}, problems);
  const std::string_view url = json::textOf(json::member(request, "url"));
  const std::string_view header = json::textOf(json::member(json::member(request, "headers"), "b"));
  fuzz::require(problems.empty(), "a call that passed can be sent");
  fuzz::require(std::ranges::count(url, '/') == 5 && std::ranges::count(url, '?') == 1 &&
                    url.find_first_of("# \\") == url.npos && url.find("/./") == url.npos &&
                    url.find("/../") == url.npos && url.find("x//") == url.npos,
                "a value stays in its place in the URL");
  fuzz::require(header.find_first_of("\r\n") == header.npos, "a header stays on its line");
}

void checkCall(std::string_view name, std::string_view text, const gate::Context& context) {
  const gate::Gate& gate = sampleGate();
  const gate::Verdict verdict = gate.check(name, text, context);
  json::Problems unused;
  std::string written;
  gate::appendVerdict(written, verdict);
  fuzz::require(json::read(written, unused).has_value(), "a verdict is JSON");
  if (verdict.decision() == gate::Decision::kDeny) {
    fuzz::require(!verdict.problems.empty(), "a refusal has a problem");
  }

  gate::Watch watch(gate, name, context);
  std::vector<schema::Progress> progress;
  for (std::size_t length = 0; length <= text.size(); length += 1 + (length % 3)) {
    watch.advance(text.substr(0, length), progress);
  }
  if (verdict.decision() == gate::Decision::kDeny) {
    return;
  }
  fuzz::require(watch.refusal().empty(), "a watch refuses only what the verdict denies");

  gate::Verdict again{.tool = verdict.tool, .arguments = verdict.arguments};
  gate.decide(again, context);
  fuzz::require(again.problems.empty() && again.repairs.empty(), "checked text passes as it is");
  if (verdict.tool->run == gate::Run::kHttp) {
    checkRequest(*verdict.tool, json::read(verdict.arguments, unused).value());
  }
}

/// The arguments stand in for a result that echoes them.
void checkResult(const gate::Tool& tool, std::string_view text) {
  json::Problems unused;
  const auto [result, display, fault] = privacy::trim(tool, text, text);
  const json::Value& policy = json::member(tool.resolved, "result");
  const auto most = static_cast<std::size_t>(*json::integerOf(json::member(policy, "maxBytes")));
  const json::ReadOptions lenient{.depth = json::kMaxDepth, .reading = json::Reading::kLenient};
  fuzz::require(result.size() <= most && display.size() <= most, "a result is within its cap");
  fuzz::require(json::read(result, unused, lenient).has_value(), "a trimmed result is JSON");

  json::Value related = json::object({{"error", text}});
  privacy::mask(json::member(tool.resolved, "personal"), text, related);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::string_view text = fuzz::asText(data, size);
  const std::string_view name = fuzz::takeLine(text);
  checkCall(name, text, {});
  checkCall(name, text, {.stage = gate::Stage::kConfirmed, .strict = true});
  checkCall(name, text, gate::readContext(R"({"proposed": {"a": [1, 2]}, "explain": true})"));
  if (const gate::Tool* tool = sampleGate().manifest().find(name)) {
    checkResult(*tool, text);
  }
  return 0;
}
