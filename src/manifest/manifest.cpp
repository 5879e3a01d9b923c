#include "manifest/manifest.hpp"

#include <algorithm>

#include "json/reader.hpp"
#include "json/strings.hpp"
#include "json/writer.hpp"
#include "manifest/keys.hpp"
#include "manifest/loading.hpp"

namespace callgate::manifest {
namespace {

struct LimitKey {
  const Setting& setting;
  std::size_t json::Limits::* member;
};

constexpr LimitKey kLimitKeys[] = {
    {settings::kArgumentBytes, &json::Limits::argumentBytes},
    {settings::kDepth, &json::Limits::depth},
    {settings::kWork, &json::Limits::work},
    {settings::kProblems, &json::Limits::problems},
    {settings::kResultBytes, &json::Limits::resultBytes},
    {settings::kTurnBytes, &json::Limits::turnBytes},
    {settings::kCallsPerTurn, &json::Limits::callsPerTurn},
    {settings::kTurnsPerMessage, &json::Limits::turnsPerMessage},
};

// The code below src/manifest knows nothing of manifest.schema.json, but relies on these.
static_assert(std::ranges::all_of(kLimitKeys, [](const LimitKey& key) {
  return key.setting.byDefault == json::Limits().*key.member;
}));
static_assert(settings::kDepth.most == json::kMaxDepth &&
              settings::kArgumentBytes.most == json::kMaxSourceBytes &&
              settings::kTurnBytes.most == json::kMaxTurnBytes &&
              settings::kResultBytes.least == json::kMinResultBytes &&
              settings::kMaxBytes.least == json::kMinResultBytes);

void addTool(const Node& source, Manifest& manifest, std::size_t position) {
  Tool& tool = manifest.tools[position];
  loadTool(source, manifest, tool);
  if (const json::Value* first = json::find(manifest.positions, tool.name)) {
    source["name"].fail("duplicate", {"The name ", json::quoteText(tool.name),
                                      " is already taken by /tools/", json::write(*first), "."});
  } else if (!tool.name.empty()) {
    json::set(manifest.positions, tool.name, json::integer(static_cast<std::int64_t>(position)));
  }
}

}  // namespace

constinit const Words kEffects = choices::kEffect;
constinit const Words kConfirms = choices::kConfirmation;

// The schema must list these in the order of Effect and Confirm.
static_assert(choices::kEffect[0] == "read" && choices::kEffect[1] == "write");
static_assert(choices::kConfirmation[0] == "none" && choices::kConfirmation[1] == "visitor");

Tool::Tool() = default;
Tool::~Tool() = default;

bool Tool::isOpenTo(std::string_view audience) const {
  return isForEveryone || contains(audiences, audience);
}

const Tool* Manifest::find(std::string_view name) const {
  const auto position = json::integerAt(positions, name);
  return position ? &tools[static_cast<std::size_t>(*position)] : nullptr;
}

std::vector<const Tool*> Manifest::toolsOf(std::string_view audience) const {
  std::vector<const Tool*> open;
  for (const Tool& tool : tools) {
    if (tool.isOpenTo(audience)) {
      open.push_back(&tool);
    }
  }
  return open;
}

const Clause* Manifest::findLet(const Tool* tool, std::string_view name,
                                std::size_t& position) const {
  position = positionOf(lets, name);
  if (position < lets.size()) {
    return &lets[position];
  }
  const std::size_t own = tool != nullptr ? positionOf(tool->policy.lets, name) : 0;
  position += own;
  return tool != nullptr && own < tool->policy.lets.size() ? &tool->policy.lets[own] : nullptr;
}

std::string_view inEnglish(const json::Value& text) {
  const auto texts = json::members(text);
  for (const auto& [language, content] : texts) {
    if (language == "en" || (language.starts_with("en-") && json::find(text, "en") == nullptr)) {
      return json::textOf(content);
    }
  }
  return json::textOf(texts.empty() ? text : texts[0].second);
}

std::optional<json::Value> readSource(std::string_view text, json::Problems& problems) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) {
    text.remove_prefix(kByteOrderMark.size());
  }
  if (text.substr(0, 8).find('\0') != std::string_view::npos) {
    json::report(problems, "malformed_json", "", "This looks like UTF-16. Save it as UTF-8.");
    return std::nullopt;
  }
  return json::read(text, problems);
}

std::unique_ptr<schema::Schema> loadSchema(const Node& source, const Manifest& manifest) {
  if (!source.isPresent()) {
    return nullptr;
  }
  return schema::Schema::load(source.take(),
                              {.place = source.path(), .patternWork = &manifest.loadWork},
                              source.problems());
}

json::Limits loadLimits(json::Value* source, std::string_view place, json::Problems& problems) {
  const Node node(source, std::string(place), problems);
  json::Limits limits;
  for (const LimitKey& key : kLimitKeys) {
    limits.*key.member = node.number(key.setting);
  }
  node.hasKeys(keys::kLimits);
  return limits;
}

json::Value describe(const json::Limits& limits) {
  json::Value description;
  for (const LimitKey& key : kLimitKeys) {
    json::set(description, key.setting.key,
              json::integer(static_cast<std::int64_t>(limits.*key.member)));
  }
  return description;
}

void loadManifest(json::Value source, Manifest& manifest, json::Problems& problems) {
  const Node top(&source, "", problems);
  if (!top.hasKeys(keys::kManifest)) {
    return;
  }
  top["$schema"].text();
  if (json::integerOf(top["version"].value()) != 1) {
    top["version"].expected("version 1");
  }
  const Node audience = top["defaultAudience"];
  manifest.defaultAudience = audience.isPresent() ? audience.text() : "public";
  manifest.limits = loadLimits(json::find(source, "limits"), "/limits", problems);
  manifest.egress = loadEgress(top["egress"]);
  manifest.links = loadOrigins(top["links"]);
  manifest.user = loadSchema(top["userSchema"], manifest);

  manifest.lets = nameLets(top["let"], manifest);
  manifest.resolvedLets = top["let"].value();

  const Node list = top.required("tools");
  if (json::items(list.value()).size() > json::kMaxTools) {
    list.fail("too_large", {"Expected at most ", json::count(json::kMaxTools), " tools."});
    return;
  }
  const std::vector<Node> tools = list.items();
  manifest.tools = std::vector<Tool>(tools.size());
  for (std::size_t position = 0; position < tools.size(); ++position) {
    addTool(tools[position], manifest, position);
  }
  loadPolicies(top, tools, manifest);
}

}  // namespace callgate::manifest
