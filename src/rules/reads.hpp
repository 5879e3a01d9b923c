// What an expression's value can depend on. It decides where a rule can run and when, what a host
// must load for it, and what `callgate lint` warns of.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "json/limits.hpp"

namespace callgate::rules {

using Names = std::vector<std::string>;

/// Directly or through `let`, and besides `audience`.
struct Reads {
  /// Whether it takes more than a page or a caller may know.
  bool hasRecords() const { return !lookups.empty() || !history.empty(); }

  void add(const Reads& other, json::Budget& budget);

  bool user = false;
  bool calls = false;
  bool now = false;
  /// It uses `args` other than through a field that it names.
  bool allArguments = false;
  /// The top-level fields of `args` that it names, and those whose absence it provides for.
  Names arguments;
  Names tested;
  /// The fields of `calls` that it names, and if it uses `calls` otherwise, every string in it.
  Names tools;
  /// Tools, by how they are read.
  Names lookups;
  Names history;
  /// If it reads `history`: every field that it names, of anything.
  Names fields;
  /// If it reads `history`: what it may read of a call's `args`, `values` and `result`, as "result"
  /// for all of it or "result/id" for one field.
  Names parts;
  Names lets;
  /// The time zones that it names with a literal.
  Names zones;
  /// "tool/argument", for each argument that chooses a looked-up record with no help from `user`.
  /// Here and below, "*" stands for all of `args`.
  Names choosers;
  /// The arguments that it matches with the user, themselves or by a record that they chose.
  Names related;
};

/// What one value is made from: the user, and top-level arguments.
struct Lineage {
  bool user = false;
  Names arguments;
};

void addOnce(Names& names, std::string_view name, json::Budget& budget);

}  // namespace callgate::rules
