#include "json/writer.hpp"

#include "json/limits.hpp"
#include "json/strings.hpp"

namespace callgate::json {
namespace {

void appendEscape(std::string& out, unsigned char byte) {
  constexpr std::string_view kEscaped = "\"\\\b\f\n\r\t";
  constexpr std::string_view kLetters = "\"\\bfnrt";
  constexpr std::string_view kHex = "0123456789abcdef";
  out += '\\';
  const std::size_t at = kEscaped.find(static_cast<char>(byte));
  if (at != std::string_view::npos) {
    out += kLetters[at];
    return;
  }
  out += "u00";
  out += kHex[byte >> 4U];
  out += kHex[byte & 0xFU];
}

/// Writes `value`, but may stop anywhere once `out` is longer than `enough`.
void appendUpTo(std::string& out, const Value& value, std::size_t enough) {
  const char* separator = "";
  switch (kindOf(value)) {
    case Kind::kNull:
      out += "null";
      break;
    case Kind::kBoolean:
      out += isTrue(value) ? "true" : "false";
      break;
    case Kind::kNumber:
      out += numberText(value);
      break;
    case Kind::kString:
      appendString(out, textOf(value).substr(0, enough));
      break;
    case Kind::kArray:
      out += '[';
      for (const Value& item : items(value)) {
        if (out.size() > enough) {
          return;
        }
        out += std::exchange(separator, ",");
        appendUpTo(out, item, enough);
      }
      out += ']';
      break;
    case Kind::kObject:
      out += '{';
      for (const auto& [key, content] : members(value)) {
        if (out.size() > enough) {
          return;
        }
        out += std::exchange(separator, ",");
        appendString(out, std::string_view(key).substr(0, enough));
        out += ':';
        appendUpTo(out, content, enough);
      }
      out += '}';
      break;
  }
}

}  // namespace

std::string write(const Value& value) {
  std::string out;
  append(out, value);
  return out;
}

void append(std::string& out, const Value& value) {
  appendUpTo(out, value, std::string::npos);
}

void appendString(std::string& out, std::string_view text) {
  out += '"';
  std::size_t copied = 0;
  std::size_t at = 0;
  while (at < text.size()) {
    const auto byte = static_cast<unsigned char>(text[at]);
    const std::size_t length = byte < 0x80 ? 1 : sequenceLength(text.substr(at));
    if (length > 0 && byte >= 0x20 && byte != '"' && byte != '\\') {
      at += length;
      continue;
    }
    out += text.substr(copied, at - copied);
    ++at;
    if (length > 0) {
      appendEscape(out, byte);
    } else {
      appendCodePoint(out, kReplacement);
      while (at < text.size() && (static_cast<unsigned char>(text[at]) & 0xC0U) == 0x80) {
        ++at;
      }
    }
    copied = at;
  }
  out += text.substr(copied);
  out += '"';
}

std::string quote(const Value& value) {
  std::string out;
  appendUpTo(out, value, kMaxQuoteBytes);
  return shorten(out, kMaxQuoteBytes);
}

std::string quoteText(std::string_view text) {
  std::string out;
  appendString(out, text.substr(0, kMaxQuoteBytes));
  return shorten(out, kMaxQuoteBytes);
}

}  // namespace callgate::json
