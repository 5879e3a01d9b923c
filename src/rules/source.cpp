// The lexical part of CEL's grammar (cel-spec, doc/langdef.md), without bytes and unsigned
// integers.
#include "rules/source.hpp"

#include <algorithm>

#include "json/strings.hpp"
#include "text/ascii.hpp"

namespace callgate::rules {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

bool isInName(char c) {
  return c == '_' || text::isAlphanumeric(static_cast<unsigned char>(c));
}

bool isQuote(char c) {
  return c == '"' || c == '\'';
}

}  // namespace

void Source::fail(Range range, std::initializer_list<std::string_view> message) {
  if (hasFailed()) {
    return;
  }
  const std::string_view before = text_.substr(0, range.start);
  const auto line = std::ranges::count(before, '\n') + 1;
  const std::size_t column = json::countCodePoints(before.substr(before.rfind('\n') + 1)) + 1;
  mistake_.range = range;
  mistake_.message =
      json::concat({"At ", line > 1 ? json::concat({"line ", json::digits(line), ", "}) : "",
                    "column ", json::count(column), ": ", json::concat(message)});
}

Token Source::next() {
  skipSpace();
  Token token;
  token.offset = at_;
  if (at_ < text_.size() && !hasFailed()) {
    const Token::Kind kind = read(token.content);
    if (!hasFailed()) {
      token.kind = kind;
      token.text = text_.substr(token.offset, at_ - token.offset);
    }
  }
  return token;
}

bool Source::skip(std::string_view expected) {
  const bool isThere = text_.substr(at_).starts_with(expected);
  at_ += isThere ? expected.size() : 0;
  return isThere;
}

void Source::skipSpace() {
  at_ = std::min(text_.find_first_not_of(" \t\n\f\r", at_), text_.size());
  while (skip("//")) {
    at_ = std::min(text_.find_first_not_of(" \t\n\f\r", text_.find('\n', at_)), text_.size());
  }
}

Token::Kind Source::read(std::string& content) {
  const std::size_t start = at_;
  if (Number::scan(text_.substr(at_)) > 0) {
    readNumber(content);
    return Token::Kind::kNumber;
  }
  while (isInName(peek())) {
    content += text_[at_++];
  }
  if (isQuote(peek()) && (content.empty() || content == "r" || content == "R")) {
    const bool isRaw = !content.empty();
    content.clear();
    readString(isRaw, content);
    return Token::Kind::kString;
  }
  if (!content.empty()) {
    if (isQuote(peek()) && content.size() <= 2 && content.find_first_not_of("bBrR") == kNowhere) {
      fail({start, at_}, {"rules have no bytes. Use a string."});
    }
    return Token::Kind::kName;
  }
  if (peek() == '`') {
    readString(true, content);
    return Token::Kind::kQuotedName;
  }
  for (const char* pair : {"&&", "||", "==", "!=", "<=", ">="}) {
    if (skip(pair)) {
      return Token::Kind::kSymbol;
    }
  }
  json::nextCodePoint(text_, at_);
  return Token::Kind::kSymbol;
}

void Source::readNumber(std::string& content) {
  const std::size_t start = at_;
  if (skip("0x") || skip("0X")) {
    json::Budget ample(json::Limits().work);
    Number number(0);
    for (; json::hexValue(peek()) >= 0 && at_ - start < 20; ++at_) {
      number = number.times(Number(16), ample).plus(Number(json::hexValue(peek())), ample);
    }
    content = at_ - start > 2 ? number.text(ample) : "";
  } else {
    content = text_.substr(at_, Number::scan(text_.substr(at_)));
    at_ += content.size();
  }
  if (peek() == 'u' || peek() == 'U') {
    fail({start, at_}, {"rules have no unsigned integers. Leave out the \"u\"."});
  } else if (json::isDigit(peek()) || !Number::read(content)) {
    fail({start, at_}, {"this number is malformed or out of range."});
  }
}

void Source::readString(bool isRaw, std::string& content) {
  const std::size_t start = at_;
  const bool isLong = skip("'''") || skip(R"(""")");
  at_ += isLong ? 0 : 1;
  const std::string_view quote = text_.substr(start, at_ - start);
  while (!hasFailed() && !skip(quote)) {
    if (at_ == text_.size() || (!isLong && (peek() == '\n' || peek() == '\r'))) {
      fail({start, at_}, {"this quote is not closed."});
    } else if (!isRaw && skip("\\")) {
      readEscape(content);
    } else {
      json::appendCodePoint(content, json::nextCodePoint(text_, at_));
    }
  }
}

void Source::readEscape(std::string& content) {
  static constexpr std::string_view kLetters = "abfnrtv\\?\"'`";
  static constexpr std::string_view kMeanings = "\a\b\f\n\r\t\v\\?\"'`";
  const std::size_t start = at_ - 1;
  if (const std::size_t known = kLetters.find(peek()); known != kNowhere) {
    content += kMeanings[known];
    ++at_;
    return;
  }

  int base = 16;
  int digits = 2;
  if (skip("u")) {
    digits = 4;
  } else if (skip("U")) {
    digits = 8;
  } else if (!skip("x") && !skip("X")) {
    base = 8;
    digits = 3;
  }
  char32_t codePoint = 0;
  for (; digits > 0 && json::hexValue(peek()) >= 0 && json::hexValue(peek()) < base; --digits) {
    codePoint = (codePoint * base) + json::hexValue(text_[at_++]);
  }
  if (digits > 0 || codePoint > (base == 8 ? 0xFF : 0x10FFFF) ||
      (codePoint >= 0xD800 && codePoint <= 0xDFFF)) {
    fail({start, at_},
         {R"(this escape is not valid. For a pattern, use a raw string such as r'\d+'.)"});
    return;
  }
  json::appendCodePoint(content, codePoint);
}

}  // namespace callgate::rules
