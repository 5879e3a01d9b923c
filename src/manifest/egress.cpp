// Origins, and the URLs that must lie within them. Only spellings that every URL parser reads the
// same way are accepted; the server checks the address again when it connects.
#include <algorithm>

#include "manifest/keys.hpp"
#include "manifest/loading.hpp"
#include "text/uri.hpp"

namespace callgate::manifest {
namespace {

bool isPort(std::string_view port) {
  return !port.empty() && port[0] != '0' &&
         port.find_first_not_of("0123456789") == std::string_view::npos &&
         (port.size() < 5 || (port.size() == 5 && port <= "65535"));
}

/// The origin in lower case and without a default port, or "" if it is not one.
std::string normalOrigin(std::string_view text) {
  std::string origin = lowerCase(text);
  const bool isSecure = origin.starts_with("https://");
  if (!isSecure && !origin.starts_with("http://")) {
    return "";
  }
  std::string_view host = std::string_view(origin).substr(isSecure ? 8 : 7);
  std::size_t unneeded = 0;
  const std::size_t colon = host.rfind(':');
  if (colon != std::string_view::npos && !host.ends_with(']')) {
    const std::string_view port = host.substr(colon + 1);
    if (!isPort(port)) {
      return "";
    }
    unneeded = port == (isSecure ? "443" : "80") ? port.size() + 1 : 0;
    host = host.substr(0, colon);
  }
  const bool isBracketed = host.starts_with('[') && host.ends_with(']');
  if (isBracketed ? !isWord(host.substr(1, host.size() - 2), ":.") : !isWord(host, ".-_", 253)) {
    return "";
  }
  origin.resize(origin.size() - unneeded);
  return origin;
}

bool isListed(const json::Value& egress, std::string_view origin) {
  for (const std::string_view list : keys::kEgress) {
    for (const json::Value& listed : json::itemsAt(egress, list)) {
      if (json::textOf(listed) == origin) {
        return true;
      }
    }
  }
  return false;
}

/// Whether a URL's path and query have no character that parsers drop, rewrite or disagree on, and
/// no lone "%", which would become an escape with the value that is filled in after it.
bool isUnambiguous(std::string_view rest) {
  for (std::size_t at = 0; at < rest.size(); ++at) {
    const auto c = static_cast<unsigned char>(rest[at]);
    const bool isLonePercent = c == '%' && text::escapedByte(rest.substr(at)) < 0;
    if (c <= ' ' || c == 0x7F || c == '\\' || c == '#' || isLonePercent) {
      return false;
    }
  }
  return true;
}

/// The length of a URL's scheme, host and port.
std::size_t originLength(std::string_view url) {
  const std::size_t slashes = url.find("://");
  return slashes == std::string_view::npos
             ? 0
             : std::min(url.find_first_of("/?", slashes + 3), url.size());
}

}  // namespace

json::Value loadOrigins(const Node& source) {
  json::Value origins = json::array();
  for (const Node& item : source.items()) {
    std::string_view text = json::textOf(item.value());
    text.remove_suffix(text.ends_with('/') ? 1 : 0);
    const std::string origin = normalOrigin(text);
    if (origin.empty()) {
      item.expected(R"(an origin such as "https://api.example.com", with no path or wildcard)");
    }
    json::pushText(origins, origin);
  }
  return origins;
}

json::Value loadEgress(const Node& source) {
  source.hasKeys(keys::kEgress);
  json::Value egress;
  for (const std::string_view list : keys::kEgress) {
    json::set(egress, list, loadOrigins(source[list]));
  }
  return egress;
}

std::string_view loadUrl(const Node& source, const json::Value& egress) {
  if (!source.is(json::Kind::kString)) {
    return "";
  }
  const std::string_view url = source.text();
  const std::string origin = normalOrigin(url.substr(0, originLength(url)));
  const std::string_view rest = url.substr(originLength(url));
  if (origin.empty()) {
    source.expected("an http or https URL, with no placeholder or credentials before its path");
    return "";
  }
  if (!isListed(egress, origin)) {
    source.fail("conflict", {"The origin \"", origin, R"(" is not listed in "egress.origins".)"});
  }
  if (!isUnambiguous(rest)) {
    source.expected(R"(a URL with no space, backslash, "#" or stray "%")");
  }
  return rest;
}

}  // namespace callgate::manifest
