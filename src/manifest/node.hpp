// A place in a manifest that is being loaded. Each accessor reports what is wrong there and returns
// a default, so that loading goes on and one attempt shows every problem.
#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "json/problem.hpp"
#include "json/value.hpp"
#include "text/nearest.hpp"

namespace callgate::manifest {

using Words = std::span<const std::string_view>;

/// A key whose value is a whole number. The constants are in manifest/keys.hpp.
struct Setting {
  std::string_view key;
  std::size_t least;
  std::size_t most;
  std::size_t byDefault;
};

class Node {
 public:
  /// `value` is null for a key that was left out.
  Node(json::Value* value, std::string path, json::Problems& problems);

  bool isPresent() const { return value_ != nullptr; }
  const json::Value& value() const;
  json::Value take() const;
  const std::string& path() const { return path_; }
  json::Problems& problems() const { return *problems_; }

  Node operator[](std::string_view key) const;

  bool has(std::string_view key) const { return json::find(value(), key) != nullptr; }

  /// A member, whose absence is a problem.
  Node required(std::string_view key) const;

  void fail(std::string_view code, std::initializer_list<std::string_view> message) const;

  /// Reports "Expected `what`, got ...", unless the key was left out.
  void expected(std::string_view what) const;

  /// Whether it is present and of this kind.
  bool is(json::Kind kind) const;

  /// Whether it is an object. Any key outside `known` is a problem.
  bool hasKeys(Words known) const;

  std::vector<Node> items() const;

  std::string_view text() const;
  bool flag() const;

  /// The number that this object gives to `setting`, or the default.
  std::size_t number(const Setting& setting) const;

  /// This text, if it is one of `choices`, or else `otherwise`.
  std::string_view word(Words choices, std::string_view otherwise) const;

  /// The position of this text among `choices`, or else `otherwise`.
  std::size_t choice(Words choices, std::size_t otherwise) const;

 private:
  json::Value* value_;
  std::string path_;
  json::Problems* problems_;
};

using text::suggest;

bool contains(std::span<const std::string> list, std::string_view word);

/// Whether `text` has 1 to `most` characters, all ASCII letters, digits or among `others`.
bool isWord(std::string_view text, std::string_view others, std::size_t most = 128);

std::string lowerCase(std::string_view text);

}  // namespace callgate::manifest
