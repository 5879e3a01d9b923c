#pragma once

#include <catch2/catch_test_macros.hpp>
#include <string>

#include "../manifest/support.hpp"
#include "gate/gate.hpp"
#include "json/strings.hpp"
#include "json/writer.hpp"

namespace callgate::test {

inline gate::Gate loaded(std::string_view manifest) {
  json::Problems problems;
  auto gate = gate::Gate::load(manifest, problems);
  if (!gate) {
    throw std::invalid_argument(problems[0].path + ": " + problems[0].message);
  }
  return *gate;
}

inline gate::Gate gateWith(std::string_view keys) {
  return loaded(manifestOf(toolWith(keys)));
}

inline gate::Context contextOf(std::string_view text) {
  return gate::readContext(text);
}

}  // namespace callgate::test
