#include "schema/schema.hpp"

#include <catch2/catch_test_macros.hpp>

#include "../support.hpp"
#include "json/writer.hpp"
#include "schema/stream.hpp"

using namespace callgate;

namespace {

std::unique_ptr<schema::Schema> load(std::string_view source) {
  json::Problems problems;
  auto loaded = schema::Schema::load(test::parse(source), {}, problems);
  REQUIRE(loaded != nullptr);
  return loaded;
}

std::string summary(const json::Problems& problems) {
  std::string text;
  for (const json::Problem& problem : problems) {
    text += problem.code + " " + problem.path + ";";
  }
  return text;
}

/// The shortest beginning of `text` that the stream refuses, or "".
std::string refusedAt(const schema::Schema& loaded, std::string_view text,
                      schema::Leniency leniency = {}) {
  schema::Stream stream(loaded, {.leniency = leniency});
  std::vector<schema::Progress> progress;
  for (std::size_t size = 1; size <= text.size(); ++size) {
    stream.advance(text.substr(0, size), progress);
    if (stream.problem() != nullptr) {
      return std::string(text.substr(0, size));
    }
  }
  return "";
}

constexpr std::string_view kOrder = R"({
  "type": "object",
  "properties": {
    "sku": {"type": "string", "pattern": "^[A-Z]-\\d+$", "maxLength": 6},
    "count": {"$ref": "#/$defs/count"},
    "note": {"anyOf": [{"type": "string"}, {"type": "null"}]},
    "email": {"type": "string", "format": "email"},
    "tags": {"type": "array", "items": {"enum": ["gift", "urgent"]}}
  },
  "required": ["sku"],
  "anyOf": [{"required": ["email"]}, {"required": ["note"]}],
  "additionalProperties": false,
  "$defs": {"count": {"type": "integer", "minimum": 1}}
})";

}  // namespace

TEST_CASE("the scanner accepts an ordinary call by itself") {
  const auto order = load(kOrder);
  CHECK(order->accepts(R"({"sku":"A-1","count":2.0,"note":null,"tags":["gift"]})", {}));
  CHECK(order->accepts(R"({ "email": "a@example.com", "\u0073ku": "A-1" })", {}));
  CHECK_FALSE(order->accepts(R"({"sku":"A-1"})", {}));
  CHECK_FALSE(order->accepts(R"({"sku":"A-1","sku":"A-1","note":""})", {}));
}

TEST_CASE("what the scanner does not cover is left to the judge") {
  const auto unique = load(R"({"uniqueItems": true})");
  CHECK_FALSE(unique->accepts("[1,2]", {}));
  CHECK(unique->validate("[1,2]").empty());
  CHECK(summary(unique->validate("[1,1.0]")) == "uniqueItems ;");
}

TEST_CASE("the judge lists every problem with its place") {
  CHECK(summary(load(kOrder)->validate(R"({"count":0,"tags":["gift",1],"note":"","x":1})")) ==
        "required /sku;minimum /count;enum /tags/1;additionalProperties /x;");
}

TEST_CASE("a load problem has the place that the caller gave") {
  json::Problems problems;
  CHECK(schema::Schema::load(test::parse(R"({"items":{"type":3}})"), {.place = "/tools/0"},
                             problems) == nullptr);
  CHECK(summary(problems) == "schema /tools/0/items/type;");
}

TEST_CASE("what rests on a deferred property is let through") {
  const auto order = load(kOrder);
  const std::string deferred[] = {"email"};
  json::Problems problems;
  json::Budget budget(json::Limits().work);
  CHECK(order->judge(test::parse(R"({"sku":"A-1"})"), budget, problems, {.deferred = deferred}));
  CHECK_FALSE(order->judge(test::parse("{}"), budget, problems, {.deferred = deferred}));
}

TEST_CASE("repairs touch only what cannot stand as it is") {
  json::Value value = test::parse(R"({"sku":"3","count":"3","note":null,"email":null})");
  json::Problems repairs;
  json::Budget budget(json::Limits().work);
  load(kOrder)->repair(value, {.coerce = true, .dropNulls = true}, {}, budget, repairs);
  CHECK(json::write(value) == R"({"sku":"3","count":3,"note":null})");
  CHECK(summary(repairs) == "coerced /count;null_removed /email;");
}

TEST_CASE("a required property keeps its null, to be refused for its type") {
  json::Value value = test::parse(R"({"sku":null})");
  json::Problems repairs;
  json::Budget budget(json::Limits().work);
  load(kOrder)->repair(value, {.dropNulls = true}, {}, budget, repairs);
  CHECK(json::write(value) == R"({"sku":null})");
  CHECK(repairs.empty());
}

TEST_CASE("a stream is refused at the first offending value") {
  const auto order = load(kOrder);
  CHECK(refusedAt(*order, R"({"count":0,"sku":"A-1"})") == R"({"count":0,)");
  CHECK(refusedAt(*order, R"({"sku":"A-123456789"})") == R"({"sku":"A-12345)");
  CHECK(refusedAt(*order, R"({"count":"3","sku":"A-1","note":""})") == R"({"count":")");
  CHECK(refusedAt(*order, R"({"count":"3","sku":"A-1","note":""})", {.coerce = true}).empty());
}

TEST_CASE("an outline sees through references and unions") {
  const auto order = load(kOrder);
  const std::string count[] = {"count"};
  const std::string missing[] = {"missing"};
  CHECK(order->outline({}).properties().size() == 5);
  CHECK(order->outline({}).declares("count"));
  CHECK_FALSE(order->outline({}).declares("missing"));
  CHECK(order->outline(count).kinds == schema::bitOf(json::Kind::kNumber));
  CHECK(order->outline(missing).kinds == 0);
}
