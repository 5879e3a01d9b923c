#include "api/texts.hpp"

#include "json/reader.hpp"

namespace callgate::api {

json::Value valueOf(std::string_view text) {
  return json::read(text, {.bytes = text.size(), .reading = json::Reading::kLenient})
      .value_or(json::Value());
}

std::string textOf(const json::Problems& problems) {
  std::string text;
  json::appendProblems(text, problems);
  return text;
}

}  // namespace callgate::api
