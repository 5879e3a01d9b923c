#include "rules/work.hpp"

#include <algorithm>
#include <utility>

namespace callgate::rules {
namespace {

constexpr std::size_t kLargestBlock = std::size_t{64} << 10;

}  // namespace

Work::~Work() {
  while (last_ != nullptr) {
    ::operator delete(std::exchange(last_, last_->previous));
  }
}

void Work::addBlock(std::size_t bytes) {
  freeBytes_ = std::max(bytes, blockBytes_);
  blockBytes_ = std::min(2 * blockBytes_, kLargestBlock);
  last_ = new (::operator new(sizeof(Block) + freeBytes_)) Block{last_};
  free_ = reinterpret_cast<char*>(last_ + 1);
}

const Number* Work::keep(Number number) {
  return numbers_.emplace_back(std::make_unique<Number>(std::move(number))).get();
}

}  // namespace callgate::rules
