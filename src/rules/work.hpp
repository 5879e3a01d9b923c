// The steps left to a check, and the memory of every value that it makes. Nothing is freed before
// the end, so a value is sixteen bytes that are copied freely and never destroyed.
#pragma once

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "json/limits.hpp"
#include "rules/number.hpp"

namespace callgate::rules {

class Work : public json::Budget {
 public:
  /// Enough for a usual check, which then allocates nothing.
  struct alignas(8) Room {
    char bytes[16384];
  };

  /// By default the first block of memory is enough for a usual check.
  explicit Work(std::size_t steps, std::size_t firstBlockBytes = 1024)
      : Budget(steps), blockBytes_(firstBlockBytes) {}
  /// Starts in memory of the caller's, which must outlive it.
  Work(std::size_t steps, Room& room)
      : Budget(steps), free_(room.bytes), freeBytes_(sizeof room), blockBytes_(2 * sizeof room) {}
  Work(const Work&) = delete;
  Work& operator=(const Work&) = delete;
  ~Work();

  /// Room for `count` things that need no destructor. It costs no steps.
  template <class Thing>
  Thing* allocate(std::size_t count) {
    const std::size_t bytes =
        ((count * sizeof(Thing)) + alignof(Block) - 1) & ~(alignof(Block) - 1);
    if (bytes > freeBytes_) [[unlikely]] {
      addBlock(bytes);
    }
    freeBytes_ -= bytes;
    return reinterpret_cast<Thing*>(std::exchange(free_, free_ + bytes));
  }

  template <class Thing, class... Parts>
  Thing& make(Parts&&... parts) {
    return *new (allocate<Thing>(1)) Thing(std::forward<Parts>(parts)...);
  }

  template <class Thing>
  Thing* makeMany(std::size_t count) {
    Thing* things = allocate<Thing>(count);
    std::uninitialized_value_construct_n(things, count);
    return things;
  }

  const Number* keep(Number number);

 private:
  struct alignas(8) Block {
    Block* previous;
  };

  void addBlock(std::size_t bytes);

  Block* last_ = nullptr;
  char* free_ = nullptr;
  std::size_t freeBytes_ = 0;
  std::size_t blockBytes_;
  std::vector<std::unique_ptr<Number>> numbers_;
};

}  // namespace callgate::rules
