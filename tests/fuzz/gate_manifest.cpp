// Loading any manifest, and loading again what the gate writes of it.
#include "gate/describe.hpp"
#include "json/pointer.hpp"
#include "json/writer.hpp"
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
  gate::warnings(*gate);
  const json::Value resolved = gate::resolvedManifest(*gate);
  const auto again = gate::Gate::load(json::write(resolved), problems);
  fuzz::require(again && json::equal(resolved, gate::resolvedManifest(*again)),
                "a resolved manifest resolves to itself");

  for (const char* audience : {"public", "staff"}) {
    const gate::Context context{.audience = audience};
    const auto page = gate::Gate::load(json::write(gate::publicManifest(*gate, context)), problems);
    fuzz::require(page.has_value(), "a public manifest loads");
    fuzz::require(page->manifest().tools.size() == gate->tools(context).size(),
                  "a page has exactly its audience's tools");
    for (const gate::Tool* tool : gate->tools(context)) {
      const bool isDenied = !gate->check(tool->name, "{}", context).problems.empty();
      fuzz::require(isDenied || page->check(tool->name, "{}", {.defer = true}).problems.empty(),
                    "a page refuses nothing that its server allows");
    }
  }
  return 0;
}
