// The operators and functions that work on values, one file to a family.
#pragma once

#include <optional>
#include <span>

#include "rules/expression.hpp"

namespace callgate::rules {

/// An operation and its operands, of which none is an error. There are as many as it takes.
struct Application {
  const Expression& expression;
  std::span<const Value> operands;
  json::Budget& budget;
};

Value applyOperator(const Application& application);
Value applyConversion(const Application& application);
Value applyStringFunction(const Application& application);
Value applyTimeFunction(const Application& application);

/// From text, or from a number of seconds since 1970.
Value toTimestamp(const Value& value, json::Budget& budget);
Value readDuration(std::string_view text, json::Budget& budget);

Value timestampAt(std::int64_t millisecondsSince1970, json::Budget& budget);
std::int64_t secondsSince1970(const Value& timestamp, json::Budget& budget);
std::string timestampText(const Value& timestamp, json::Budget& budget);

/// The seconds that "UTC" or an offset such as "+01:00" is ahead of UTC.
std::optional<std::int64_t> readZone(std::string_view zone);

}  // namespace callgate::rules
