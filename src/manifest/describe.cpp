#include "manifest/describe.hpp"

#include <algorithm>

#include "json/pointer.hpp"
#include "manifest/node.hpp"

namespace callgate::manifest {
namespace {

// A page is sent only the keys in these lists, so a key that is added to the manifest stays on the
// server until it is named here.
constexpr std::string_view kPageManifestKeys[] = {"version", "limits", "let", "userSchema",
                                                  "links"};
constexpr std::string_view kPageToolKeys[] = {"builtin",     "name",
                                              "description", "inputSchema",
                                              "effect",      "confirm",
                                              "title",       "limit",
                                              "let",         "coerce",
                                              "personal",    "askVisitor",
                                              "timeoutMs",   "backgroundAfterMs"};
constexpr std::string_view kPageRuleKeys[] = {"require", "message", "private", "otherwise"};

/// What a page also needs of a tool that it runs itself.
constexpr std::string_view kPageRunKeys[] = {"run", "result", "outputSchema"};

/// What it needs to check such a tool, when the tool is open to the page's audience.
constexpr std::string_view kPageCheckKeys[] = {"rules", "choices", "preview", "view"};

void copyKeys(const json::Value& from, Words keys, json::Value& to) {
  for (const std::string_view key : keys) {
    if (const json::Value* value = json::find(from, key)) {
      json::set(to, key, *value);
    }
  }
}

json::Value describeTool(const Tool& tool) {
  json::Value description = tool.resolved;
  json::set(description, "inputSchema", tool.schema->source());
  if (tool.output) {
    json::set(description, "outputSchema", tool.output->source());
  }
  return description;
}

/// Every key but `tools`.
json::Value describeTop(const Manifest& manifest) {
  json::Value top = json::object({{"version", 1},
                                  {"defaultAudience", manifest.defaultAudience},
                                  {"limits", describe(manifest.limits)},
                                  {"egress", manifest.egress}});
  if (!manifest.lets.empty()) {
    json::set(top, "let", manifest.resolvedLets);
  }
  if (!manifest.links.empty()) {
    json::set(top, "links", manifest.links);
  }
  if (manifest.user) {
    json::set(top, "userSchema", manifest.user->source());
  }
  return top;
}

json::Value listOf(std::string_view text) {
  json::Value list;
  json::pushText(list, text);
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
  const auto sources = json::itemsAt(tool.resolved, "rules");
  json::Value& kept = json::set(shown, "rules", json::array());
  rules::Reads own;
  for (std::size_t position = 0; position < sources.size(); ++position) {
    const Clause& rule = tool.policy.rules[position];
    if (tool.isOpenTo(audience) && !rule.isPrivate && !rule.isLogged && !rule.needsRecords() &&
        std::ranges::all_of(rule.reads.tools, isSeen)) {
      copyKeys(sources[position], kPageRuleKeys, json::push(kept, {}));
      own.add(rule.reads, budget);
    }
  }
  keepLets(shown, own.lets);
  read.add(own, budget);
}

json::Value describe(const rules::Reads& reads) {
  const auto list = [](const rules::Names& names) {
    json::Value items = json::array();
    for (const std::string& name : names) {
      json::pushText(items, name);
    }
    return items;
  };
  return json::object({{"user", reads.user},
                       {"calls", reads.calls},
                       {"now", reads.now},
                       {"allArguments", reads.allArguments},
                       {"arguments", list(reads.arguments)},
                       {"tested", list(reads.tested)},
                       {"choosers", list(reads.choosers)},
                       {"related", list(reads.related)},
                       {"lookups", list(reads.lookups)},
                       {"history", list(reads.history)},
                       {"zones", list(reads.zones)}});
}

/// A schema of records or users often comes from an API's documentation, where formats such as
/// `int64` only describe. So only arguments are warned of those.
void addWarnings(const schema::Schema* schema, bool isOfArguments, json::Problems& all) {
  for (const json::Problem& warning : schema != nullptr ? schema->warnings() : json::Problems()) {
    if (isOfArguments || warning.code != "unknown_format") {
      all.push_back(warning);
    }
  }
}

}  // namespace

json::Value resolvedManifest(const Manifest& manifest) {
  json::Value top = describeTop(manifest);
  json::Value& tools = json::set(top, "tools", json::array());
  for (const Tool& tool : manifest.tools) {
    json::push(tools, describeTool(tool));
  }
  return top;
}

json::Value publicManifest(const Manifest& manifest, std::string_view audience) {
  // No limit is needed: loading has already gathered these names within one.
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
    const json::Value whole = describeTool(tool);
    json::Value& shown = json::push(tools, {});
    copyKeys(whole, kPageToolKeys, shown);
    if (isOpen && tool.run == Run::kPage) {
      copyKeys(whole, kPageCheckKeys, shown);
    } else {
      keepPublicPolicy(manifest, tool, audience, shown, read, ample);
    }
    if (!tool.isForEveryone) {
      json::set(shown, "audiences", isOpen ? listOf(audience) : json::array());
    }
    if (tool.run == Run::kPage) {
      copyKeys(whole, kPageRunKeys, shown);
    } else {
      const json::Value& maxBytes = json::member(json::member(whole, "result"), "maxBytes");
      json::setText(shown, "run", "handler");
      json::set(
          shown, "result",
          json::object({{"model", listOf("")}, {"page", json::array()}, {"maxBytes", maxBytes}}));
    }
  }
  json::Value top;
  copyKeys(describeTop(manifest), kPageManifestKeys, top);
  json::setText(top, "defaultAudience", audience);
  json::set(top, "egress",
            json::object({{"origins", json::array()}, {"privateOrigins", json::array()}}));
  json::set(top, "tools", std::move(tools));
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
  addWarnings(manifest.user.get(), false, all);
  std::size_t position = 0;
  for (const Tool& tool : manifest.tools) {
    addWarnings(tool.schema.get(), true, all);
    addWarnings(tool.output.get(), false, all);
    const auto background = json::integerAt(tool.resolved, "backgroundAfterMs");
    if (background >= json::integerAt(tool.resolved, "timeoutMs")) {
      json::report(all, "never_background",
                   json::childPointer("/tools", position) + "/backgroundAfterMs",
                   R"(The call times out before it can go to the background. Raise "timeoutMs".)");
    }
    ++position;
  }
  return all;
}

}  // namespace callgate::manifest
