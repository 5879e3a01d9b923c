// URI references (RFC 3986), and their international form (RFC 3987).
#pragma once

#include <string>
#include <string_view>

namespace callgate::text {

/// `reference` resolved against `base` (section 5.2), fragment included. `base` may be empty.
std::string resolveUri(std::string_view base, std::string_view reference);

/// The byte that the %XX at the front of `text` stands for, or -1.
int escapedByte(std::string_view text);

/// Decodes each %XX. Any other percent sign stays as it is.
std::string percentDecode(std::string_view text);

/// Whether `text` is a URI, which has a scheme (section 3).
bool isUri(std::string_view text);

/// Whether `text` is a URI or a relative reference (section 4.1).
bool isUriReference(std::string_view text);

/// Whether `c` is beyond ASCII and may stand in an IRI. Only its query may hold private-use ones.
bool isInternational(char32_t c, bool orPrivate);

bool isIri(std::string_view text);
bool isIriReference(std::string_view text);

}  // namespace callgate::text
