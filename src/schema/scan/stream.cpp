#include "schema/stream.hpp"

#include <algorithm>

#include "json/pointer.hpp"
#include "json/reader.hpp"
#include "json/strings.hpp"
#include "json/writer.hpp"
#include "schema/judge/explain.hpp"
#include "schema/judge/judge.hpp"
#include "schema/repair.hpp"
#include "schema/scan/scanner.hpp"

namespace callgate::schema {

class Stream::State final : Scanner::Observer {
 public:
  State(const Schema& schema, const StreamOptions& options)
      : options_(options), graph_(schema.graph()), scanner_(schema.plans(), options.limits, this) {}

  void advance(std::string_view text, std::vector<Progress>& progress) {
    if (stopped_) {
      return;
    }
    progress_ = &progress;
    const Scanner::Answer answer =
        scanner_.scan(text.substr(0, options_.limits.argumentBytes), false);
    stopped_ = answer == Scanner::Answer::kRefused || answer == Scanner::Answer::kMalformed ||
               text.size() > options_.limits.argumentBytes || !problems_.empty();
    if (!stopped_ || !problems_.empty()) {
      return;
    }
    if (answer == Scanner::Answer::kRefused) {
      explainRefusal(text);
    } else {
      json::read(text, problems_, readOptions());
    }
  }

  const json::Problem* problem() const { return problems_.empty() ? nullptr : problems_.data(); }

 private:
  json::ReadOptions readOptions() const {
    return {.bytes = options_.limits.argumentBytes, .depth = options_.limits.depth};
  }

  /// Has the judge word the refusal, so that it reads as the verdict will. What the judge lets
  /// through, such as a missing property that is deferred, is not reported.
  void explainRefusal(std::string_view text) {
    const Scanner::Refusal& refusal = scanner_.refusal();
    auto value = json::read(
        json::concat({text.substr(refusal.start, refusal.stop - refusal.start), refusal.closing}));
    if (!value) {
      json::read(text, problems_, readOptions());
      return;
    }
    const bool inObject = refusal.depth > 0 && levels_[refusal.depth - 1].isMember;
    Judge judge(graph_);
    json::Budget budget(options_.limits.work);
    const JudgeOptions judging{.maxProblems = 1,
                               .deferred = refusal.depth == 0 ? options_.deferred : Deferred()};

    if (inObject && refusal.schema == refusal.owner->additionalProperties &&
        refusal.schema->types == 0) {
      // Only its object can name the property that was meant.
      const json::Value object = json::object({{key_, json::Value()}});
      const JudgeOptions naming{.deferred = refusal.depth == 1 ? options_.deferred : Deferred()};
      Evaluation evaluation{judge, budget, naming, pathAt(refusal.depth - 1)};
      explainSurplus(*refusal.owner, Keyword::kAdditionalProperties,
                     {object, evaluation, nullptr, &problems_}, 0);
      return;
    }
    json::Problems repairs;
    repairInside(*refusal.schema, *value, options_.leniency, options_.limits, budget, repairs);
    judge.check(*refusal.schema, *value, pathAt(refusal.depth), budget, judging, problems_);
  }

  std::string_view pathAt(std::size_t depth) const {
    return std::string_view(path_).substr(0, depth == 0 ? 0 : levels_[depth - 1].pathSize);
  }

  void enter(std::size_t depth, std::string_view token, bool isMember) {
    path_.resize(pathAt(depth - 1).size());
    json::appendToken(path_, token);
    levels_.resize(depth);
    levels_.back() = {path_.size(), isMember};
  }

  void member(std::size_t depth, std::string_view key) override {
    enter(depth, key, true);
    key_ = key;
    pendingDeferred_ = depth == 1 && std::ranges::count(options_.deferred, key) > 0;
  }

  void item(std::size_t depth, std::size_t index) override {
    enter(depth, json::count(index), false);
  }

  void value(std::string_view json) override {
    if (std::exchange(pendingDeferred_, false) && problems_.empty() &&
        !(options_.leniency.dropNulls && json == "null")) {
      reportDeferred(key_, problems_);
    }
    emit(Progress::Kind::kSet, json);
  }

  void text(std::string_view more) override {
    if (!more.empty()) {
      emit(Progress::Kind::kAppend, more);
    }
  }

  /// Every step repeats its path, so under a huge key the steps would outgrow the text.
  void emit(Progress::Kind kind, std::string_view text) {
    if (problems_.empty() && path_.size() <= json::kMaxMessageBytes) {
      progress_->push_back({kind, path_, std::string(text)});
    }
  }

  bool mayRepair(const Node& schema, json::Kind kind, std::size_t depth,
                 const std::string_view* text) override {
    if (kind != json::Kind::kString) {
      return kind == json::Kind::kNull && options_.leniency.dropNulls;
    }
    // A string at the top may be the arguments encoded twice.
    const bool mayBeOther = (schema.possible & ~bitOf(kind)) != 0;
    return depth == 0 || (options_.leniency.coerce && mayBeOther &&
                          (text == nullptr || spelledValue(*text, json::kMaxDepth).has_value()));
  }

  using Deferred = std::span<const std::string>;

  /// For each open container, where the path to its current value ends.
  struct Level {
    std::size_t pathSize;
    bool isMember;
  };

  StreamOptions options_;
  const Graph& graph_;
  Scanner scanner_;
  bool stopped_ = false;
  json::Problems problems_;

  std::vector<Progress>* progress_ = nullptr;
  std::string path_;
  std::vector<Level> levels_;
  std::string key_;
  bool pendingDeferred_ = false;
};

Stream::Stream(const Schema& schema, const StreamOptions& options)
    : state_(std::make_unique<State>(schema, options)) {}

Stream::~Stream() = default;

void Stream::advance(std::string_view text, std::vector<Progress>& progress) {
  state_->advance(text, progress);
}

const json::Problem* Stream::problem() const {
  return state_->problem();
}

}  // namespace callgate::schema
