// Call ids that a provider accepts in a history: each used once, and in the shape that it wants.
#pragma once

#include <string>
#include <string_view>

#include "wire/format.hpp"

namespace callgate::wire {

/// Each id that it gives depends only on the earlier ones, so a history that grows keeps its
/// earlier ids.
class Ids {
 public:
  explicit Ids(IdRule rule = {}) : rule_(rule) {}

  /// `id` itself if it follows the rule and is unused; else nine letters and digits, made from it
  /// and `seed`.
  std::string claim(std::string_view id, std::string_view seed = {});

 private:
  IdRule rule_;
  /// The ids given so far, as keys.
  Value used_;
};

bool fits(std::string_view id, const IdRule& rule);

/// A name that every provider takes in a history, whatever the model made up.
std::string fitName(std::string_view name);

}  // namespace callgate::wire
