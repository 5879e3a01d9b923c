// The scanner, run over a value that is still being written.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "schema/schema.hpp"

namespace callgate::schema {

/// One step in the growth of a value. Applied in order, the steps rebuild what has come so far.
struct Progress {
  enum class Kind : std::uint8_t {
    /// `text` is JSON for the value at `path`: a scalar, or the "", [] or {} that later steps fill.
    kSet,
    /// `text` is more of the string at `path`.
    kAppend,
  };

  Kind kind;
  std::string path;
  std::string text;
};

struct StreamOptions {
  json::Limits limits;
  Leniency leniency;
  /// As in JudgeOptions, except that sending one is a problem. Must outlive the stream.
  std::span<const std::string> deferred;
};

/// Takes time linear in the whole text, however it is cut. The schema must outlive it.
class Stream {
 public:
  Stream(const Schema& schema, const StreamOptions& options);
  ~Stream();

  /// Reads on. `text` is everything so far, so it must begin with the previous call's text.
  void advance(std::string_view text, std::vector<Progress>& progress);

  /// Set from the first point at which no continuation and no repair can make the value valid.
  /// Nothing more is read after that.
  const json::Problem* problem() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace callgate::schema
