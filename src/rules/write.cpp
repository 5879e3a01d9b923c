// Values to JSON text, with no document in between. tests/fuzz/rules_rule.cpp checks that the text
// stands for the same value as toJson() gives.
#include <algorithm>

#include "json/writer.hpp"
#include "rules/data.hpp"

namespace callgate::rules {
namespace {

constexpr std::size_t kValueCost = 4;
constexpr std::size_t kFirstBytes = 64;

class Writer {
 public:
  explicit Writer(Work& work) : work_(work) {}

  std::string_view text() const { return {start_, at_}; }

  void write(const Value& value) {
    if (!work_.spend(kValueCost)) {
      return;
    }
    if (value.isCollection()) {
      collection(value);
    } else if (value.type() == Type::kString) {
      string(value.text());
    } else if (value.isNumeric() && value.isFixed()) {
      char digits[Fixed::kMaxLength];
      put(value.fixed().write(digits));
    } else {
      other(value, false);
    }
  }

 private:
  void collection(const Value& value) {
    const bool isMap = value.type() == Type::kMap;
    put(isMap ? '{' : '[');
    for (std::size_t at = 0; at < value.size() && !work_.exhausted(); ++at) {
      if (at > 0) {
        put(',');
      }
      if (isMap) {
        const Value& key = value.item(at);
        key.type() == Type::kString ? string(key.text()) : other(key, true);
        put(':');
      }
      write(isMap ? value.content(at) : value.item(at));
    }
    put(isMap ? '}' : ']');
  }

  [[gnu::noinline]] void string(std::string_view text) {
    // Nearly every text needs no escape, so it is copied while that is found out.
    char* to = room(text.size() + 2);
    bool isOrdinary = true;
    *to++ = '"';
    for (const char c : text) {
      isOrdinary &= static_cast<signed char>(c) >= ' ' && c != '"' && c != '\\';
      *to++ = c;
    }
    *to++ = '"';
    if (!isOrdinary) {
      return other(Value::view(text), true);
    }
    at_ = to;
  }

  /// What is rare, or needs an escape.
  [[gnu::cold]] void other(const Value& value, bool isQuoted) {
    const std::optional<std::string> text = textOf(value, work_);
    if (!text || (!isQuoted && (value.isNumeric() || value.type() == Type::kBoolean))) {
      return put(text ? std::string_view(*text) : "null");
    }
    std::string quoted;
    json::appendString(quoted, *text);
    put(quoted);
  }

  /// Where to write so many more bytes, which it charges for.
  char* room(std::size_t bytes) {
    if (static_cast<std::size_t>(end_ - at_) < bytes) {
      grow(bytes);
    }
    work_.spend(bytes);
    return at_;
  }

  void put(char c) {
    *room(1) = c;
    ++at_;
  }

  [[gnu::noinline]] void put(std::string_view text) {
    at_ = std::ranges::copy(text, room(text.size())).out;
  }

  [[gnu::cold]] void grow(std::size_t more) {
    const std::string_view written = text();
    const std::size_t size = (3 * written.size()) + more + kFirstBytes;
    start_ = work_.allocate<char>(size);
    at_ = std::ranges::copy(written, start_).out;
    end_ = start_ + size;
  }

  Work& work_;
  char* start_ = nullptr;
  char* at_ = nullptr;
  char* end_ = nullptr;
};

}  // namespace

std::string_view Fixed::write(char (&buffer)[kMaxLength]) const {
  std::int64_t rest = units < 0 ? -units : units;
  int place = rest == 0 ? 0 : exponent;
  for (; place < 0 && rest % 10 == 0; ++place) {
    rest /= 10;
  }
  char* at = std::end(buffer);
  for (int zeros = 0; zeros < place; ++zeros) {
    *--at = '0';
  }
  for (place = std::min(place, 0); rest > 0 || place <= 0; rest /= 10) {
    *--at = static_cast<char>('0' + (rest % 10));
    if (++place == 0) {
      *--at = '.';
    }
  }
  if (units < 0) {
    *--at = '-';
  }
  return {at, std::end(buffer)};
}

std::string_view write(const Value& value, Work& work) {
  Writer writer(work);
  writer.write(value);
  return writer.text();
}

}  // namespace callgate::rules
