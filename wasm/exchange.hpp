// How text crosses between JavaScript and the core. embind's own std::string costs more than a
// whole check, so bindings take numbers only: js/core/core.ts writes their texts into the module's
// memory beforehand, and reads their reply afterwards.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "json/problem.hpp"
#include "json/value.hpp"

namespace callgate::wasm {

/// An object that JavaScript owns.
using Address = std::uintptr_t;

template <class Object>
Address addressOf(Object* object) {
  return reinterpret_cast<Address>(object);
}

template <class Object>
Object& objectAt(Address address) {
  return *reinterpret_cast<Object*>(address);
}

/// One of the six texts that `Core.ask` can send. It lasts until the binding returns.
std::string_view input(std::size_t index);

/// The same, read as JSON that js/core wrote itself; null if it is not.
json::Value inputValue(std::size_t index);

/// The text that `Core.sendShort` wrote.
std::string_view shortInput(std::size_t length);

void replyText(std::string text);
void reply(const json::Value& value);
void replyProblems(const json::Problems& problems);

}  // namespace callgate::wasm
