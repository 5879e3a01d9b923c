#include "manifest/tool_rules.hpp"

#include <algorithm>

#include "json/strings.hpp"

namespace callgate::manifest {
namespace {

constexpr std::string_view kKeys[] = {"require", "message", "private"};

/// Whether everyone who may call `tool` may also know of `other`.
bool isAlwaysSeenWith(const Tool& other, const Tool& tool) {
  const auto seesOther = [&](const std::string& audience) { return other.isOpenTo(audience); };
  return tool.audiences.empty() ? other.audiences.empty()
                                : std::ranges::all_of(tool.audiences, seesOther);
}

/// Only the page enforces a page tool's rules, so it must be given all of them.
void checkForPage(const Node& source, const ToolRule& rule, const Tool& tool) {
  if (rule.isPrivate) {
    source["private"].fail("conflict", {"A private rule never reaches the page, so nothing would "
                                        "enforce it on a tool that runs there."});
  }
  for (const Tool* named : rule.namedTools) {
    if (!isAlwaysSeenWith(*named, tool)) {
      source["require"].fail("conflict", {"This rule goes to the page, so it cannot name \"",
                                          named->name, "\", which not all of its callers see."});
    }
  }
}

void loadRule(const Node& source, const Manifest& manifest, Words toolNames, Tool& tool) {
  const Node require = source.required("require");
  const Node message = source.required("message");
  const std::string_view text = json::textOf(message.value());
  if (text.empty()) {
    message.expected("a sentence that tells the model what is wrong");
  }
  const bool isPrivate = source["private"].flag();
  if (!require.is(json::Kind::kString)) {
    return;
  }

  std::string error;
  auto condition = rules::Rule::compile(
      require.text(), {tool.schema.get(), toolNames, manifest.patternWork}, error);
  if (!condition) {
    require.fail("rule", {error});
    return;
  }
  ToolRule rule{std::move(*condition), std::string(text), isPrivate, {}};
  for (const std::string& name : rule.condition.reads().tools) {
    if (const Tool* named = manifest.find(name)) {
      rule.namedTools.push_back(named);
    }
  }
  if (tool.run == Run::kPage) {
    checkForPage(source, rule, tool);
  }
  tool.rules.push_back(std::move(rule));
  json::push(
      *json::find(tool.resolved, "rules"),
      json::object(
          {{"require", require.text()}, {"message", text}, {"private", json::boolean(isPrivate)}}));
}

}  // namespace

void loadRules(std::span<const Node> sources, Manifest& manifest) {
  std::vector<std::string_view> toolNames;
  for (const json::Member& position : json::members(manifest.positions)) {
    toolNames.emplace_back(position.first);
  }
  for (std::size_t position = 0; position < sources.size(); ++position) {
    Tool& tool = manifest.tools[position];
    json::set(tool.resolved, "rules", json::array());
    for (const Node& rule : sources[position]["rules"].items()) {
      if (rule.hasKeys(kKeys)) {
        loadRule(rule, manifest, toolNames, tool);
      }
    }
  }
}

json::Value publicRules(const Tool& tool, std::string_view audience) {
  const auto isSeen = [&](const Tool* named) { return named->isOpenTo(audience); };
  const auto sources = json::items(json::member(tool.resolved, "rules"));
  json::Value shown = json::array();
  for (std::size_t position = 0; position < sources.size(); ++position) {
    const ToolRule& rule = tool.rules[position];
    if (!rule.isPrivate && std::ranges::all_of(rule.namedTools, isSeen)) {
      json::push(shown, sources[position]);
    }
  }
  return shown;
}

}  // namespace callgate::manifest
