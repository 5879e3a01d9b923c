#include "json/reader.hpp"

#include <algorithm>

#include "json/pointer.hpp"
#include "json/strings.hpp"
#include "json/tokens.hpp"
#include "json/writer.hpp"

namespace callgate::json {
namespace {

class Reader {
 public:
  Reader(std::string_view text, const ReadOptions& options)
      : begin_(text.data()),
        at_(begin_),
        end_(begin_ + text.size()),
        depth_(std::min(options.depth, kMaxDepth)),
        strict_(options.reading == Reading::kStrict) {}

  bool document(Value& out) {
    if (!value(out, 0)) {
      return false;
    }
    skipSpace(at_, end_);
    return at_ == end_ || expected("the end of the text");
  }

  void explain(Problems& problems) const {
    const std::string_view before(begin_, at_);
    const auto line = static_cast<std::size_t>(std::ranges::count(before, '\n')) + 1;
    const std::size_t column = countCodePoints(before.substr(before.rfind('\n') + 1)) + 1;
    report(problems, code_, path_,
           {cause_, " (line ", count(line), ", column ", count(column), ")."});
  }

 private:
  bool fail(std::string_view code, std::initializer_list<std::string_view> cause) {
    code_ = code;
    cause_ = concat(cause);
    return false;
  }

  bool cutOff() {
    at_ = end_;
    return fail("truncated", {"The JSON text stops before its value is complete"});
  }

  bool expected(std::string_view what) {
    if (at_ == end_) {
      return cutOff();
    }
    const std::string_view found = prefix({at_, end_}, 12);
    return fail("malformed_json", {"Invalid JSON: expected ", what, ", got ", quoteText(found)});
  }

  bool accept(Token token, std::string_view what) {
    return token == Token::kComplete || (token == Token::kCut ? cutOff() : expected(what));
  }

  /// Moves past `c` if it is the next thing but for white space.
  bool take(char c) {
    skipSpace(at_, end_);
    if (at_ == end_ || *at_ != c) {
      return false;
    }
    ++at_;
    return true;
  }

  /// Builds the path of a failure while the recursion unwinds.
  bool failedIn(std::string_view token) {
    path_.insert(0, childPointer("", token));
    return false;
  }

  bool value(Value& out, std::size_t depth) {
    skipSpace(at_, end_);
    switch (at_ == end_ ? '\0' : *at_) {
      case '{':
      case '[':
        if (depth == depth_) {
          return fail("too_large", {"Expected at most ", count(depth_), " levels of nesting"});
        }
        return *at_++ == '{' ? objectBody(out, depth + 1) : arrayBody(out, depth + 1);
      case '"':
        ++at_;
        out = Value::value_t::string;
        return stringBody(*out.get_ptr<std::string*>());
      case 't':
      case 'f':
        out = boolean(*at_ == 't');
        return accept(scanWord(at_, end_, *at_ == 't' ? "true" : "false"), "a value");
      case 'n':
        return accept(scanWord(at_, end_, "null"), "a value");
      default:
        return numberValue(out);
    }
  }

  bool numberValue(Value& out) {
    const char* first = at_;
    bool plain = true;
    const Token token = scanNumber(at_, end_, plain);
    if (!accept(token, at_ == first ? "a value" : "a digit")) {
      return false;
    }
    const std::string_view text(first, at_);
    if (strict_ && !isNumberInRange(text)) {
      at_ = first;
      return fail("too_large",
                  {"The number ", shorten(text, kMaxQuoteBytes), " is too long, large or small"});
    }
    out = number(text);
    return true;
  }

  bool stringBody(std::string& out) {
    const char* first = at_;
    bool escaped = false;
    Token token = scanString(at_, end_, escaped);
    while (token == Token::kLoneSurrogate && !strict_) {
      at_ += std::string_view("\\ud800").size();
      token = scanString(at_, end_, escaped);
    }
    if (token == Token::kLoneSurrogate) {
      return fail("malformed_json", {"Invalid JSON: a string holds half of a surrogate pair"});
    }
    if (!accept(token, "UTF-8 text with valid escapes and no raw control character")) {
      return false;
    }
    unescape({first, at_++}, out);
    return true;
  }

  bool arrayBody(Value& out, std::size_t depth) {
    out = array();
    if (take(']')) {
      return true;
    }
    do {
      if (!value(push(out, Value()), depth)) {
        return failedIn(count(out.size() - 1));
      }
    } while (take(','));
    return take(']') || expected(R"("," or "]")");
  }

  bool objectBody(Value& out, std::size_t depth) {
    out = object();
    if (take('}')) {
      return true;
    }
    auto& entries = *out.get_ptr<Value::object_t*>();
    do {
      if (!take('"')) {
        return expected("a key in double quotes");
      }
      const char* opening = at_ - 1;
      std::string key;
      if (!stringBody(key)) {
        return false;
      }
      if (strict_ && entries.position(key) != entries.size()) {
        at_ = opening;
        fail("malformed_json", {"Duplicate key ", quoteText(key), ": give each key once"});
        return failedIn(key);
      }
      if (!take(':')) {
        return expected(R"(":")");
      }
      if (!value(entries.append(std::move(key), Value()), depth)) {
        return failedIn(entries.entry(entries.size() - 1).first);
      }
    } while (take(','));
    return take('}') || expected(R"("," or "}")");
  }

  const char* begin_;
  const char* at_;
  const char* end_;
  std::size_t depth_;
  bool strict_;

  std::string_view code_;
  std::string cause_;
  std::string path_;
};

}  // namespace

std::optional<Value> read(std::string_view text, Problems& problems, const ReadOptions& options) {
  if (text.size() > options.bytes) {
    report(problems, "too_large", "",
           {"Expected at most ", count(options.bytes), " bytes of JSON, got more."});
    return std::nullopt;
  }
  Reader reader(text, options);
  Value value;
  if (!reader.document(value)) {
    reader.explain(problems);
    return std::nullopt;
  }
  return std::optional<Value>(std::in_place, std::move(value));
}

std::optional<Value> read(std::string_view text, const ReadOptions& options) {
  Problems unused;
  return read(text, unused, options);
}

}  // namespace callgate::json
