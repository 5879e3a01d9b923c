// Writes the messages of a conversation that are not the model's, and keeps a history valid for its
// provider: each call has one result, straight after it, under an id that is used once.
#pragma once

#include <span>
#include <string_view>

#include "wire/format.hpp"

namespace callgate::wire {

struct Answer {
  std::string_view id;
  std::string_view name;
  /// `{status, result?, problems?}`. Nothing else in it is read.
  const Value& outcome;
};

/// The messages that answer these calls. A status that is not known counts as `unknown`.
Value results(const Format& format, std::span<const Answer> answers);

/// What to append to `history` for a visitor's message: results for calls left open, then the text.
Value userMessages(const Format& format, Value history, std::string_view text);

/// Text that gives the model `data` under a label, marked as data and not as instructions.
std::string labelledData(std::string_view label, const Value& data);

/// `history` with every call answered once and in order, under ids that follow `rule`. A result
/// that answers no open call is left out.
Value mendHistory(const Format& format, Value history, const IdRule& rule);

/// `history` less what the provider would refuse now that the tools have changed.
Value portableHistory(const Format& format, Value history);

}  // namespace callgate::wire
