// JSON text to values. It shares json/tokens.hpp with the strict reader, and
// tests/fuzz/rules_rule.cpp checks that the two read the same.
#include "json/tokens.hpp"
#include "rules/data.hpp"

namespace callgate::rules {
namespace {

/// Each function takes the place to read from, and answers the place after what it read, or
/// nullptr.
class Reader {
 public:
  Reader(const char* end, Work& work) : end_(end), work_(work) {}

  /// It also passes the white space on both sides.
  [[gnu::always_inline]] const char* value(const char* at, Value& out, std::size_t depth) {
    json::skipSpace(at, end_);
    if (at == end_) {
      return nullptr;
    }
    at = *at == '"' ? string(at + 1, out) : unquoted(at, out, depth);
    if (at != nullptr) {
      json::skipSpace(at, end_);
    }
    return at;
  }

 private:
  [[gnu::always_inline]] const char* string(const char* first, Value& out) {
    const char* at = json::skipOrdinary(first, end_);
    if (at == end_ || *at != '"') [[unlikely]] {
      return unusualString(first, out);
    }
    out = Value::view({first, at});
    return at + 1;
  }

  /// One with an escape, or beyond ASCII.
  [[gnu::cold]] const char* unusualString(const char* first, Value& out) {
    constexpr std::string_view kFaultMark = R"(\udead)";
    const char* at = first;
    bool escaped = false;
    while (at == end_ || *at != '"') {
      const json::Token token = json::scanString(at, end_, escaped);
      if (token == json::Token::kLoneSurrogate) {
        at += kFaultMark.size();
        escaped = true;
      } else if (token != json::Token::kComplete) {
        return nullptr;
      }
    }
    out = Value::view({first, at});
    if (escaped) {
      const bool isFault = out.text().starts_with(kFaultMark);
      std::string text;
      json::unescape(out.text().substr(isFault ? kFaultMark.size() : 0), text);
      out = Value::string(text, work_);
      out = isFault ? Value::error(out.text()) : out;
    }
    return at + 1;
  }

  [[gnu::noinline]] const char* unquoted(const char* at, Value& out, std::size_t depth) {
    const char first = *at;
    if (first == '{' || first == '[') {
      return depth < json::kMaxDataDepth ? collection(at + 1, out, first == '{', depth + 1)
                                         : nullptr;
    }
    return first <= '9' ? number(at, out) : word(at, out);
  }

  [[gnu::cold]] const char* word(const char* at, Value& out) const {
    out = *at == 'n' ? Value() : Value::boolean(*at == 't');
    const char* spelling = out.isNull() ? "null" : out.is(true) ? "true" : "false";
    return json::scanWord(at, end_, spelling) == json::Token::kComplete ? at : nullptr;
  }

  const char* number(const char* first, Value& out) {
    const char* at = first;
    bool plain = true;
    if (json::scanNumber(at, end_, plain) != json::Token::kComplete) {
      return nullptr;
    }
    const std::optional<Fixed> small = Fixed::read({first, at});
    out = small ? Value::data(*small) : large({first, at});
    return at;
  }

  [[gnu::cold]] Value large(std::string_view text) {
    return {Type::kNumber, Number(json::Decimal(text)), work_};
  }

  const char* collection(const char* at, Value& out, bool isMap, std::size_t depth) {
    const char closing = isMap ? '}' : ']';
    out = Value::collection(isMap ? Type::kMap : Type::kList);
    json::skipSpace(at, end_);
    if (at != end_ && *at == closing) {
      return at + 1;
    }
    for (bool isKey = isMap;; isKey = isMap && !isKey) {
      Value& item = *out.extend(work_);
      at = value(at, item, depth);
      if (at == nullptr || at == end_ || (isKey && item.type() != Type::kString)) [[unlikely]] {
        return nullptr;
      }
      const char next = *at++;
      if (next == closing && !isKey) {
        break;
      }
      if (next != (isKey ? ':' : ',')) {
        return nullptr;
      }
    }
    if (isMap) {
      out.indexKeys(work_);
    }
    return at;
  }

  const char* end_;
  Work& work_;
};

}  // namespace

Value read(std::string_view text, Work& work) {
  Value value;
  const char* end = std::to_address(text.end());
  const char* at = Reader(end, work).value(std::to_address(text.begin()), value, 0);
  return at != nullptr && at == end ? value : Value::error("The data is not valid JSON.");
}

}  // namespace callgate::rules
