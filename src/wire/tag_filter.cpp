#include "wire/tag_filter.hpp"

#include <algorithm>
#include <cstdint>

#include "json/strings.hpp"
#include "text/ascii.hpp"

namespace callgate::wire {

struct TagFilter::Tag {
  enum class Kind : std::uint8_t { kReasoning, kCall, kPerhapsCall };

  std::string_view opener;
  /// Empty if it runs to the end of the reply.
  std::string_view closer;
  Kind kind;
};

void TagFilter::add(std::string_view fragment, std::string& text) {
  json::appendFragment(held_, fragment);
  std::string_view rest = held_;
  while (!rest.empty() && (inside_ != nullptr ? skipHidden(rest, text) : step(rest, text))) {
  }
  held_.erase(0, held_.size() - rest.size());
}

/// Takes blanks, a tag's opener or plain text off `rest`. False if it needs more input to tell.
bool TagFilter::step(std::string_view& rest, std::string& text) {
  using enum Tag::Kind;
  static constexpr Tag kTags[] = {
      {"<think>", "</think>", kReasoning},
      {"<thinking>", "</thinking>", kReasoning},
      {"<thought>", "</thought>", kReasoning},
      {"[THINK]", "[/THINK]", kReasoning},
      {"<tool_call>", "</tool_call>", kCall},
      {"<function=", "</function>", kCall},
      {"[TOOL_CALLS]", "", kCall},
      {"<|python_tag|>", "", kCall},
      {R"({"name")", "", kPerhapsCall},
      {"{\n  \"name\"", "", kPerhapsCall},
  };

  if (text.empty() && text::isOneOf(rest.front(), " \t\r\n")) {
    undecided_ += text::takeFirst(rest, 1).substr(openedWithTag_ ? 1 : 0);
    return true;
  }
  for (const Tag& tag : kTags) {
    // After a backtick the model is only quoting the tag.
    if (!text.empty() && (tag.kind != kCall || text.back() == '`')) {
      continue;
    }
    if (rest.starts_with(tag.opener)) {
      inside_ = &tag;
      hadCall_ = hadCall_ || tag.kind == kCall;
      undecided_.clear();
      return true;
    }
    if (tag.opener.starts_with(rest)) {
      return false;
    }
  }
  text += undecided_;
  undecided_.clear();
  json::appendFragment(text, text::takeFirst(rest, rest.find_first_of("<[", 1)));
  return true;
}

/// Takes a tag's content off `rest`, but for what may begin its closer. True if the tag has ended.
bool TagFilter::skipHidden(std::string_view& rest, const std::string& text) {
  const std::string_view closer = inside_->closer;
  if (closer.empty()) {
    json::appendFragment(undecided_, text::takeFirst(rest, rest.size()));
    return false;
  }
  const std::size_t at = rest.find(closer);
  if (at == std::string_view::npos) {
    rest.remove_prefix(rest.size() - std::min(rest.size(), closer.size()));
    return false;
  }
  rest.remove_prefix(at + closer.size());
  inside_ = nullptr;
  openedWithTag_ = text.empty();
  return true;
}

void TagFilter::finish(std::string& text) {
  if (inside_ != nullptr && inside_->kind == Tag::Kind::kPerhapsCall) {
    if (undecided_.find(R"("arguments")") != std::string::npos ||
        undecided_.find(R"("parameters")") != std::string::npos) {
      hadCall_ = true;
    } else {
      inside_ = nullptr;
    }
  }
  if (inside_ == nullptr) {
    text += undecided_;
    text += held_;
    undecided_.clear();
    held_.clear();
  }
}

}  // namespace callgate::wire
