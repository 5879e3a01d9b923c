#include <catch2/catch_test_macros.hpp>

#include "../support.hpp"
#include "json/decimal.hpp"
#include "json/pointer.hpp"
#include "json/strings.hpp"
#include "json/writer.hpp"

namespace callgate::json {

using test::parse;

TEST_CASE("numbers and key order survive reading and writing") {
  const std::string text = R"({"z":9007199254740993,"a":[1.10,-0,1e2,123456789012345678901234]})";
  CHECK(write(parse(text)) == text);
}

TEST_CASE("integers are read and written exactly, up to the ends of their range") {
  for (const std::int64_t number :
       {INT64_MIN, INT64_MIN + 1, std::int64_t{-10}, std::int64_t{0}, std::int64_t{9}, INT64_MAX}) {
    CHECK(digits(number) == std::to_string(number));
    CHECK(readInteger(std::to_string(number)) == number);
  }
  for (const char* text : {"", "-", "+1", "1.0", "1 ", "9223372036854775808",
                           "-9223372036854775809", "18446744073709551617"}) {
    CHECK_FALSE(readInteger(text));
  }
}

TEST_CASE("an object is built from text, scalars and values, and a value can be put in itself") {
  const Value list = parse("[1]");
  Value built = object({{"a", "x"}, {"b", true}, {"c", -2}, {"d", list}, {"e", parse("{}")}});
  CHECK(write(built) == R"({"a":"x","b":true,"c":-2,"d":[1],"e":{}})");
  CHECK(write(list) == "[1]");
  Value& inner = *find(built, "d");
  push(inner, inner);
  set(built, "d", member(built, "d"));
  CHECK(write(member(built, "d")) == "[1,[1]]");
}

TEST_CASE("accessors answer empty for a value of another kind") {
  const Value value = parse("3");
  CHECK(member(member(value, "a"), "b").is_null());
  CHECK(items(value).empty());
  CHECK(members(value).empty());
  CHECK(textOf(value).empty());
  CHECK_FALSE(integerOf(parse("3.5")));
  CHECK(integerOf(parse("3.0e2")) == 300);
  CHECK_FALSE(integerOf(parse("9223372036854775808")));
}

TEST_CASE("a large object finds its keys after copying and erasing") {
  Value original = object({{"first", "text"}});
  for (std::int64_t n = 0; n < 40; ++n) {
    set(original, digits(n), integer(n));
  }
  Value copy = original;
  erase(copy, "7");
  CHECK(find(copy, "7") == nullptr);
  CHECK(integerOf(member(copy, "39")) == 39);
  CHECK(integerOf(member(original, "7")) == 7);
}

TEST_CASE("equality ignores spelling and key order, but not type") {
  const Value left = parse(R"({"a":1.0,"b":[0,"é"]})");
  const Value right = parse(R"({"b":[-0.0,"\u00e9"],"a":10e-1})");
  CHECK(equal(left, right));
  CHECK(canonical(left) == canonical(right));
  CHECK_FALSE(equal(parse("0"), parse("false")));
  CHECK(canonical(parse("[1,2]")) != canonical(parse("[12]")));
  CHECK_FALSE(equal(parse("9007199254740993"), parse("9007199254740992")));
}

TEST_CASE("decimals compare and divide exactly") {
  CHECK(Decimal("19.99").isMultipleOf(Decimal("0.01")));
  CHECK_FALSE(Decimal("19.991").isMultipleOf(Decimal("0.01")));
  CHECK(Decimal("1e308").isMultipleOf(Decimal("0.0625")));
  CHECK_FALSE(Decimal("1e308").isMultipleOf(Decimal("0.123456789")));
  CHECK(Decimal("-0.5").compare(Decimal("0")) < 0);
  CHECK(Decimal("0").compare(Decimal("0.001")) < 0);
  CHECK(Decimal("-10").compare(Decimal("-9.5")) < 0);
  for (int n = 1; n < 400; ++n) {
    CHECK(Decimal(digits(n)).isMultipleOf(Decimal("1.2")) == (n % 6 == 0));
  }
}

TEST_CASE("written text is well-formed Unicode") {
  CHECK(write(string("a\xED\xA0\xBCz\x01\n")) == R"("a�z\u0001\n")");
  CHECK(shorten("ok 🎉🎉", 9) == "ok …");
  CHECK(quote(string(std::string(1000, 'x'))).size() == kMaxQuoteBytes);
}

TEST_CASE("pointers escape and unescape") {
  CHECK(childPointer("/a", "b/~") == "/a/b~1~0");
  CHECK(splitPointer("/a/b~1~0/") == std::vector<std::string>{"a", "b/~", ""});
  CHECK_FALSE(splitPointer("a"));
  CHECK_FALSE(splitPointer("/~2"));
  CHECK(step(parse("[5,6]"), "01") == nullptr);
}

}  // namespace callgate::json
