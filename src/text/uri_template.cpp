#include "text/uri_template.hpp"

#include "text/ascii.hpp"
#include "text/uri.hpp"

namespace callgate::text {
namespace {

bool takeEscape(std::string_view& text) {
  return escapedByte(text) >= 0 && !takeFirst(text, 3).empty();
}

bool takeNameCharacter(std::string_view& text) {
  const bool isPlain = isAlphanumeric(peek(text)) || peek(text) == '_';
  return isPlain ? take(text, text.front()) : takeEscape(text);
}

/// A name, and then `*` or a length from 1 to 9999.
bool takeVariable(std::string_view& text) {
  do {
    if (!takeNameCharacter(text)) {
      return false;
    }
    while (takeNameCharacter(text)) {
    }
  } while (take(text, '.'));
  if (!take(text, ':')) {
    take(text, '*');
    return true;
  }
  const std::string_view length = takeDigits(text);
  return !length.empty() && length.size() <= 4 && length.front() != '0';
}

/// Takes what follows an opening brace.
bool takeExpression(std::string_view& text) {
  takeFirst(text, isOneOf(static_cast<char>(peek(text)), "+#./;?&=,!@|") ? 1 : 0);
  do {
    if (!takeVariable(text)) {
      return false;
    }
  } while (take(text, ','));
  return take(text, '}');
}

bool takeLiteral(std::string_view& text) {
  std::size_t length = 0;
  const char32_t c = json::nextCodePoint(text, length);
  const bool isAllowed = c < 0x7F ? c > ' ' && !isOneOf(static_cast<char>(c), "\"%<>\\^`|}")
                                  : isInternational(c, true);
  return isAllowed ? !takeFirst(text, length).empty() : takeEscape(text);
}

}  // namespace

bool isUriTemplate(std::string_view text) {
  while (!text.empty()) {
    if (!(take(text, '{') ? takeExpression(text) : takeLiteral(text))) {
      return false;
    }
  }
  return true;
}

}  // namespace callgate::text
