#include "manifest/policy.hpp"

#include <algorithm>

#include "manifest/node.hpp"

namespace callgate::manifest {

Clause::Clause() = default;
Clause::Clause(Clause&&) noexcept = default;
Clause::~Clause() = default;

std::size_t positionOf(const Clauses& clauses, std::string_view name) {
  return static_cast<std::size_t>(std::ranges::find(clauses, name, &Clause::name) -
                                  clauses.begin());
}

bool needsHost(const rules::Reads& reads) {
  return reads.hasRecords() || reads.calls || !reads.zones.empty();
}

bool readsAny(const rules::Reads& reads, std::span<const std::string> properties) {
  return std::ranges::any_of(properties, [&](const std::string& name) {
    return reads.allArguments || contains(reads.arguments, name);
  });
}

}  // namespace callgate::manifest
