// The life of a call, as one pure function. The page and the server store what it answers and do
// what it says; they decide nothing themselves.
//
//   new ─┬─> needs_confirmation ─┬─> running ──> done | failed | unknown
//        │     (visitor, staff)  └─> denied | declined | expired
//        ├─> running                  unknown ──> done | failed
//        └─> denied
//
// A write cannot start twice because only a new or waiting call is ever told to run, and no event
// leads back to either from a call that has started. tests/core/dispatch/model_test.cpp shows it.
//
// Nor does a write start behind another on the same record (see gate/turns.hpp). Behind one that is
// running it waits and is checked again, and behind an `unknown` one it goes to staff.
#pragma once

#include <string>
#include <string_view>

#include "gate/gate.hpp"
#include "json/value.hpp"

namespace callgate::dispatch {

/// `{call, entry?, action?, error?}`: the call's next state, what to journal and tell its caller,
/// and what the host does next. Without an entry, only `refusal` can have changed. js/core/life.ts
/// describes each member, and the events. `returned` is the JSON text of a `returned` event's
/// value.
///
/// The call's tool may have left the manifest since the call was stored.
json::Value advance(const gate::Gate& gate, json::Value call, const json::Value& event,
                    std::string_view returned = {});

/// `[tool, arguments]` as JSON text, which is the same for two checked calls exactly when they ask
/// for the same thing, whatever their spacing, order of keys or spelling of numbers.
std::string identity(const gate::Gate& gate, std::string_view name, std::string_view arguments);

}  // namespace callgate::dispatch
