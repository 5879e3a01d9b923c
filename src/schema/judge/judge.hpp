// The second stage of a check, which decides whatever the scanner is unsure of and words every
// problem. It runs valijson over subschemas that are built from the Graph.
#pragma once

#include <memory>

#include "schema/judge/subject.hpp"

namespace callgate::schema {

class Judge {
 public:
  explicit Judge(const Graph& graph);
  ~Judge();

  /// Judges a whole value, found at the pointer `base`. See Schema::judge.
  bool check(const Node& node, const json::Value& value, std::string_view base,
             json::Budget& budget, const JudgeOptions& options, json::Problems& problems);

  /// Applies one schema within a check.
  bool apply(const Node& node, const Subject& subject);

 private:
  bool applyKeywords(const Node& node, const Subject& subject);

  /// Counts one application, and answers whether the check may go on.
  bool admit(Evaluation& evaluation) const;

  std::size_t schemaCount_;
  class Built;
  std::unique_ptr<Built> built_;
};

}  // namespace callgate::schema
