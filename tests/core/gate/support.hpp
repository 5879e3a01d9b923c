#pragma once

#include <catch2/catch_test_macros.hpp>
#include <string>

#include "../support.hpp"
#include "gate/gate.hpp"
#include "json/strings.hpp"
#include "json/writer.hpp"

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

inline json::Problems loadProblems(std::string_view manifest) {
  json::Problems problems;
  const bool isLoaded = gate::Gate::load(manifest, problems).has_value();
  CHECK(isLoaded == problems.empty());
  return problems;
}

inline gate::Gate loaded(std::string_view manifest) {
  json::Problems problems;
  auto gate = gate::Gate::load(manifest, problems);
  if (!gate) {
    throw std::invalid_argument(problems[0].path + ": " + problems[0].message);
  }
  return *gate;
}

inline gate::Gate gateWith(std::string_view keys) {
  return loaded(manifestOf(toolWith(keys)));
}

inline gate::Context contextOf(std::string_view text) {
  return gate::readContext(parse(text));
}

}  // namespace callgate::test
