// What the files that load a manifest share. Nothing here is needed to use a loaded one.
#pragma once

#include "manifest/manifest.hpp"
#include "manifest/node.hpp"

namespace callgate::manifest {

/// Loads all of a tool but its expressions, which may name other tools. `manifest` must have its
/// limits and egress. The tool has no schema if that could not be loaded.
void loadTool(const Node& source, const Manifest& manifest, Tool& tool);

/// Null if the key was left out, or the schema has a problem.
std::unique_ptr<schema::Schema> loadSchema(const Node& source, const Manifest& manifest);

/// The names under a `let` key, not yet compiled.
Clauses nameLets(const Node& source, const Manifest& manifest);

/// Compiles the manifest's `let`, and the expressions of the tool at each position of `tools`.
void loadPolicies(const Node& top, std::span<const Node> tools, Manifest& manifest);

/// Text, or text by language. Anything else is reported as not being `what`.
json::Value loadText(const Node& source, std::string_view what);

/// Why the tool's schema has no place for what `tokens` point to, or "" if it may have one.
std::string whyNotInInput(const Tool& tool, std::vector<std::string> tokens);

/// Sets `tool.run`, and answers the resolved key.
json::Value loadRun(const Node& source, const Manifest& manifest, Tool& tool);

/// A list of origins, each in lower case and without a default port.
json::Value loadOrigins(const Node& source);

json::Value loadEgress(const Node& source);

/// Checks an http or https URL whose origin `egress` must list, and answers what follows the
/// origin.
std::string_view loadUrl(const Node& source, const json::Value& egress);

/// Reports it at `place` unless the tool's schema declares this top-level property.
void requireProperty(const Node& place, const Tool& tool, std::string_view property);

}  // namespace callgate::manifest
