// Timestamps and durations. Timestamps count from the year 1, so that none is negative and every
// division here rounds down.
#include "text/time.hpp"

#include <algorithm>

#include "json/strings.hpp"
#include "rules/functions.hpp"
#include "text/ascii.hpp"

namespace callgate::rules {
namespace {

constexpr std::int64_t kDay = 86'400;
constexpr std::int64_t kDaysTo1970 = 719'162;
constexpr std::int64_t kSecondsTo1970 = kDaysTo1970 * kDay;
constexpr int kNanosecondPlaces = 9;
constexpr int kMillisecondPlaces = 6;
constexpr std::size_t kMaxZoneBytes = 64;
constexpr std::size_t kCalendarCost = 100;

struct Unit {
  const char* name;
  std::int64_t nanoseconds;
};

/// "ms" comes before "m", with which it starts.
constexpr Unit kUnits[] = {{"ns", 1},
                           {"us", 1'000},
                           {"ms", 1'000'000},
                           {"s", 1'000'000'000},
                           {"m", 60'000'000'000},
                           {"h", 3'600'000'000'000}};

Value timestampOf(const Number& seconds, Work& work) {
  const Number sinceYear1 = seconds.plus(Number(kSecondsTo1970), work);
  return {Type::kTimestamp, sinceYear1.shifted(kNanosecondPlaces).truncated(work), work};
}

std::int64_t millisecondsOf(const Value& time, json::Budget& budget) {
  budget.spend(kCalendarCost);
  if (time.isFixed()) {
    if (Fixed whole = time.fixed(); whole.rescale(kMillisecondPlaces)) {
      return whole.units;
    }
  }
  return time.number().shifted(-kMillisecondPlaces).truncated(budget).toInteger(budget).value_or(0);
}

std::string padded(std::int64_t number, std::size_t width) {
  const std::string digits = json::digits(1'000'000 + number);
  return digits.substr(digits.size() - width);
}

Value durationPart(Operation operation, std::int64_t milliseconds) {
  switch (operation) {
    case Operation::kGetHours:
      return Value::integer(milliseconds / 3'600'000);
    case Operation::kGetMinutes:
      return Value::integer(milliseconds / 60'000);
    case Operation::kGetSeconds:
      return Value::integer(milliseconds / 1000);
    case Operation::kGetMilliseconds:
      return Value::integer(milliseconds % 1000);
    default:
      return Value::wrongType();
  }
}

std::int64_t timestampPart(Operation operation, std::int64_t milliseconds) {
  // A week is added because an offset can reach back before the year 1, which began on a Monday.
  const std::int64_t shifted = milliseconds + (7 * kDay * 1000);
  const std::int64_t seconds = shifted / 1000;
  const std::int64_t days = (seconds / kDay) - 7 - kDaysTo1970;
  const text::Date date = text::dateOf(days);
  switch (operation) {
    case Operation::kGetFullYear:
      return date.year;
    case Operation::kGetMonth:
      return date.month - 1;
    case Operation::kGetDate:
      return date.day;
    case Operation::kGetDayOfMonth:
      return date.day - 1;
    case Operation::kGetDayOfWeek:
      return ((seconds / kDay) + 1) % 7;
    case Operation::kGetDayOfYear:
      return days - text::daysOf({date.year, 1, 1});
    case Operation::kGetHours:
      return seconds / 3600 % 24;
    case Operation::kGetMinutes:
      return seconds / 60 % 60;
    case Operation::kGetSeconds:
      return seconds % 60;
    default:
      return shifted % 1000;
  }
}

}  // namespace

Value toTimestamp(const Value& value, Work& work) {
  if (value.type() == Type::kTimestamp) {
    return value;
  }
  if (value.isNumeric()) {
    return timestampOf(value.number(), work);
  }
  work.spend(kCalendarCost + value.text().size());
  if (const auto date = text::readDate(value.text())) {
    return timestampAt(text::daysOf(*date) * kDay * 1000, work);
  }
  if (const auto instant = text::readDateTime(value.text())) {
    if (instant->nanoseconds % 1'000'000 == 0) {
      return timestampAt((instant->seconds * 1000) + (instant->nanoseconds / 1'000'000), work);
    }
    const Number fraction = Number(instant->nanoseconds).shifted(-kNanosecondPlaces);
    return timestampOf(Number(instant->seconds).plus(fraction, work), work);
  }
  return Value::error("A timestamp is written as '2026-03-14T09:30:00+01:00' or '2026-03-14'.");
}

Value readDuration(std::string_view text, Work& work) {
  const bool isNegative = !text::take(text, '+') && text::take(text, '-');
  // Zero alone needs no unit.
  text = text == "0" ? "0s" : text;
  Number total(0);
  do {
    const std::string_view amount = text.substr(0, text.find_first_not_of("0123456789."));
    text.remove_prefix(amount.size());
    const std::optional<Number> count = Number::read(amount);
    const Unit* unit =
        std::ranges::find_if(kUnits, [&](const Unit& one) { return text.starts_with(one.name); });
    if (!work.spend(amount.size()) || !count || unit == std::end(kUnits)) {
      return Value::error("A duration is written as '48h' or '1h30m', with h, m, s, ms, us or ns.");
    }
    total = total.plus(count->times(Number(unit->nanoseconds), work), work);
    text.remove_prefix(std::string_view(unit->name).size());
  } while (!text.empty());
  return {Type::kDuration, (isNegative ? total.negated() : total).truncated(work), work};
}

Value timestampAt(std::int64_t millisecondsSince1970, Work& work) {
  const std::int64_t bounded = std::min(millisecondsSince1970, Fixed::kMaxUnits);
  return {Type::kTimestamp, Fixed{bounded + (kSecondsTo1970 * 1000), kMillisecondPlaces}, work};
}

std::int64_t secondsSince1970(const Value& timestamp, json::Budget& budget) {
  return (millisecondsOf(timestamp, budget) / 1000) - kSecondsTo1970;
}

std::string timestampText(const Value& timestamp, json::Budget& budget) {
  const std::int64_t seconds = millisecondsOf(timestamp, budget) / 1000;
  const text::Date date = text::dateOf((seconds / kDay) - kDaysTo1970);
  const std::string exact = timestamp.number().shifted(-kNanosecondPlaces).text(budget);
  return json::concat({padded(date.year, 4), "-", padded(date.month, 2), "-", padded(date.day, 2),
                       "T", padded(seconds / 3600 % 24, 2), ":", padded(seconds / 60 % 60, 2), ":",
                       padded(seconds % 60, 2),
                       exact.substr(std::min(exact.find('.'), exact.size())), "Z"});
}

std::optional<std::int64_t> readZone(std::string_view zone) {
  if (zone == "UTC") {
    return 0;
  }
  const bool isSigned = zone.starts_with('+') || zone.starts_with('-');
  // One character more than an offset has, so that a longer text is still refused.
  const auto midnight = text::readDateTime(
      json::concat({"1970-01-01T00:00:00", isSigned ? "" : "+", zone.substr(0, 7)}));
  return midnight ? std::optional(-midnight->seconds) : std::nullopt;
}

bool isZoneName(std::string_view zone) {
  return !zone.empty() && zone.size() <= kMaxZoneBytes && zone[0] >= 'A' &&
         std::ranges::all_of(zone, [](char c) { return c >= '+' && c <= 'z'; });
}

Value applyTimeFunction(const Application& application) {
  const auto& [expression, operands, inputs, work] = application;
  const Value& time = operands[0];
  if (time.type() == Type::kDuration && operands.size() == 1) {
    return durationPart(expression.operation, millisecondsOf(time, work));
  }
  if (time.type() != Type::kTimestamp) {
    return Value::wrongType();
  }
  const std::string_view zone = operands.size() > 1 ? operands[1].text() : "UTC";
  std::optional<std::int64_t> offset = readZone(zone);
  if (!offset && isZoneName(zone)) {
    const Value answer = inputs->zoneOffset(zone, secondsSince1970(time, work));
    if (answer.isError()) {
      return answer;
    }
    offset = answer.toInteger(work);
  }
  if (!offset || *offset < -kDay || *offset > kDay) {
    return Value::error("There is no such time zone.");
  }
  return Value::integer(
      timestampPart(expression.operation, millisecondsOf(time, work) + (*offset * 1000)));
}

}  // namespace callgate::rules
