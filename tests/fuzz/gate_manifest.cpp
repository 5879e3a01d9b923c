// Loading any manifest, and loading again what the gate writes of it.
#include <algorithm>

#include "gate/gate.hpp"
#include "json/pointer.hpp"
#include "json/writer.hpp"
#include "manifest/describe.hpp"
#include "support.hpp"

using namespace callgate;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  json::Problems problems;
  const auto gate = gate::Gate::load(fuzz::asText(data, size), problems);
  fuzz::require(gate.has_value() == problems.empty(), "a refusal has a problem");
  for (const json::Problem& problem : problems) {
    fuzz::require(json::splitPointer(problem.path).has_value(), "a problem's place is a pointer");
  }
  if (!gate) {
    return 0;
  }
  manifest::warnings(gate->manifest());
  const json::Value resolved = manifest::resolvedManifest(gate->manifest());
  const auto again = gate::Gate::load(json::write(resolved), problems);
  fuzz::require(again && json::equal(resolved, manifest::resolvedManifest(again->manifest())),
                "a resolved manifest resolves to itself");

  for (const char* audience : {"public", "staff"}) {
    const gate::Context context{.audience = audience};
    const auto page = gate::Gate::load(
        json::write(manifest::publicManifest(gate->manifest(), audience)), problems);
    fuzz::require(page.has_value(), "a public manifest loads");
    fuzz::require(page->tools(context).size() == gate->tools(context).size(),
                  "a page has exactly its audience's tools");
    for (const gate::Tool& given : page->manifest().tools) {
      const auto needsIt = [&](const gate::Tool* tool) {
        return tool->name == given.name ||
               (tool->run == manifest::Run::kPage &&
                std::ranges::count(tool->policy.reads.lookups, given.name) > 0);
      };
      fuzz::require(std::ranges::any_of(gate->tools(context), needsIt),
                    "a page is given no other tool, unless one of its own looks it up");
    }
    for (const gate::Tool* tool : gate->tools(context)) {
      const bool isDenied = !gate->check(tool->name, "{}", context).problems.empty();
      fuzz::require(isDenied || page->check(tool->name, "{}", {.defer = true}).problems.empty(),
                    "a page refuses nothing that its server allows");
    }
  }
  return 0;
}
