#include "text/uri.hpp"

#include <algorithm>

#include "text/address.hpp"
#include "text/ascii.hpp"

namespace callgate::text {
namespace {

/// Each part keeps its delimiter ("http:", "//host", "?query", "#fragment"), so that an empty one
/// is an absent one and joining them gives the reference back.
struct Parts {
  std::string_view scheme;
  std::string_view authority;
  std::string_view path;
  std::string_view query;
  std::string_view fragment;
};

Parts split(std::string_view text) {
  Parts parts;
  const std::size_t colon = text.find_first_of(":/?#");
  if (colon != std::string_view::npos && text[colon] == ':') {
    parts.scheme = takeFirst(text, colon + 1);
  }
  if (text.starts_with("//")) {
    parts.authority = takeFirst(text, text.find_first_of("/?#", 2));
  }
  parts.path = takeUntil(text, "?#");
  parts.query = takeUntil(text, "#");
  parts.fragment = text;
  return parts;
}

/// Section 5.2.4.
std::string removeDotSegments(std::string_view path) {
  const bool absolute = take(path, '/');
  std::string kept;
  bool more = true;
  while (more) {
    const std::string_view segment = takeUntil(path, "/");
    more = take(path, '/');
    if (segment == ".." && !kept.empty()) {
      kept.pop_back();
      kept.resize(kept.rfind('/') + 1);
    } else if (segment != "." && segment != "..") {
      kept += segment;
      kept += more ? "/" : "";
    }
  }
  return json::concat({absolute ? "/" : "", kept});
}

/// Whether `text` holds only unreserved characters, sub-delimiters, escapes and `others`.
bool isMadeOf(std::string_view text, std::string_view others) {
  for (; !text.empty(); text.remove_prefix(1)) {
    const char c = text.front();
    if (!isAlphanumeric(c) && !isOneOf(c, "-._~!$&'()*+,;=") && !isOneOf(c, others) &&
        escapedByte(text) < 0) {
      return false;
    }
  }
  return true;
}

bool isScheme(std::string_view scheme) {
  return isLetter(peek(scheme)) && std::ranges::all_of(scheme, [](char c) {
           return isAlphanumeric(c) || isOneOf(c, "+-.:");
         });
}

/// What stands between square brackets in a host.
bool isAddressLiteral(std::string_view text) {
  if (!takeAnyCase(text, "v")) {
    return isIpv6(text);
  }
  const std::string_view version =
      takeFirst(text, text.find_first_not_of("0123456789abcdefABCDEF"));
  return !version.empty() && take(text, '.') && !text.empty() && !isOneOf('%', text) &&
         isMadeOf(text, ":");
}

bool isAuthority(std::string_view text) {
  if (isOneOf('@', text) && !(isMadeOf(takeUntil(text, "@"), ":") && take(text, '@'))) {
    return false;
  }
  const bool host = take(text, '[') ? isAddressLiteral(takeUntil(text, "]")) && take(text, ']')
                                    : isMadeOf(takeUntil(text, ":"), "");
  if (take(text, ':')) {
    takeDigits(text);
  }
  return host && text.empty();
}

bool isWellFormed(Parts parts) {
  take(parts.authority, "//");
  take(parts.fragment, '#');
  return (parts.scheme.empty() || isScheme(parts.scheme)) && isAuthority(parts.authority) &&
         isMadeOf(parts.path, "/:@") && isMadeOf(parts.query, "/:@?") &&
         isMadeOf(parts.fragment, "/:@?");
}

/// The URI that an IRI stands for (RFC 3987, section 3.1), as far as its form goes.
std::string withEscapes(std::string_view iri) {
  const std::size_t query = iri.find('?');
  const std::size_t fragment = iri.find('#');
  std::string uri;
  for (std::size_t offset = 0; offset < iri.size();) {
    const bool inQuery = offset > query && offset < fragment;
    const char first = iri[offset];
    if (isInternational(json::nextCodePoint(iri, offset), inQuery)) {
      uri += "%80";
    } else {
      uri += first;
    }
  }
  return uri;
}

}  // namespace

int escapedByte(std::string_view text) {
  if (text.size() < 3 || text[0] != '%') {
    return -1;
  }
  const int high = json::hexValue(text[1]);
  const int low = json::hexValue(text[2]);
  return high < 0 || low < 0 ? -1 : (high * 16) + low;
}

bool isInternational(char32_t c, bool orPrivate) {
  const bool isPrivate = (c >= 0xE000 && c < 0xF900) || c >= 0xF0000;
  const bool isExcluded = (c >= 0xFDD0 && c < 0xFDF0) || (c >= 0xFFF0 && c <= 0xFFFF) ||
                          (c & 0xFFFEU) == 0xFFFE || (c >= 0xE0000 && c < 0xE1000);
  return c >= 0xA0 && !isExcluded && (orPrivate || !isPrivate);
}

std::string resolveUri(std::string_view base, std::string_view reference) {
  const Parts from = split(base);
  Parts to = split(reference);
  std::string_view folder;
  if (to.scheme.empty()) {
    to.scheme = from.scheme;
    if (to.authority.empty()) {
      to.authority = from.authority;
      if (to.path.empty()) {
        to.path = from.path;
        to.query = to.query.empty() ? from.query : to.query;
      } else if (!to.path.starts_with('/')) {
        const bool root = !from.authority.empty() && from.path.empty();
        folder = root ? "/" : from.path.substr(0, from.path.rfind('/') + 1);
      }
    }
  }
  const std::string path = removeDotSegments(json::concat({folder, to.path}));
  return json::concat({to.scheme, to.authority, path, to.query, to.fragment});
}

std::string percentDecode(std::string_view text) {
  std::string decoded;
  while (!text.empty()) {
    const int byte = escapedByte(text);
    decoded += byte < 0 ? text.front() : static_cast<char>(byte);
    text.remove_prefix(byte < 0 ? 1 : 3);
  }
  return decoded;
}

bool isUri(std::string_view text) {
  const Parts parts = split(text);
  return !parts.scheme.empty() && isWellFormed(parts);
}

bool isUriReference(std::string_view text) {
  return isWellFormed(split(text));
}

bool isIri(std::string_view text) {
  return isUri(withEscapes(text));
}

bool isIriReference(std::string_view text) {
  return isUriReference(withEscapes(text));
}

}  // namespace callgate::text
