// Lists of JSON Pointers in which `*` stands for each item or member.
#pragma once

#include <string>
#include <vector>

#include "json/value.hpp"

namespace callgate::privacy {

/// An array of pointers as nested objects with a key for each token, and `true` where one ends. So
/// a step through a value takes no longer for there being many.
json::Value treeOf(const json::Value& pointers);

/// The pointers that can still match, on the way down through a value.
class Selection {
 public:
  /// `tree` comes from treeOf(). It must outlive this and whatever step() answers.
  explicit Selection(const json::Value& tree);

  bool isEmpty() const { return branches_.empty(); }

  /// Whether a pointer ends here.
  bool isWhole() const;

  /// What is left for the member or item that `token` names.
  Selection step(std::string_view token) const;

 private:
  Selection() = default;

  void add(const json::Value& branch);

  std::vector<const json::Value*> branches_;
};

}  // namespace callgate::privacy
