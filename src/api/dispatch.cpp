// A call's life, and what a model is told of tools and their outcomes.
#include "api/api.hpp"
#include "api/texts.hpp"
#include "dispatch/life.hpp"
#include "dispatch/tool_result.hpp"
#include "json/writer.hpp"
#include "wire/history.hpp"
#include "wire/offers.hpp"

namespace callgate::api {

std::string Gate::advance(std::string_view call, std::string_view event,
                          std::string_view returned) const {
  return json::write(dispatch::advance(*gate_, valueOf(call), valueOf(event), returned));
}

std::string Gate::identity(std::string_view name, std::string_view arguments) const {
  return dispatch::identity(*gate_, name, arguments);
}

std::string Gate::offers(std::string_view context) const {
  return json::write(wire::offers(*gate_, gate::readContext(context)));
}

std::string tell(std::string_view outcome) {
  const dispatch::ToolResult result = dispatch::toolResult(valueOf(outcome));
  return json::write(json::object({{"text", result.text()}, {"isError", result.isError}}));
}

std::string labelled(std::string_view label, std::string_view data) {
  return wire::labelledData(label, valueOf(data));
}

}  // namespace callgate::api
