#include "gate/turns.hpp"

#include "rules/data.hpp"
#include "support.hpp"

using namespace callgate;
using namespace callgate::test;

namespace {

struct Lookup {
  std::string_view tool;
  std::string_view arguments;
  std::string_view record;
};

json::Value holdsOf(const Lookup& lookup) {
  rules::Work work(json::kMaxSetting);
  json::Value holds;
  const rules::Value record = rules::read(lookup.record, work);
  gate::nameRecord(holds, lookup.tool, parse(lookup.arguments), record, work);
  gate::nameItems(holds, record, work);
  return holds;
}

bool areOneRecord(const Lookup& first, const Lookup& second) {
  json::Value both = holdsOf(first);
  const json::Value others = holdsOf(second);
  const std::size_t apart = both.size() + others.size();
  for (const auto& [name, unused] : json::members(others)) {
    json::set(both, name, {});
  }
  return both.size() < apart;
}

std::string onceOf(std::string_view text) {
  rules::Work work(json::kMaxSetting);
  const auto values = gate::onceValues(rules::read(text, work), work);
  std::string names = values ? "" : "refused";
  const json::Value found = values.value_or(json::Value());
  for (const auto& [name, unused] : json::members(found)) {
    names += name + ' ';
  }
  return names;
}

}  // namespace

TEST_CASE("look-ups with the same read and arguments are of one record, even if there is none") {
  CHECK(areOneRecord({"slot", R"({"day":"1","at":9})", "null"},
                     {"slot", R"({"at":9.0,"day":1})", "null"}));
  CHECK_FALSE(areOneRecord({"slot", R"({"at":9})", "null"}, {"slot", R"({"at":10})", "null"}));
  CHECK_FALSE(areOneRecord({"slot", R"({"at":9})", "null"}, {"room", R"({"at":9})", "null"}));
}

TEST_CASE("results with the same id are of one record, from any read") {
  CHECK(areOneRecord({"order", R"({"n":"AB"})", R"({"_id":"ab"})"},
                     {"order", R"({"n":"ab"})", R"({"_id":"ab"})"}));
  CHECK(areOneRecord({"order", R"({"n":"038"})", R"({"id":38})"},
                     {"search", R"({"q":"helmet"})", R"({"id":"38"})"}));
  CHECK_FALSE(
      areOneRecord({"order", R"({"n":1})", R"({"id":1})"}, {"order", R"({"n":2})", R"({"id":2})"}));
  CHECK_FALSE(areOneRecord({"order", R"({"n":1})", R"({"id":null})"},
                           {"order", R"({"n":2})", R"({"id":null})"}));
}

TEST_CASE("a record's own spelling of an argument counts too") {
  CHECK(areOneRecord({"order", R"({"code":"w-1"})", R"({"code":"W-1"})"},
                     {"order", R"({"code":" W-1"})", R"({"code":"W-1"})"}));
}

TEST_CASE("a record is known by its id in a wrapper or a list") {
  const Lookup order{"order", R"({"n":38})", R"({"id":38})"};
  for (const char* found :
       {R"({"order":{"id":38}})", R"([{"id":38}])", R"({"data":{"orders":[{"id":1},{"id":38}]}})",
        R"({"edges":[{"node":{"id":1}},{"node":{"id":"38"}}]})"}) {
    CHECK(areOneRecord(order, {"search", R"({"q":"038"})", found}));
  }
  CHECK(areOneRecord({"order", R"({"code":"w-1"})", R"([{"code":"W-1"}])"},
                     {"order", R"({"code":" W-1"})", R"([{"code":"W-1"}])"}));
}

TEST_CASE("what two records refer to does not make them one") {
  CHECK_FALSE(
      areOneRecord({"order", R"({"n":1})", R"({"n":1,"buyer":{"id":7},"items":[{"id":3}]})"},
                   {"order", R"({"n":2})", R"({"n":2,"buyer":{"id":7},"items":[{"id":3}]})"}));
}

TEST_CASE("once takes a value or each item of a list, and reads numbers as text") {
  CHECK(onceOf("42") == R"("42" )");
  CHECK(onceOf(R"([42.0, "42", 4.50, [7, "A"]])") == R"("42" "4.5" ["7","A"] )");
  CHECK(onceOf("[]").empty());
  for (const char* text : {"null", "true", R"({"id":1})", "[1, null]", "[[1, {}]]"}) {
    CHECK(onceOf(text) == "refused");
  }
}

TEST_CASE("once and hold are refused where they could not be enforced") {
  const auto problemsOf = [](std::string_view keys) {
    return places(loadProblems(manifestOf(toolWith(keys))));
  };
  const std::string once = R"("rules": [{"once": "args.sku", "message": "No."}])";
  CHECK(problemsOf(once).empty());
  CHECK(problemsOf(once + R"(, "effect": "read")") == "conflict /tools/0/rules/0/once");
  CHECK(problemsOf(once + R"(, "run": "page")") == "conflict /tools/0/rules/0/once");
  CHECK(problemsOf(R"("rules": [{"once": "1", "require": "true", "message": "No."}])") ==
        "conflict /tools/0/rules/0/once");
  CHECK(problemsOf(R"("hold": false)") == "conflict /tools/0/hold");
}
