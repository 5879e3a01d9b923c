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

enum Part : std::uint8_t {
  kFullYear,
  kMonth,
  kDate,
  kDayOfMonth,
  kDayOfWeek,
  kDayOfYear,
  kHours,
  kMinutes,
  kSeconds,
  kMilliseconds,
};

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

Value durationPart(int part, std::int64_t milliseconds) {
  switch (part) {
    case kHours:
      return Value::integer(milliseconds / 3'600'000);
    case kMinutes:
      return Value::integer(milliseconds / 60'000);
    case kSeconds:
      return Value::integer(milliseconds / 1000);
    default:
      return Value::integer(milliseconds % 1000);
  }
}

std::int64_t timestampPart(int part, std::int64_t milliseconds) {
  // A week is added because an offset can reach back before the year 1, which began on a Monday.
  const std::int64_t shifted = milliseconds + (7 * kDay * 1000);
  const std::int64_t seconds = shifted / 1000;
  const std::int64_t days = (seconds / kDay) - 7 - kDaysTo1970;
  const text::Date date = text::dateOf(days);
  switch (part) {
    case kFullYear:
      return date.year;
    case kMonth:
      return date.month - 1;
    case kDate:
      return date.day;
    case kDayOfMonth:
      return date.day - 1;
    case kDayOfWeek:
      return ((seconds / kDay) + 1) % 7;
    case kDayOfYear:
      return days - text::daysOf({date.year, 1, 1});
    case kHours:
      return seconds / 3600 % 24;
    case kMinutes:
      return seconds / 60 % 60;
    case kSeconds:
      return seconds % 60;
    default:
      return shifted % 1000;
  }
}

/// For so many days since 0001-01-01.
std::string dayText(std::int64_t days) {
  const text::Date date = text::dateOf(days - kDaysTo1970);
  return json::concat({padded(date.year, 4), "-", padded(date.month, 2), "-", padded(date.day, 2)});
}

/// The seconds that the zone in the call's second operand is ahead of UTC at an instant; or an
/// error.
Value offsetAt(const Call& call, std::int64_t secondsSince1970) {
  const std::string_view zone = call.count > 1 ? call[1].text() : "UTC";
  std::optional<std::int64_t> offset = readZone(zone);
  if (!offset && isZoneName(zone)) {
    const Value answer = call.inputs->zoneOffset(zone, secondsSince1970);
    if (answer.isError()) {
      return answer;
    }
    offset = answer.toInteger(call.work);
  }
  return offset && *offset >= -kDay && *offset <= kDay
             ? Value::integer(*offset)
             : Value::error("There is no such time zone.");
}

/// The offset of a time on the zone's clocks. One that they skip or repeat has the offset from
/// before the change, as in JavaScript.
Value offsetOfLocal(const Call& call, std::int64_t seconds) {
  const Value before = offsetAt(call, seconds - kDay);
  const Value after = offsetAt(call, seconds + kDay);
  if (before.isError() || equal(before, after, call.work)) {
    return before;
  }
  for (const Value& offset : {before, after}) {
    const Value actual = offset.isError() ? offset : offsetAt(call, seconds - offset.fixed().units);
    if (actual.isError() || equal(actual, offset, call.work)) {
      return actual;
    }
  }
  return before;
}

Value timestampOf(const text::Instant& instant, Work& work) {
  if (instant.nanoseconds % 1'000'000 == 0) {
    return timestampAt((instant.seconds * 1000) + (instant.nanoseconds / 1'000'000), work);
  }
  const Number fraction = Number(instant.nanoseconds).shifted(-kNanosecondPlaces);
  return timestampOf(Number(instant.seconds).plus(fraction, work), work);
}

/// A time as RFC 3339 or a database writes it, which is with a space for the T. Each of `endings`
/// is tried in turn.
std::optional<text::Instant> readTime(std::string_view written,
                                      std::initializer_list<std::string_view> endings) {
  constexpr std::size_t kDateLength = 10;
  for (const std::string_view ending : endings) {
    std::string whole = json::concat({written, ending});
    if (whole.size() > kDateLength && whole[kDateLength] == ' ') {
      whole[kDateLength] = 'T';
    }
    if (const auto instant = text::readDateTime(whole)) {
      return instant;
    }
  }
  return std::nullopt;
}

Value timestamp(const Call& call) {
  const Value value = toTimestamp(call[0], call.work);
  if (call.count == 1 || call[0].type() != Type::kString) {
    return value;
  }
  std::optional<text::Instant> local = readTime(call[0].text(), {"Z", ":00Z", "T00:00:00Z"});
  if (!local || !(value.isError() || value.isDate())) {
    return value;
  }
  const Value offset = offsetOfLocal(call, local->seconds);
  if (offset.isError()) {
    return offset;
  }
  local->seconds -= offset.fixed().units;
  return timestampOf(*local, call.work).onDay(value.isDate() ? value.day() : 0);
}

Value duration(const Call& call) {
  if (call[0].type() == Type::kDuration) {
    return call[0];
  }
  Work& work = call.work;
  std::string_view text = call[0].text();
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

Value accessor(const Call& call) {
  const Value& time = call[0];
  const std::int64_t milliseconds = millisecondsOf(time, call.work);
  if (time.type() == Type::kDuration) {
    return call.count == 1 ? durationPart(call.variant, milliseconds)
                           : Value::error("A duration has no time zone.");
  }
  const Value offset = offsetAt(call, secondsSince1970(time, call.work));
  return offset.isError() ? offset
                          : Value::integer(timestampPart(
                                call.variant, milliseconds + (offset.fixed().units * 1000)));
}

constexpr Function getter(const char* name, Part part, Kinds of = kTimestamps) {
  return {name,     Form::kMethod, "",   {of, kTexts}, 1,
          kNumbers, accessor,      part, nullptr,      Trait::kZone};
}

constexpr Function kFunctions[] = {
    {"timestamp",
     Form::kFunction,
     "text",
     {kTexts | kNumbers | kTimestamps, kTexts},
     1,
     kTimestamps,
     timestamp,
     0,
     nullptr,
     Trait::kZone},
    {"duration",
     Form::kFunction,
     "text",
     {kTexts | kDurations},
     1,
     kDurations,
     duration,
     0,
     nullptr,
     Trait::kFolded},
    getter("getFullYear", kFullYear),
    getter("getMonth", kMonth),
    getter("getDate", kDate),
    getter("getDayOfMonth", kDayOfMonth),
    getter("getDayOfWeek", kDayOfWeek),
    getter("getDayOfYear", kDayOfYear),
    getter("getHours", kHours, kTimes),
    getter("getMinutes", kMinutes, kTimes),
    getter("getSeconds", kSeconds, kTimes),
    getter("getMilliseconds", kMilliseconds, kTimes),
};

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
    const std::int64_t days = text::daysOf(*date);
    return timestampAt(days * kDay * 1000, work).onDay(days + kDaysTo1970 + 1);
  }
  // PostgreSQL leaves out an offset's minutes.
  if (const auto instant = readTime(value.text(), {"", ":00"})) {
    return timestampOf(*instant, work);
  }
  return Value::error(
      "A timestamp is written as '2026-03-14T09:30:00+01:00' or '2026-03-14'. For a time with no "
      "offset, give its zone: timestamp(text, 'Europe/Paris').");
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
  const std::string exact = timestamp.number().shifted(-kNanosecondPlaces).text(budget);
  return json::concat({dayText(seconds / kDay), "T", padded(seconds / 3600 % 24, 2), ":",
                       padded(seconds / 60 % 60, 2), ":", padded(seconds % 60, 2),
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

Value keepingDate(const Value& timestamp, const Value& result, Work& work) {
  if (result.type() != Type::kTimestamp) {
    return result;
  }
  const std::int64_t moved = millisecondsOf(result, work) - millisecondsOf(timestamp, work);
  return moved % (kDay * 1000) == 0 ? result.onDay(timestamp.day() + (moved / (kDay * 1000)))
                                    : result;
}

std::string dateText(const Value& date) {
  return dayText(date.day() - 1);
}

Functions timeFunctions() {
  return kFunctions;
}

}  // namespace callgate::rules
