#include "manifest/describe.hpp"

#include <algorithm>

#include "json/pointer.hpp"
#include "manifest/node.hpp"

namespace callgate::manifest {
namespace {

json::Value describeTool(const Tool& tool) {
  json::Value description = tool.resolved;
  json::set(description, "inputSchema", tool.schema->source());
  if (tool.output) {
    json::set(description, "outputSchema", tool.output->source());
  }
  return description;
}

json::Value describeTop(const Manifest& manifest, std::string_view audience, json::Value egress,
                        json::Value tools) {
  json::Value top = json::object({{"version", json::integer(1)},
                                  {"defaultAudience", audience},
                                  {"limits", describe(manifest.limits)},
                                  {"egress", std::move(egress)},
                                  {"tools", std::move(tools)}});
  if (!manifest.lets.empty()) {
    json::set(top, "let", manifest.resolvedLets);
  }
  if (manifest.user) {
    json::set(top, "userSchema", manifest.user->source());
  }
  return top;
}

json::Value listOf(std::string_view text) {
  json::Value list;
  json::push(list, json::string(text));
  return list;
}

/// Leaves in the `let` of a tool or manifest only the values with these names.
void keepLets(json::Value& owner, const rules::Names& names) {
  json::Value kept;
  for (const auto& [name, source] : json::members(json::member(owner, "let"))) {
    if (contains(names, name)) {
      json::set(kept, name, source);
    }
  }
  json::erase(owner, "let");
  if (!kept.empty()) {
    json::set(owner, "let", std::move(kept));
  }
}

/// Leaves the rules that a page of this audience can try first, and adds what they read to `read`.
/// A tool outside the audience is only there to be looked up, so it keeps none.
void keepPublicPolicy(const Manifest& manifest, const Tool& tool, std::string_view audience,
                      json::Value& shown, rules::Reads& read, json::Budget& budget) {
  const auto isSeen = [&](const std::string& name) {
    const Tool* named = manifest.find(name);
    return named == nullptr || named->isOpenTo(audience);
  };
  const auto sources = json::items(json::member(tool.resolved, "rules"));
  json::Value& kept = json::set(shown, "rules", json::array());
  rules::Reads own;
  for (std::size_t position = 0; position < sources.size(); ++position) {
    const Clause& rule = tool.policy.rules[position];
    if (tool.isOpenTo(audience) && !rule.isPrivate && !rule.reads.hasRecords() &&
        std::ranges::all_of(rule.reads.tools, isSeen)) {
      json::push(kept, sources[position]);
      own.add(rule.reads, budget);
    }
  }
  keepLets(shown, own.lets);
  json::erase(shown, "choices");
  json::erase(shown, "preview");
  read.add(own, budget);
}

json::Value describe(const rules::Reads& reads) {
  const auto list = [](const rules::Names& names) {
    json::Value items = json::array();
    for (const std::string& name : names) {
      json::push(items, json::string(name));
    }
    return items;
  };
  return json::object({{"user", json::boolean(reads.user)},
                       {"calls", json::boolean(reads.calls)},
                       {"now", json::boolean(reads.now)},
                       {"allArguments", json::boolean(reads.allArguments)},
                       {"arguments", list(reads.arguments)},
                       {"lookups", list(reads.lookups)},
                       {"history", list(reads.history)},
                       {"zones", list(reads.zones)}});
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
  // Loading has bounded the names that are gathered here.
  json::Budget ample(json::kMaxSetting);
  rules::Reads read;
  for (const Tool* tool : manifest.toolsOf(audience)) {
    if (tool->run == Run::kPage) {
      read.add(tool->policy.reads, ample);
    }
  }

  json::Value tools = json::array();
  for (const Tool& tool : manifest.tools) {
    const bool isOpen = tool.isOpenTo(audience);
    if (!isOpen && !contains(read.lookups, tool.name)) {
      continue;
    }
    json::Value& shown = json::push(tools, describeTool(tool));
    if (!isOpen || tool.run != Run::kPage) {
      keepPublicPolicy(manifest, tool, audience, shown, read, ample);
    }
    if (!tool.isForEveryone) {
      json::set(shown, "audiences", isOpen ? listOf(audience) : json::array());
    }
    if (tool.run != Run::kPage) {
      json::set(shown, "run", json::string("handler"));
      json::erase(shown, "outputSchema");
      json::Value& result = *json::find(shown, "result");
      json::set(result, "model", listOf(""));
      json::set(result, "page", json::array());
    }
  }
  json::Value egress =
      json::object({{"origins", json::array()}, {"privateOrigins", json::array()}});
  json::Value top = describeTop(manifest, audience, std::move(egress), std::move(tools));
  keepLets(top, read.lets);
  if (!read.user) {
    json::erase(top, "userSchema");
  }
  return top;
}

json::Value describeReads(const Tool& tool) {
  json::Value description = describe(tool.policy.reads);
  json::set(description, "shown", describe(tool.policy.shown));
  json::Value& rules = json::set(description, "rules", json::array());
  for (const Clause& rule : tool.policy.rules) {
    json::push(rules, describe(rule.program->reads()));
  }
  return description;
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
