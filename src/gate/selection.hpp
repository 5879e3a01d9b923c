// Lists of JSON Pointers in which `*` stands for each item or member.
#pragma once

#include <string>
#include <vector>

#include "json/value.hpp"

namespace callgate::gate {

/// The pointers that can still match, on the way down through a value.
class Selection {
 public:
  /// `pointers` is an array of strings. It must outlive this and whatever step() answers.
  explicit Selection(const json::Value& pointers);

  bool isEmpty() const { return rests_.empty(); }

  /// Whether a pointer ends here.
  bool isWhole() const;

  /// What is left for the member or item that `token` names.
  Selection step(std::string_view token) const;

 private:
  Selection() = default;

  std::vector<std::string_view> rests_;
};

}  // namespace callgate::gate
