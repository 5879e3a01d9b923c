#include "manifest/result_pointers.hpp"

#include <algorithm>

#include "json/pointer.hpp"
#include "json/strings.hpp"
#include "json/writer.hpp"
#include "manifest/node.hpp"

namespace callgate::manifest {
namespace {

constexpr std::string_view kRefusalKeys[] = {"message", "detail", "error", "errors", "code"};
constexpr schema::Kinds kAllKinds = (2 * schema::bitOf(json::Kind::kObject)) - 1;

/// A `*` over an object tries each of its members, so a pointer's places are bounded.
constexpr std::size_t kMaxPlaces = 1000;

std::string whyNot(const schema::Schema& output, std::vector<std::string> place,
                   std::span<const std::string> rest, json::Budget& budget) {
  if (rest.empty() || !budget.spend(1)) {
    return "";
  }
  const schema::Outline parent = output.outline(place);
  const auto through = [&](std::string_view token) {
    std::vector<std::string> inner = place;
    inner.emplace_back(token);
    return whyNot(output, std::move(inner), rest.subspan(1), budget);
  };
  const std::string& token = rest.front();
  if (parent.declares(token)) {
    return through(token);
  }
  // A schema that lists properties and names no type is meant for an object.
  const bool isList = (parent.kinds & schema::bitOf(json::Kind::kArray)) != 0 &&
                      (parent.kinds != kAllKinds || parent.isOpen);
  if (isList && json::canNameItem(token)) {
    return through("*");
  }
  if (parent.isOpen && (parent.kinds & schema::bitOf(json::Kind::kObject)) != 0) {
    return "";
  }
  const std::vector<std::string_view> names = parent.properties();
  if (token != "*" || names.empty()) {
    return json::concat(
        {"The outputSchema has no ", json::quoteText(token), " there.",
         isList ? R"( It has a list, whose items are "*".)" : suggest(token, names)});
  }
  return std::ranges::any_of(names, [&](std::string_view name) { return through(name).empty(); })
             ? ""
             : json::concat(
                   {R"(The outputSchema has an object where "*" expects a list. Name its )",
                    "member, such as ", json::quoteText(names.front()), "."});
}

}  // namespace

std::string whyNotInOutput(const Tool& tool, std::span<const std::string> tokens) {
  json::Budget budget(kMaxPlaces);
  return tool.output ? whyNot(*tool.output, {}, tokens, budget) : "";
}

bool isForRefusals(const Tool& tool, std::span<const std::string> tokens) {
  return tool.run == Run::kHttp && !tokens.empty() &&
         std::ranges::find(kRefusalKeys, tokens.front()) != std::end(kRefusalKeys);
}

schema::Kinds declaredKinds(const Tool& tool, std::span<const std::string> place) {
  const schema::Kinds kinds = tool.output ? tool.output->outline(place).kinds : 0;
  return kinds == kAllKinds ? 0 : kinds;
}

}  // namespace callgate::manifest
