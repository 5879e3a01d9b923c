#include "text/pattern/stepper.hpp"

#include <algorithm>

namespace callgate::text {
namespace {

void append(Threads& threads, std::uint32_t instruction, std::uint32_t count) {
  threads.push_back(instruction);
  threads.push_back(count);
}

}  // namespace

Stepper::Result Stepper::step(const Program& program, std::span<const std::uint32_t> from,
                              std::uint32_t conditions, std::uint32_t character, Threads& to) {
  entered_.resize(program.instructions.size());
  satisfied_.resize(program.instructions.size());
  queue_.assign(from.data(), from.data() + from.size());
  bool matched = false;
  for (std::size_t index = 0; index < queue_.size(); index += 2) {
    const std::uint32_t at = queue_[index];
    const std::uint32_t count = queue_[index + 1];
    const Instruction& instruction = program.instructions[at];
    switch (instruction.kind) {
      case Instruction::Kind::kMatch:
        matched = true;
        break;
      case Instruction::Kind::kRun:
        if (count >= instruction.least) {
          enter(instruction.next);
        }
        if (count < instruction.most && (conditions & kAtEnd) == 0 &&
            program.sets[instruction.value].contains(character)) {
          advance(instruction, at, count + 1, to);
        }
        break;
      case Instruction::Kind::kFork:
        enter(instruction.next);
        enter(instruction.value);
        break;
      default:
        if (((conditions & instruction.value) != 0) ==
            (instruction.kind == Instruction::Kind::kIf)) {
          enter(instruction.next);
        }
    }
  }
  for (std::size_t index = 0; index < queue_.size(); index += 2) {
    entered_[queue_[index]] = 0;
    satisfied_[queue_[index]] = 0;
  }
  return {matched, static_cast<std::uint32_t>(queue_.size() / 2)};
}

void Stepper::enter(std::uint32_t instruction) {
  if (entered_[instruction] == 0) {
    entered_[instruction] = 1;
    append(queue_, instruction, 0);
  }
}

// Of the threads in one run that have read enough, the one that has read least can do all that the
// others can. Keeping it alone makes `[a-z]{1,255}` cost what `[a-z]+` does.
void Stepper::advance(const Instruction& run, std::uint32_t at, std::uint32_t count, Threads& to) {
  if (count < run.least) {
    append(to, at, count);
  } else if (satisfied_[at] == 0) {
    append(to, at, run.most == kUnbounded ? run.least : count);
    satisfied_[at] = static_cast<std::uint32_t>(to.size() - 1);
  } else {
    to[satisfied_[at]] = std::min(to[satisfied_[at]], count);
  }
}

}  // namespace callgate::text
