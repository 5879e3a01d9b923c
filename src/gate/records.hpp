// What a check reads from outside the core: records, history, `once` values and time zones. The
// core does no I/O, so what the host has not yet answered is pending, and is noted as a need for
// the next round. js/core/records.ts is the host's side.
#pragma once

#include <string>
#include <string_view>

#include "gate/verdict.hpp"
#include "rules/value.hpp"

namespace callgate::gate {

class Records {
 public:
  Records(const Manifest& manifest, const Context& context, rules::Work& work)
      : manifest_(manifest), context_(context), work_(work) {}

  /// With `isGuessable`, a rule may compare the record with what the visitor typed.
  rules::Value lookUp(std::string_view tool, const rules::Value& arguments, bool isGuessable);
  /// `parts` are those of each call that may be read, as rules::Reads names them.
  rules::Value history(std::string_view tool, const rules::Names& parts);
  /// Whether `tool` has run for none of the values that its `once` rule gave.
  rules::Value isFirstTime(std::string_view tool, const rules::Value& given);
  rules::Value zoneOffset(std::string_view zone, std::int64_t seconds);

  /// Notes that something which decides the verdict is pending.
  void wait() { isWaiting_ = true; }
  bool isWaiting() const { return isWaiting_; }

  /// Whether this round can give no verdict but a refusal, whatever else it finds.
  bool hasFailed() const { return failure_ != Failure::kNone || work_.exhausted(); }

  /// Why the host could not give a record, if it said; or null.
  const rules::Value& complaint() const { return complaint_; }

  /// Makes a failure to get a record count for nothing, after a rule that only logs.
  void forgive() {
    failure_ = Failure::kNone;
    complaint_ = {};
  }

  /// Gives the verdict its look-ups, their names and `once` values. If it waits or has failed, that
  /// replaces its problems.
  void conclude(Verdict& verdict);

 private:
  enum class Failure : std::uint8_t { kNone, kUnanswered, kTooMany, kLongHistory };

  struct Lookup {
    std::string_view key;
    std::string_view tool;
    /// JSON text.
    std::string_view arguments;
    /// As the host gave it, and as it is once held to its schema.
    rules::Value answer;
    rules::Value record;
    Lookup* next;
  };

  std::string_view keyOf(std::string_view tool, const rules::Value& arguments,
                         std::string_view text);
  rules::Value refusal(const Tool& read, const rules::Value& arguments);
  void describeLookups(std::string& out, bool arePending) const;

  /// The host's answer; pending if it was not asked, and an error if it failed.
  rules::Value answerTo(std::string_view key);
  rules::Value fail(Failure failure);
  rules::Value need(std::string_view key, json::Value description);

  const Manifest& manifest_;
  const Context& context_;
  rules::Work& work_;
  Failure failure_ = Failure::kNone;
  bool isWaiting_ = false;
  /// In the order in which they were made. The pending ones are needs too.
  Lookup* lookups_ = nullptr;
  std::size_t lookupCount_ = 0;
  /// Each by key.
  json::Value needs_;
  json::Value holds_;
  json::Value guessed_;
  json::Value once_;
  rules::Value complaint_;
  /// By tool.
  rules::Value histories_ = rules::Value::collection(rules::Type::kMap);
};

}  // namespace callgate::gate
