#include "manifest/message.hpp"

#include <algorithm>

#include "json/strings.hpp"
#include "manifest/node.hpp"

namespace callgate::manifest {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

}  // namespace

std::optional<Placeholder> findPlaceholder(std::string_view message, std::size_t from) {
  for (std::size_t open = message.find('{', from); open != kNowhere;
       open = message.find('{', open + 1)) {
    const std::size_t close = message.find_first_of("{},\"", open + 1);
    if (close == kNowhere || message[close] != '}') {
      continue;
    }
    const std::string_view content = trimmed(message.substr(open + 1, close - open - 1));
    if (isWord(content.substr(0, 1), "_") && !json::isDigit(content[0])) {
      const std::size_t colon = content.find(':');
      return Placeholder{{open, close + 1},
                         trimmed(content.substr(0, colon)),
                         colon == kNowhere ? "" : trimmed(content.substr(colon + 1))};
    }
  }
  return std::nullopt;
}

bool isCurrencyCode(std::string_view text) {
  return text.size() == 3 && std::ranges::all_of(text, [](char c) { return c >= 'A' && c <= 'Z'; });
}

}  // namespace callgate::manifest
