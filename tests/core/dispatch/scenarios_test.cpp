// The table that tests/node/client/scenarios.test.js runs against both real hosts, here against the
// least that a host can be.
#include <fstream>
#include <map>
#include <sstream>

#include "support.hpp"

using namespace callgate;
using namespace callgate::test;

namespace {

json::Value readTable() {
  const std::ifstream file(CALLGATE_SCENARIOS);
  std::ostringstream content;
  content << file.rdbuf();
  return parse(content.str());
}

void end(Life& life, std::string_view way) {
  if (way == "hangs") {
    life.take(R"({"type":"timed_out"})");
  } else if (way == "throws") {
    life.take(R"({"type":"threw"})");
  } else if (way == "refuses") {
    life.take(R"({"type":"refused","message":"No."})");
  } else if (way == "returns a failure") {
    life.take(R"({"type":"returned","isError":true})", "{}");
  } else {
    life.take(R"({"type":"returned"})", way == "returns a cycle" ? "" : R"("ok")");
  }
}

struct Host {
  /// The call that answers for a row: its own, or the open write that it repeats.
  std::shared_ptr<Life> run(const json::Value& row) {
    gate::Verdict verdict = gate.check(textIn(row, "name"), textIn(row, "arguments"));
    auto life = std::make_shared<Life>(gate, verdict);
    if (auto original = claim(verdict, life)) {
      return original;
    }
    life->take("proposed", verdict);
    for (const json::Value& answer : json::items(json::member(row, "answers"))) {
      REQUIRE(life->status() == "needs_confirmation");
      if (answer.is_null()) {
        life->take(R"({"type":"declined"})");
        continue;
      }
      verdict = gate.check(verdict.name, json::textOf(answer), {.stage = gate::Stage::kConfirmed});
      if (auto original = claim(verdict, life)) {
        return original;
      }
      life->take("confirmed", verdict);
    }
    if (life->action() == "run") {
      ++runs;
      end(*life, textIn(row, "ends"));
    }
    return life;
  }

  /// Makes `life` the write that the verdict asks for, unless an `unknown` one already is.
  std::shared_ptr<Life> claim(const gate::Verdict& verdict, const std::shared_ptr<Life>& life) {
    auto& known = writes[dispatch::identity(gate, verdict.name, verdict.arguments)];
    if (known && known->status() == "unknown") {
      return known;
    }
    known = life;
    return nullptr;
  }

  gate::Gate gate;
  std::map<std::string, std::shared_ptr<Life>> writes = {};
  int runs = 0;
};

}  // namespace

TEST_CASE("each scenario ends as it does in the page and on the server") {
  const json::Value table = readTable();
  const gate::Gate gate =
      loaded(json::write(json::object({{"tools", json::member(table, "tools")}})));
  REQUIRE(json::member(table, "scenarios").size() > 20);

  for (const json::Value& scenario : json::items(json::member(table, "scenarios"))) {
    INFO(textIn(scenario, "name"));
    Host host{gate};
    for (const json::Value& row : json::items(json::member(scenario, "calls"))) {
      const std::shared_ptr<Life> life = host.run(row);
      CHECK(life->status() == textIn(row, "status"));
      if (const json::Value* edited = json::find(row, "edited")) {
        CHECK(json::equal(json::member(life->call(), "edited"), *edited));
      }
      if (json::find(row, "late") != nullptr) {
        end(*life, textIn(row, "late"));
      }
    }
    CHECK(host.runs == json::integerOf(json::member(scenario, "runs")).value_or(-1));
  }
}
