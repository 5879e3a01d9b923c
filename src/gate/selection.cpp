#include "gate/selection.hpp"

#include <algorithm>

#include "json/pointer.hpp"

namespace callgate::gate {

Selection::Selection(const json::Value& pointers) {
  for (const json::Value& pointer : json::items(pointers)) {
    rests_.push_back(json::textOf(pointer));
  }
}

bool Selection::isWhole() const {
  return std::ranges::any_of(rests_, [](std::string_view rest) { return rest.empty(); });
}

Selection Selection::step(std::string_view token) const {
  const std::string wanted = json::childPointer("", token);
  Selection next;
  for (const std::string_view rest : rests_) {
    const std::string_view first = rest.substr(0, rest.find('/', 1));
    if (first == wanted || first == "/*") {
      next.rests_.push_back(rest.substr(first.size()));
    }
  }
  return next;
}

}  // namespace callgate::gate
