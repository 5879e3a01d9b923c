#include <catch2/catch_test_macros.hpp>

#include "../support.hpp"
#include "json/strings.hpp"
#include "json/writer.hpp"

namespace callgate::json {
namespace {

Problem refusal(std::string_view text, const ReadOptions& options = {}) {
  Problems problems;
  REQUIRE_FALSE(read(text, problems, options));
  REQUIRE(problems.size() == 1);
  return problems[0];
}

Value lenient(std::string_view text) {
  Problems problems;
  return read(text, problems, {.reading = Reading::kLenient}).value();
}

}  // namespace

TEST_CASE("duplicate keys are refused, compared after unescaping") {
  const Problem problem = refusal("{\"o\":{\"a\":1,\n \"\\u0061\":2}}");
  CHECK(problem.code == "malformed_json");
  CHECK(problem.path == "/o/a");
  CHECK(problem.message == R"(Duplicate key "a": give each key once (line 2, column 2).)");
}

TEST_CASE("every proper prefix of an object is truncated, not malformed") {
  const std::string text = R"({"a": [true, null, -1.5e+3, "é🎉\ud83c\udf89\n"], "b": {}})";
  for (std::size_t size = 0; size < text.size(); ++size) {
    CHECK(refusal(text.substr(0, size)).code == "truncated");
  }
}

TEST_CASE("what is not JSON is malformed") {
  for (const char* text : {"{'a':1}", "[1,]", "01", "1.e3", "+1", "NaN", "\"\t\"", R"("\x")",
                           "{} {}", "\"\xC0\x80\"", R"("\ud83c")", R"("\udf89\ud83c")"}) {
    CAPTURE(text);
    CHECK(refusal(text).code == "malformed_json");
  }
}

TEST_CASE("size, depth and the range of numbers are limited") {
  CHECK(refusal("[1,2]", {.bytes = 4}).code == "too_large");
  CHECK(refusal("[[[]]]", {.depth = 2}).code == "too_large");
  CHECK(refusal(std::string(100'000, '[')).code == "too_large");
  CHECK(refusal("1e99999999999999999999").code == "too_large");
  CHECK(refusal("1e-400").code == "too_large");
  CHECK(write(test::parse("5e-324")) == "5e-324");
}

TEST_CASE("lenient reading keeps what a later strict reading must see") {
  CHECK(write(lenient(R"({"a":1,"a":2})")) == R"({"a":1,"a":2})");
  std::string joined(textOf(lenient(R"("x\ud83c")")));
  appendFragment(joined, textOf(lenient(R"("\udf89y")")));
  CHECK(joined == "x🎉y");
}

}  // namespace callgate::json
