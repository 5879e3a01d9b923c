// The repairs that follow a schema. Each changes only what no valid value could hold, so a valid
// value is never touched.
#pragma once

#include "schema/graph.hpp"

namespace callgate::schema {

/// Repairs what is inside `value`, which `node` describes. See Schema::repair.
void repairInside(const Node& node, json::Value& value, const Leniency& leniency,
                  const json::Limits& limits, json::Budget& budget, json::Problems& repairs);

/// Removes the members whose positions are marked, in one pass. No marks at all removes none.
void removeMembers(json::Value& object, std::span<const std::uint8_t> marks);

/// The value that a string spells exactly, if it spells one within `depth` levels.
std::optional<json::Value> spelledValue(std::string_view text, std::size_t depth);

}  // namespace callgate::schema
