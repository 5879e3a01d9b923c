#include "wire/offers.hpp"

#include "wire/format.hpp"

namespace callgate::wire {

Value offers(const gate::Gate& gate, const gate::Context& context) {
  Value tools = json::array();
  for (const gate::Tool* tool : gate.tools(context)) {
    // Of the providers' subsets, this one leaves out the least.
    Cost unused;
    SchemaCopy copy = copySchema(*tool->schema, tool->askVisitor, *kAnthropic.loose, unused);
    json::push(tools, json::object({{"name", tool->name},
                                    {"description", tool->description},
                                    {"inputSchema", std::move(copy.schema)}}));
  }
  return tools;
}

}  // namespace callgate::wire
