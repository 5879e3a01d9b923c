#pragma once

#include <stdexcept>

#include "json/reader.hpp"

namespace callgate::test {

/// JSON that the test itself wrote.
inline json::Value parse(std::string_view text) {
  json::Problems problems;
  auto value = json::read(text, problems);
  if (!value) {
    throw std::invalid_argument(problems[0].message);
  }
  return std::move(*value);
}

}  // namespace callgate::test
