// Dates and times (RFC 3339), on the proleptic Gregorian calendar.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace callgate::text {

struct Instant {
  /// Since 1970-01-01T00:00:00Z. A leap second counts as the second after it.
  std::int64_t seconds;
  /// From 0 to 999,999,999. Further digits are dropped.
  std::int32_t nanoseconds;
};

struct Date {
  std::int64_t year;
  /// Both from 1.
  int month;
  int day;
};

/// Days since 1970-01-01, and back.
std::int64_t daysOf(const Date& date);
Date dateOf(std::int64_t days);

/// "2026-03-14".
std::optional<Date> readDate(std::string_view text);

/// "2026-03-14T09:30:00+01:00".
std::optional<Instant> readDateTime(std::string_view text);

/// "09:30:00+01:00".
bool isTime(std::string_view text);

/// "P1DT12H", by the grammar of appendix A.
bool isDuration(std::string_view text);

}  // namespace callgate::text
