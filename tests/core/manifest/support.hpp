#pragma once

#include <catch2/catch_test_macros.hpp>
#include <string>

#include "../support.hpp"
#include "json/strings.hpp"
#include "json/writer.hpp"
#include "manifest/manifest.hpp"

namespace callgate::test {

inline constexpr std::string_view kOrderSchema = R"({
  "type": "object",
  "properties": {
    "sku": {"type": "string"}, "count": {"type": "integer", "minimum": 1},
    "phone": {"type": "string", "minLength": 6}, "tags": {"type": "array"}
  },
  "additionalProperties": false
})";

/// A tool named "order", with `keys` added or replacing its own.
inline std::string toolWith(std::string_view keys) {
  json::Value tool = json::object(
      {{"name", "order"}, {"description", "Order."}, {"inputSchema", parse(kOrderSchema)}});
  const json::Value added = parse(json::concat({"{", keys, "}"}));
  for (const auto& [key, value] : json::members(added)) {
    json::set(tool, key, value);
  }
  return json::write(tool);
}

inline std::string manifestOf(std::string_view tools) {
  return json::concat({R"({"egress": {"origins": ["https://a.test"]}, "tools": [)", tools, "]}"});
}

/// Each problem as "code path", joined by commas.
inline std::string places(const json::Problems& problems) {
  std::string text;
  for (const json::Problem& problem : problems) {
    text += json::concat({text.empty() ? "" : ", ", problem.code, " ", problem.path});
  }
  return text;
}

inline json::Problems loadInto(manifest::Manifest& loaded, std::string_view text) {
  json::Problems problems;
  if (auto source = manifest::readSource(text, problems)) {
    manifest::loadManifest(std::move(*source), loaded, problems);
  }
  return problems;
}

inline json::Problems loadProblems(std::string_view text) {
  manifest::Manifest loaded;
  return loadInto(loaded, text);
}

/// A manifest whose one tool is toolWith(keys).
inline manifest::Manifest manifestWith(std::string_view keys) {
  manifest::Manifest loaded;
  REQUIRE(places(loadInto(loaded, manifestOf(toolWith(keys)))).empty());
  return loaded;
}

}  // namespace callgate::test
