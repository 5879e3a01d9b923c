// JSON text to values. It shares json/tokens.hpp with the strict reader, and
// tests/fuzz/rules_rule.cpp checks that the two read the same.
#include "json/tokens.hpp"
#include "rules/data.hpp"

namespace callgate::rules {
namespace {

class Reader {
 public:
  Reader(std::string_view text, Work& work)
      : at_(text.data()), end_(at_ + text.size()), work_(work) {}

  bool document(Value& out) {
    const bool isRead = value(out, 0);
    json::skipSpace(at_, end_);
    return isRead && at_ == end_;
  }

 private:
  /// The next character but for white space, or a NUL.
  char peek() {
    json::skipSpace(at_, end_);
    return at_ == end_ ? '\0' : *at_;
  }

  bool value(Value& out, std::size_t depth) {
    const char first = peek();
    if (first == '"') {
      return string(out);
    }
    if (first == '{' || first == '[') {
      return depth < json::kMaxDataDepth && collection(out, first == '{', depth + 1);
    }
    if (first <= '9') {
      return number(out);
    }
    out = first == 'n' ? Value() : Value::boolean(first == 't');
    const char* word = out.isNull() ? "null" : out.is(true) ? "true" : "false";
    return json::scanWord(at_, end_, word) == json::Token::kComplete;
  }

  bool string(Value& out) {
    const char* first = ++at_;
    at_ = json::skipOrdinary(at_, end_);
    bool escaped = false;
    while (at_ == end_ || *at_ != '"') {
      const json::Token token = json::scanString(at_, end_, escaped);
      if (token == json::Token::kLoneSurrogate) {
        at_ += std::string_view("\\ud800").size();
      } else if (token != json::Token::kComplete) {
        return false;
      }
    }
    out = Value::view({first, at_++});
    if (escaped) {
      out = unescaped(out.text());
    }
    return true;
  }

  [[gnu::cold]] Value unescaped(std::string_view content) {
    constexpr std::string_view kFaultMark = R"(\udead)";
    const bool isFault = content.starts_with(kFaultMark);
    std::string text;
    json::unescape(content.substr(isFault ? kFaultMark.size() : 0), text);
    const Value kept = Value::string(text, work_);
    return isFault ? Value::error(kept.text()) : kept;
  }

  bool number(Value& out) {
    const char* first = at_;
    bool plain = true;
    if (json::scanNumber(at_, end_, plain) != json::Token::kComplete) {
      return false;
    }
    const std::string_view text(first, at_);
    bool isSmall = text.size() <= Fixed::kMaxDigits;
    Fixed small;
    for (const char* c = first; isSmall && c != at_; ++c) {
      if (json::isDigit(*c)) {
        small.units = (small.units * 10) + (*first == '-' ? '0' - *c : *c - '0');
      } else if (*c == '.') {
        small.exponent = static_cast<int>(c + 1 - at_);
      } else {
        isSmall = c == first;
      }
    }
    out = isSmall ? Value(Type::kNumber, small, work_) : large(text);
    return true;
  }

  [[gnu::noinline]] Value large(std::string_view text) {
    return {Type::kNumber, Number(json::Decimal(text)), work_};
  }

  bool collection(Value& out, bool isMap, std::size_t depth) {
    const char closing = isMap ? '}' : ']';
    out = Value::collection(isMap ? Type::kMap : Type::kList);
    ++at_;
    char next = peek() == closing ? *at_++ : ',';
    for (bool isKey = isMap; next == ',' || next == ':'; isKey = isMap && !isKey) {
      Value item;
      if (!value(item, depth) || (isKey && item.type() != Type::kString)) {
        return false;
      }
      out.push(item, work_);
      next = peek();
      if (next == '\0' || isKey != (next == ':')) {
        return false;
      }
      ++at_;
    }
    if (isMap) {
      out.indexKeys(work_);
    }
    return next == closing;
  }

  const char* at_;
  const char* end_;
  Work& work_;
};

}  // namespace

Value read(std::string_view text, Work& work) {
  Value value;
  return Reader(text, work).document(value) ? value : Value::error("The data is not valid JSON.");
}

}  // namespace callgate::rules
