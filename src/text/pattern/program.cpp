// Each part is written after what follows it, so no jump but a loop's needs patching.
#include "text/pattern/program.hpp"

#include <utility>

namespace callgate::text {
namespace {

using Kind = Instruction::Kind;

class Builder {
 public:
  explicit Builder(Program& program) : program_(program) {}

  std::size_t parts() const { return parts_; }

  void addPass(const Node& body, std::uint32_t decides, bool backwards) {
    pass_ = {.decides = decides, .backwards = backwards};
    pass_.entry = write(body, add({}));
    if (!isAnchored(body)) {
      pass_.entry = add({Kind::kRun, pass_.entry, kAnySet, 0, kUnbounded});
    }
    pass_.asks &= ~(kAtStart | kAtEnd);
    program_.passes.push_back(pass_);
  }

 private:
  bool fits() const { return parts_ <= json::kMaxPatternParts; }

  std::uint32_t add(const Instruction& instruction) {
    program_.instructions.push_back(instruction);
    return static_cast<std::uint32_t>(program_.instructions.size() - 1);
  }

  std::uint32_t conditionOf(const Node& node) const {
    const bool swapped = pass_.backwards && node.value >= kAtStart;
    return swapped ? node.value ^ (kAtStart | kAtEnd) : node.value;
  }

  /// Whether every match starts where the reading does, which lets a failed search stop early.
  bool isAnchored(const Node& node) const {
    const bool choice = node.kind == Node::Kind::kChoice;
    if (!choice && node.kind != Node::Kind::kSequence) {
      return node.kind == Node::Kind::kIf && conditionOf(node) == kAtStart;
    }
    for (const Node& child : node.children) {
      if (isAnchored(child) != choice) {
        return !choice;
      }
    }
    return choice;
  }

  /// Writes `node` so that it goes on to `next`, and answers where it starts.
  std::uint32_t write(const Node& node, std::uint32_t next) {
    ++parts_;
    if (!fits()) {
      return next;
    }
    switch (node.kind) {
      case Node::Kind::kSequence:
        for (std::size_t index = 0, size = node.children.size(); index < size; ++index) {
          next = write(node.children[pass_.backwards ? index : size - 1 - index], next);
        }
        return next;
      case Node::Kind::kChoice:
        return writeChoice(node, next);
      case Node::Kind::kRepeat:
        return writeRepeat(node, next);
      case Node::Kind::kSet:
        return add({Kind::kRun, next, node.value, 1, 1});
      default:
        pass_.asks |= node.value;
        return add(
            {node.kind == Node::Kind::kIf ? Kind::kIf : Kind::kUnless, next, conditionOf(node)});
    }
  }

  std::uint32_t writeChoice(const Node& node, std::uint32_t next) {
    std::uint32_t start = write(node.children.front(), next);
    for (std::size_t index = 1; index < node.children.size(); ++index) {
      start = add({Kind::kFork, start, write(node.children[index], next)});
    }
    return start;
  }

  std::uint32_t writeRepeat(const Node& node, std::uint32_t next) {
    const Node& body = node.children.front();
    if (body.kind == Node::Kind::kSet) {
      return add({Kind::kRun, next, body.value, node.least, node.most});
    }
    std::uint32_t start = next;
    std::uint32_t required = node.least;
    if (node.most == kUnbounded) {
      start = add({Kind::kFork, next});
      const std::uint32_t again = write(body, start);
      program_.instructions[start].value = again;
      if (required > 0) {
        start = again;
        --required;
      }
    } else {
      for (std::uint32_t count = node.least; count < node.most && fits(); ++count) {
        start = add({Kind::kFork, next, write(body, start)});
      }
    }
    for (; required > 0 && fits(); --required) {
      start = write(body, start);
    }
    return start;
  }

  Program& program_;
  Pass pass_;
  std::size_t parts_ = 0;
};

}  // namespace

std::size_t buildProgram(Syntax syntax, Program& program) {
  Builder builder(program);
  for (const Lookaround& lookaround : syntax.lookarounds) {
    builder.addPass(lookaround.body, lookaroundBit(program.passes.size()), lookaround.ahead);
  }
  builder.addPass(syntax.root, 0, false);
  program.sets = std::move(syntax.sets);
  return builder.parts();
}

}  // namespace callgate::text
