#include "manifest/node.hpp"

#include <algorithm>
#include <utility>

#include "json/limits.hpp"
#include "json/pointer.hpp"
#include "json/strings.hpp"
#include "json/writer.hpp"
#include "text/ascii.hpp"

namespace callgate::manifest {

Node::Node(json::Value* value, std::string path, json::Problems& problems)
    : value_(value), path_(std::move(path)), problems_(&problems) {}

const json::Value& Node::value() const {
  static const json::Value kNull;
  return isPresent() ? *value_ : kNull;
}

json::Value Node::take() const {
  return isPresent() ? std::move(*value_) : json::Value();
}

Node Node::operator[](std::string_view key) const {
  json::Value* member = isPresent() ? json::find(*value_, key) : nullptr;
  return {member, json::childPointer(path_, key), *problems_};
}

Node Node::required(std::string_view key) const {
  Node member = (*this)[key];
  if (!member.isPresent()) {
    member.fail("required", {"The key \"", key, "\" is required."});
  }
  return member;
}

void Node::fail(std::string_view code, std::initializer_list<std::string_view> message) const {
  if (problems_->size() < json::kMaxManifestProblems) {
    json::report(*problems_, code, path_, message);
  }
}

void Node::expected(std::string_view what) const {
  if (isPresent()) {
    fail("invalid", {"Expected ", what, ", got ", json::quote(*value_), "."});
  }
}

bool Node::is(json::Kind kind) const {
  if (isPresent() && json::kindOf(*value_) == kind) {
    return true;
  }
  expected(json::concat({kind >= json::Kind::kArray ? "an " : "a ", json::nameOf(kind)}));
  return false;
}

bool Node::hasKeys(Words known) const {
  for (const auto& [key, content] : json::members(value())) {
    if (problems_->size() < json::kMaxManifestProblems &&
        std::ranges::find(known, key) == known.end()) {
      (*this)[key].fail("unknown_key",
                        {"Unknown key ", json::quoteText(key), ".", suggest(key, known)});
    }
  }
  return is(json::Kind::kObject);
}

std::vector<Node> Node::items() const {
  std::vector<Node> nodes;
  if (is(json::Kind::kArray)) {
    for (json::Value& item : json::editItems(*value_)) {
      nodes.emplace_back(&item, json::childPointer(path_, nodes.size()), *problems_);
    }
  }
  return nodes;
}

std::string_view Node::text() const {
  return is(json::Kind::kString) ? json::textOf(*value_) : "";
}

bool Node::flag() const {
  return is(json::Kind::kBoolean) && json::isTrue(*value_);
}

std::size_t Node::number(const Setting& setting) const {
  const auto given = json::integerAt(value(), setting.key);
  if (given && std::cmp_greater_equal(*given, setting.least) &&
      std::cmp_less_equal(*given, setting.most)) {
    return static_cast<std::size_t>(*given);
  }
  (*this)[setting.key].expected(json::concat(
      {"a whole number from ", json::count(setting.least), " to ", json::count(setting.most)}));
  return setting.byDefault;
}

std::size_t Node::choice(Words choices, std::size_t otherwise) const {
  const std::string_view given = json::textOf(value());
  const auto found = std::ranges::find(choices, given);
  if (found != choices.end()) {
    return static_cast<std::size_t>(found - choices.begin());
  }
  if (isPresent()) {
    fail("invalid", {"Unknown value ", json::quote(*value_), ".", suggest(given, choices)});
  }
  return otherwise;
}

std::string_view Node::word(Words choices, std::string_view otherwise) const {
  const std::size_t position = choice(choices, choices.size());
  return position < choices.size() ? choices[position] : otherwise;
}

bool contains(std::span<const std::string> list, std::string_view word) {
  return std::ranges::find(list, word) != list.end();
}

bool isWord(std::string_view text, std::string_view others, std::size_t most) {
  for (const char c : text) {
    if (!text::isAlphanumeric(c) && !text::isOneOf(c, others)) {
      return false;
    }
  }
  return !text.empty() && text.size() <= most;
}

std::string lowerCase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    c = text::lowerCase(c);
  }
  return lower;
}

}  // namespace callgate::manifest
