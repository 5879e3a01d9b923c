// Calendar arithmetic counts years from March, which puts a leap day last in its year.
#include "text/time.hpp"

#include "text/ascii.hpp"

namespace callgate::text {
namespace {

constexpr int kMinutesInDay = 24 * 60;
/// The calendar repeats every 400 years.
constexpr std::int64_t kDaysInEra = 146'097;
/// From 0000-03-01 to 1970-01-01.
constexpr std::int64_t kDaysToEpoch = 719'468;

std::int64_t floorDivide(std::int64_t value, std::int64_t divisor) {
  return (value / divisor) - (value % divisor < 0 ? 1 : 0);
}

/// Days from 0000-03-01 to the first of March of `year`.
std::int64_t daysBeforeYear(std::int64_t year) {
  return (year * 365) + floorDivide(year, 4) - floorDivide(year, 100) + floorDivide(year, 400);
}

/// Months from March come in runs of 31, 30, 31, 30, 31 days: 153 days in five.
int daysBeforeMonth(int monthsFromMarch) {
  return ((153 * monthsFromMarch) + 2) / 5;
}

int daysInMonth(int year, int month) {
  if (month == 2) {
    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) ? 29 : 28;
  }
  return month == 4 || month == 6 || month == 9 || month == 11 ? 30 : 31;
}

/// Takes a number of exactly `width` digits, no greater than `most`.
bool takeField(std::string_view& text, std::size_t width, int most, int& value) {
  const std::string_view digits = takeDigits(text);
  value = decimalValue(digits, most + 1);
  return digits.size() == width && value <= most;
}

bool takeHoursAndMinutes(std::string_view& text, int& total) {
  int hours = 0;
  int minutes = 0;
  const bool read =
      takeField(text, 2, 23, hours) && take(text, ':') && takeField(text, 2, 59, minutes);
  total = (hours * 60) + minutes;
  return read;
}

/// Takes "Z" or "+01:00", as minutes ahead of UTC.
bool takeOffset(std::string_view& text, int& offset) {
  if (takeAnyCase(text, "z")) {
    return true;
  }
  const bool behind = take(text, '-');
  const bool read = (behind || take(text, '+')) && takeHoursAndMinutes(text, offset);
  offset = behind ? -offset : offset;
  return read;
}

/// A time of day as an instant of the first day, or of one beside it if the offset says so.
std::optional<Instant> readTime(std::string_view text) {
  int minutes = 0;
  int seconds = 0;
  if (!takeHoursAndMinutes(text, minutes) || !take(text, ':') || !takeField(text, 2, 60, seconds)) {
    return std::nullopt;
  }
  std::int32_t nanoseconds = 0;
  if (take(text, '.')) {
    const std::string_view fraction = takeDigits(text);
    if (fraction.empty()) {
      return std::nullopt;
    }
    for (std::size_t place = 0; place < 9; ++place) {
      nanoseconds = (nanoseconds * 10) + (place < fraction.size() ? fraction[place] - '0' : 0);
    }
  }
  int offset = 0;
  if (!takeOffset(text, offset) || !text.empty()) {
    return std::nullopt;
  }
  minutes -= offset;
  // Only the last minute of a UTC day can have a leap second.
  if (seconds == 60 && (minutes + 1) % kMinutesInDay != 0) {
    return std::nullopt;
  }
  return Instant{(std::int64_t{minutes} * 60) + seconds, nanoseconds};
}

/// Takes one or more amounts whose units are neighbours in `units`, as "2M3D" is in "ymd".
bool takeAmounts(std::string_view& text, std::string_view units) {
  bool first = true;
  while (!takeDigits(text).empty()) {
    const std::size_t place = units.find(lowerCase(static_cast<char>(peek(text))));
    if (place == std::string_view::npos || (place > 0 && !first)) {
      return false;
    }
    units.remove_prefix(place + 1);
    text.remove_prefix(1);
    first = false;
  }
  return !first;
}

}  // namespace

std::int64_t daysOf(const Date& date) {
  const std::int64_t year = date.year - (date.month < 3 ? 1 : 0);
  return daysBeforeYear(year) + daysBeforeMonth((date.month + 9) % 12) + date.day - 1 -
         kDaysToEpoch;
}

Date dateOf(std::int64_t days) {
  days += kDaysToEpoch;
  // Leap days come late, so a year of average length never overshoots.
  std::int64_t year = floorDivide(days * 400, kDaysInEra);
  if (daysBeforeYear(year + 1) <= days) {
    ++year;
  }
  const auto dayOfYear = static_cast<int>(days - daysBeforeYear(year));
  const int monthsFromMarch = ((5 * dayOfYear) + 2) / 153;
  const int month = ((monthsFromMarch + 2) % 12) + 1;
  return {year + (month < 3 ? 1 : 0), month, dayOfYear - daysBeforeMonth(monthsFromMarch) + 1};
}

std::optional<Date> readDate(std::string_view text) {
  int year = 0;
  int month = 0;
  int day = 0;
  const bool read = takeField(text, 4, 9999, year) && take(text, '-') &&
                    takeField(text, 2, 12, month) && take(text, '-') &&
                    takeField(text, 2, daysInMonth(year, month), day);
  if (!read || !text.empty() || month == 0 || day == 0) {
    return std::nullopt;
  }
  return Date{year, month, day};
}

std::optional<Instant> readDateTime(std::string_view text) {
  const std::optional<Date> date = readDate(takeFirst(text, 10));
  if (!date || !takeAnyCase(text, "t")) {
    return std::nullopt;
  }
  std::optional<Instant> instant = readTime(text);
  if (instant) {
    instant->seconds += daysOf(*date) * kMinutesInDay * 60;
  }
  return instant;
}

bool isTime(std::string_view text) {
  return readTime(text).has_value();
}

bool isDuration(std::string_view text) {
  if (!takeAnyCase(text, "p")) {
    return false;
  }
  if (std::string_view weeks = text; takeAmounts(weeks, "w")) {
    return weeks.empty();
  }
  const bool timeOnly = takeAnyCase(text, "t");
  if (!timeOnly && !takeAmounts(text, "ymd")) {
    return false;
  }
  if ((timeOnly || takeAnyCase(text, "t")) && !takeAmounts(text, "hms")) {
    return false;
  }
  return text.empty();
}

}  // namespace callgate::text
