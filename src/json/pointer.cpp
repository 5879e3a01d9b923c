#include "json/pointer.hpp"

#include "json/strings.hpp"

namespace callgate::json {

std::string childPointer(std::string_view parent, std::string_view key) {
  std::string pointer(parent);
  appendToken(pointer, key);
  return pointer;
}

std::string childPointer(std::string_view parent, std::size_t index) {
  return concat({parent, "/", count(index)});
}

void appendToken(std::string& pointer, std::string_view key) {
  pointer += '/';
  for (const char c : key) {
    if (c == '~' || c == '/') {
      pointer += c == '~' ? "~0" : "~1";
    } else {
      pointer += c;
    }
  }
}

std::optional<std::vector<std::string>> splitPointer(std::string_view pointer) {
  if (!pointer.empty() && pointer[0] != '/') {
    return std::nullopt;
  }
  std::vector<std::string> tokens;
  for (std::size_t at = 0; at < pointer.size(); ++at) {
    if (pointer[at] == '/') {
      tokens.emplace_back();
    } else if (pointer[at] != '~') {
      tokens.back() += pointer[at];
    } else if (const auto escape = pointer.substr(at, 2); escape == "~0" || escape == "~1") {
      tokens.back() += pointer[++at] == '0' ? '~' : '/';
    } else {
      return std::nullopt;
    }
  }
  return tokens;
}

bool canNameItem(std::string_view token) {
  return token == "*" ||
         (!token.empty() && token.find_first_not_of("0123456789") == std::string_view::npos);
}

const Value* step(const Value& parent, std::string_view token) {
  if (!parent.is_array()) {
    return find(parent, token);
  }
  const std::int64_t index = readInteger(token).value_or(-1);
  const bool isItem = index >= 0 && index < std::ssize(items(parent)) && digits(index) == token;
  return isItem ? &items(parent)[static_cast<std::size_t>(index)] : nullptr;
}

}  // namespace callgate::json
