#include "text/format.hpp"

#include <array>

#include "json/pointer.hpp"
#include "json/strings.hpp"
#include "text/address.hpp"
#include "text/ascii.hpp"
#include "text/idna.hpp"
#include "text/pattern/syntax.hpp"
#include "text/time.hpp"
#include "text/uri.hpp"
#include "text/uri_template.hpp"

namespace callgate::text {
namespace {

bool isDate(std::string_view text) {
  return readDate(text).has_value();
}

bool isDateTime(std::string_view text) {
  return readDateTime(text).has_value();
}

bool isUuid(std::string_view text) {
  constexpr std::string_view kShape = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
  if (text.size() != kShape.size()) {
    return false;
  }
  for (std::size_t index = 0; index < text.size(); ++index) {
    if (kShape[index] == '-' ? text[index] != '-' : json::hexValue(text[index]) < 0) {
      return false;
    }
  }
  return true;
}

bool isPointer(std::string_view text) {
  return json::splitPointer(text).has_value();
}

bool isRelativePointer(std::string_view text) {
  const std::string_view levels = takeDigits(text);
  return (levels.size() == 1 || peek(levels) > '0') && (text == "#" || isPointer(text));
}

constexpr auto kFormats = std::to_array<Format>({
    {"date", "2026-03-14", isDate},
    {"time", "09:30:00Z", isTime},
    {"date-time", "2026-03-14T09:30:00Z", isDateTime},
    {"duration", "P1DT12H", isDuration},
    {"email", "name@example.com", isEmail},
    {"hostname", "www.example.com", isRegistrableHostname},
    {"ipv4", "192.0.2.1", isIpv4},
    {"ipv6", "2001:db8::1", isIpv6},
    {"uri", "https://example.com/page", isUri},
    {"uri-reference", "/page?id=1", isUriReference},
    {"iri", "https://example.com/café", isIri},
    {"iri-reference", "/café?id=1", isIriReference},
    {"uri-template", "/orders/{id}", isUriTemplate},
    {"json-pointer", "/items/0", isPointer},
    {"relative-json-pointer", "1/name", isRelativePointer},
    {"regex", "^[a-z]+$", isPattern},
    {"uuid", "3f2b8c1e-7a4d-4e9b-b6c0-5d1f8a2e9c47", isUuid},
});

}  // namespace

std::span<const Format> formats() {
  return kFormats;
}

}  // namespace callgate::text
