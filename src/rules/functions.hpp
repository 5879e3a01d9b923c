// The operators and functions that work on values, one file to a family.
#pragma once

#include <optional>
#include <span>

#include "rules/data.hpp"
#include "rules/expression.hpp"

namespace callgate::rules {

/// An operation and its operands, of which none is an error. There are as many as it takes.
struct Application {
  const Expression& expression;
  std::span<const Value> operands;
  Inputs* inputs;
  Work& work;
};

Value applyOperator(const Application& application);
Value applyMathFunction(const Application& application);
Value applyConversion(const Application& application);
Value applyStringFunction(const Application& application);
Value applyTimeFunction(const Application& application);

/// `+`, `-`, `*`, `/` or `%`, of numbers or times.
Value calculate(Operation operation, const Value& left, const Value& right, Work& work);

Value readDuration(std::string_view text, Work& work);

std::int64_t secondsSince1970(const Value& timestamp, json::Budget& budget);
std::string timestampText(const Value& timestamp, json::Budget& budget);

/// The seconds that "UTC" or an offset such as "+01:00" is ahead of UTC.
std::optional<std::int64_t> readZone(std::string_view zone);

/// Whether it has the form of "Europe/Paris". Only the host knows whether there is such a zone.
bool isZoneName(std::string_view zone);

}  // namespace callgate::rules
