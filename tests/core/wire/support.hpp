#pragma once

#include <stdexcept>

#include "gate/gate.hpp"

namespace callgate::test {

inline gate::Gate shopGate() {
  json::Problems problems;
  auto gate = gate::Gate::load(R"({"limits": {"callsPerTurn": 3, "argumentBytes": 200}, "tools": [{
    "name": "buy", "description": "Buy.", "effect": "read",
    "inputSchema": {"type": "object", "required": ["n"],
      "properties": {"n": {"type": "integer", "minimum": 1}, "note": {"type": "string"}}}
  }]})",
                               problems);
  if (!gate) {
    throw std::invalid_argument(problems[0].message);
  }
  return *gate;
}

}  // namespace callgate::test
