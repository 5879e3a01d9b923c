// The syntax of host names, IP addresses and mailboxes.
#pragma once

#include <string_view>

namespace callgate::text {

/// Four decimal numbers. Leading zeros are refused, since some readers take them for octal.
bool isIpv4(std::string_view text);

/// RFC 4291, section 2.2, without a zone.
bool isIpv6(std::string_view text);

/// RFC 1123, section 2.1.
bool isHostname(std::string_view text);

/// A Mailbox of RFC 5321, section 4.1.2.
bool isEmail(std::string_view text);

}  // namespace callgate::text
