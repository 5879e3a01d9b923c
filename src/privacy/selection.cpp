#include "privacy/selection.hpp"

#include <algorithm>

#include "json/pointer.hpp"

namespace callgate::privacy {

json::Value treeOf(const json::Value& pointers) {
  json::Value tree;
  for (const json::Value& pointer : json::items(pointers)) {
    const auto tokens = json::splitPointer(json::textOf(pointer));
    if (!tokens) {
      continue;
    }
    json::Value* branch = &tree;
    // No value is nested deeper, so the tokens past that are never looked at.
    const std::size_t depth = std::min(tokens->size(), json::kMaxDepth + 1);
    for (std::size_t at = 0; at < depth && !json::isTrue(*branch); ++at) {
      json::Value* next = json::find(*branch, (*tokens)[at]);
      branch = next != nullptr ? next : &json::set(*branch, (*tokens)[at], json::Value());
    }
    *branch = json::boolean(true);
  }
  return tree;
}

Selection::Selection(const json::Value& tree) {
  add(tree);
}

void Selection::add(const json::Value& branch) {
  if (!branch.is_null()) {
    branches_.push_back(&branch);
  }
}

bool Selection::isWhole() const {
  return std::ranges::any_of(branches_, [](const json::Value* one) { return json::isTrue(*one); });
}

Selection Selection::step(std::string_view token) const {
  Selection next;
  for (const json::Value* branch : branches_) {
    next.add(json::member(*branch, "*"));
    if (token != "*") {
      next.add(json::member(*branch, token));
    }
  }
  return next;
}

}  // namespace callgate::privacy
