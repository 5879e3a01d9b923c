// A value on the first line, for every format; a second line, as its base URI and as a known name.
// IP addresses are compared with the C library's reading, and dates with <chrono>'s.
#include <arpa/inet.h>

#include <chrono>
#include <string>

#include "support.hpp"
#include "text/address.hpp"
#include "text/format.hpp"
#include "text/nearest.hpp"
#include "text/time.hpp"
#include "text/uri.hpp"

using namespace callgate;

namespace {

void checkDate(const text::Date& date) {
  const auto expected = std::chrono::year(static_cast<int>(date.year)) / date.month / date.day;
  const std::int64_t days = text::daysOf(date);
  fuzz::require(expected.ok() && std::chrono::sys_days(expected).time_since_epoch().count() == days,
                "<chrono> counts the same days");
  const text::Date back = text::dateOf(days);
  fuzz::require(back.year == date.year && back.month == date.month && back.day == date.day,
                "days convert back to the date");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::string_view input = fuzz::asText(data, size);
  const std::string_view value = fuzz::takeLine(input);
  const std::string_view other = fuzz::takeLine(input);

  for (const text::Format& format : text::formats()) {
    const bool takesUnicode = format.name.starts_with("iri") || format.name.ends_with("pointer") ||
                              format.name == "uri-template" || format.name == "regex";
    if (format.check(value) && !takesUnicode) {
      for (const char c : value) {
        fuzz::require(c >= ' ' && c <= '~', "every other format is printable ASCII");
      }
    }
  }
  if (const auto date = text::readDate(value)) {
    checkDate(*date);
  }

  // One way only, since C libraries differ on leading zeros.
  if (text::isIpv4(value) || text::isIpv6(value)) {
    in6_addr address{};
    const int family = text::isIpv4(value) ? AF_INET : AF_INET6;
    fuzz::require(inet_pton(family, std::string(value).c_str(), &address) == 1,
                  "the C library reads the address too");
  }

  const std::string target = text::resolveUri(other, value);
  if (text::isUri(other) && other.find("://") == other.find(':') && text::isUriReference(value) &&
      !text::isUri(value)) {
    fuzz::require(text::isUri(target), "a reference from a host resolves to a URI");
  }
  fuzz::require(text::percentDecode(value).size() <= value.size(), "decoding never lengthens");
  fuzz::require(text::didYouMean(value, {&other, 1}).empty() ==
                        text::didYouMean(other, {&value, 1}).empty() ||
                    value.empty() || other.empty(),
                "nearness goes both ways");
  return 0;
}
