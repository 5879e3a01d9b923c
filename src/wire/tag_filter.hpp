// Removes from a model's text the tags that its server should have parsed: reasoning at the start,
// and calls anywhere. Text that may begin a tag is held back until that is known, so the result
// does not depend on how the stream is split. tests/core/wire/tag_filter_test.cpp shows it.
#pragma once

#include <string>
#include <string_view>

namespace callgate::wire {

class TagFilter {
 public:
  /// Adds to `text` as much of the fragment, and of what was held, as is for the visitor.
  void add(std::string_view fragment, std::string& text);

  /// Adds what was held, since nothing follows it.
  void finish(std::string& text);

  /// Whether the model wrote a call as text.
  bool hadCall() const { return hadCall_; }

 private:
  struct Tag;

  bool step(std::string_view& rest, std::string& text);
  bool skipHidden(std::string_view& rest, const std::string& text);

  /// The tag whose content is being read, or nullptr.
  const Tag* inside_ = nullptr;
  /// The end of the input, which may begin a tag.
  std::string held_;
  /// Text before `held_` that may yet be shown: opening blanks, or JSON that may be a call.
  std::string undecided_;
  /// Whether the reply opened with a tag, so that the blanks after it belong to the tag.
  bool openedWithTag_ = false;
  bool hadCall_ = false;
};

}  // namespace callgate::wire
