#include "manifest/describe.hpp"

#include "json/pointer.hpp"
#include "manifest/tool_rules.hpp"

namespace callgate::manifest {
namespace {

json::Value describeTool(const Tool& tool) {
  json::Value description = tool.resolved;
  json::set(description, "inputSchema", tool.schema->source());
  return description;
}

json::Value describeTop(const Manifest& manifest, std::string_view audience, json::Value egress,
                        json::Value tools) {
  return json::object({{"version", json::integer(1)},
                       {"defaultAudience", audience},
                       {"limits", describe(manifest.limits)},
                       {"egress", std::move(egress)},
                       {"tools", std::move(tools)}});
}

json::Value listOf(std::string_view text) {
  json::Value list;
  json::push(list, json::string(text));
  return list;
}

}  // namespace

json::Value resolvedManifest(const Manifest& manifest) {
  json::Value tools = json::array();
  for (const Tool& tool : manifest.tools) {
    json::push(tools, describeTool(tool));
  }
  return describeTop(manifest, manifest.defaultAudience, manifest.egress, std::move(tools));
}

json::Value publicManifest(const Manifest& manifest, std::string_view audience) {
  json::Value tools = json::array();
  for (const Tool* tool : manifest.toolsOf(audience)) {
    json::Value& shown = json::push(tools, describeTool(*tool));
    json::set(shown, "rules", publicRules(*tool, audience));
    if (!tool->audiences.empty()) {
      json::set(shown, "audiences", listOf(audience));
    }
    if (tool->run != Run::kPage) {
      json::set(shown, "run", json::string("handler"));
      json::Value& result = *json::find(shown, "result");
      json::set(result, "model", listOf(""));
      json::set(result, "page", json::array());
    }
  }
  json::Value egress =
      json::object({{"origins", json::array()}, {"privateOrigins", json::array()}});
  return describeTop(manifest, audience, std::move(egress), std::move(tools));
}

json::Problems warnings(const Manifest& manifest) {
  json::Problems all;
  std::size_t position = 0;
  for (const Tool& tool : manifest.tools) {
    for (const json::Problem& warning : tool.schema->warnings()) {
      all.push_back(warning);
    }
    const auto background = json::integerOf(json::member(tool.resolved, "backgroundAfterMs"));
    if (background >= json::integerOf(json::member(tool.resolved, "timeoutMs"))) {
      json::report(all, "never_background",
                   json::childPointer("/tools", position) + "/backgroundAfterMs",
                   R"(The call times out before it can go to the background. Raise "timeoutMs".)");
    }
    ++position;
  }
  return all;
}

}  // namespace callgate::manifest
