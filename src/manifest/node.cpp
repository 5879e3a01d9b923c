#include "manifest/node.hpp"

#include <algorithm>

#include "json/limits.hpp"
#include "json/pointer.hpp"
#include "json/strings.hpp"
#include "json/writer.hpp"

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
    json::report(*problems_, code, path_, json::concat(message));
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

std::int64_t Node::integer(std::int64_t least, std::int64_t most, std::int64_t otherwise) const {
  const auto number = json::integerOf(value());
  if (number && *number >= least && *number <= most) {
    return *number;
  }
  expected(json::concat({"a whole number from ", json::digits(least), " to ", json::digits(most)}));
  return otherwise;
}

std::size_t Node::choice(Words choices, std::size_t otherwise) const {
  const std::string_view word = json::textOf(value());
  const auto found = std::ranges::find(choices, word);
  if (found != choices.end()) {
    return static_cast<std::size_t>(found - choices.begin());
  }
  if (isPresent()) {
    fail("invalid", {"Unknown value ", json::quote(*value_), ".", suggest(word, choices)});
  }
  return otherwise;
}

bool contains(std::span<const std::string> list, std::string_view word) {
  return std::ranges::find(list, word) != list.end();
}

bool isWord(std::string_view text, std::string_view others, std::size_t most) {
  for (const char c : text) {
    const bool isLetter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    if (!isLetter && !json::isDigit(c) && others.find(c) == std::string_view::npos) {
      return false;
    }
  }
  return !text.empty() && text.size() <= most;
}

std::string lowerCase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  }
  return lower;
}

}  // namespace callgate::manifest
