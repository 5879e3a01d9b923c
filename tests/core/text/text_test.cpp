#include <algorithm>
#include <array>
#include <catch2/catch_test_macros.hpp>

#include "text/format.hpp"
#include "text/nearest.hpp"
#include "text/time.hpp"
#include "text/uri.hpp"

using namespace callgate;

namespace {

using Texts = std::initializer_list<std::string_view>;

void checkFormat(std::string_view name, Texts valid, Texts invalid) {
  const auto format = std::ranges::find(text::formats(), name, &text::Format::name);
  REQUIRE(format != text::formats().end());
  for (const std::string_view value : valid) {
    INFO(name << ": " << value);
    CHECK(format->check(value));
  }
  for (const std::string_view value : invalid) {
    INFO(name << ": " << value);
    CHECK_FALSE(format->check(value));
  }
}

}  // namespace

TEST_CASE("each format accepts its own example, and nothing after it") {
  for (const text::Format& format : text::formats()) {
    INFO(format.name);
    CHECK(format.check(format.example));
    // A line break is an ordinary character in a pointer or a pattern.
    const bool takesAnyText = format.name.ends_with("pointer") || format.name == "regex";
    CHECK(format.check(std::string(format.example) + "\n") == takesAnyText);
  }
}

TEST_CASE("IRIs are URIs that may hold letters of any script") {
  checkFormat("iri", {"http://ƒøø.ßår/?∂éœ=πîx#πîüx", "http://[2001:db8::1]/é", "a:b?\uE000"},
              {"/é", "é:b", "http://x/a b", "http://x/\uE000", "a:#?\uE000", "a:\uFFFE", "a:%é",
               "http://x:é", "a:\u0085"});
  checkFormat("iri-reference", {"//ƒøø.ßår/", "âππ", "#ƒräg", ""}, {"\\\\é\\x", "#ƒräg\\m", "a b"});
}

TEST_CASE("URI templates are those of RFC 6570") {
  checkFormat("uri-template",
              {"http://x/{term:1}/{term}", "{+a,b.c*}{?d:9999}", "é%20{a%20_}", "it's", ""},
              {"http://x/{", "x}", "{}", "{a,}", "{a:0}", "{a:10000}", "{a:}", "{a*:1}", "{a..b}",
               "{a.}", "{{a}}", "{a b}", "a b", "%2", "{é}", "{+}"});
}

TEST_CASE("pointers are those of RFC 6901") {
  checkFormat("json-pointer", {"", "/", "/a~0~1//é "}, {"a", "#/a", "/a~", "/~2"});
  checkFormat("relative-json-pointer", {"0", "0#", "120/a"}, {"", "/a", "01", "-1", "0##", "1a"});
}

TEST_CASE("a regex is well formed, even if it could not be matched here") {
  checkFormat(
      "regex", {"", "(a)\\1", "(?<n>a)\\k<n>", "\\p{Script=Ogham}", "(?<=a+)b", "[[:alpha:]]"},
      {"^(abc]", "a**", "[b-a]", "\\a", "(?P<n>a)", "(?i)a", "a{2,1}", "\\k", "\\p{}", "\\"});
}

TEST_CASE("dates and times are those of RFC 3339") {
  checkFormat("date", {"2028-02-29", "2000-02-29"}, {"2027-02-29", "1900-02-29", "2026-3-14", ""});
  checkFormat("time", {"18:59:60-05:00", "09:30:00.25z"},
              {"09:30:00", "09:30:60Z", "09:30Z", "09:30:00.Z"});
  checkFormat("date-time", {"2026-03-14t09:30:00+05:45"}, {"2026-03-14 09:30:00Z", "2026-03-14"});
  checkFormat("duration", {"P3W", "PT90M", "P2M10DT1H"}, {"P3W1D", "P1DT", "PT1.5H", "P1D1M", "P"});
}

TEST_CASE("addresses follow their standards") {
  checkFormat("email", {"o'neil+shop@example.fr", R"("a\"b"@example.com)", "a@[IPv6:2001:db8::1]"},
              {"é@example.fr", "a@b@example.com", "a@example..com", R"("a\)", "a@]"});
  checkFormat("ipv4", {"203.0.113.0"}, {"203.0.113.01", "203.0.113", "203.0.113.99999999999"});
  checkFormat("ipv6", {"2001:db8::", "::192.0.2.1", "1:2:3:4:5:6:7::"},
              {":::", "1:2:3:4::5:6:7:8", "192.0.2.1::", "1:"});
  checkFormat("uri", {"https://a:b@[2001:db8::1]:8/?q=%C3%A9#/", "x://[v1.a]", "a:"},
              {"/page", "https://example.com/é", "https://[::1]x", "a:#b#c"});
  checkFormat("uri-reference", {"", "../a:b", "#"}, {":a", "a b", "%e"});
  checkFormat("uuid", {},
              {"3f2b8c1e7a4d4e9bb6c05d1f8a2e9c47", "3f2b8c1e-7a4d-4e9b-b6c0-5d1f8a2e9c4g"});
}

TEST_CASE("an international label must decode to characters that a domain may hold") {
  // Valid: café and 日本語. Invalid: an emoji, a cut-off number and a number past Unicode.
  checkFormat("hostname", {"localhost", "XN--CAF-DMA.example", "xn--wgv71a119e.example"},
              {"café.example", "a-.example", "xn--ls8h.example", "xn--caf-dm", "xn--99999999999a"});
}

TEST_CASE("days and dates convert both ways") {
  CHECK(text::daysOf({1970, 1, 1}) == 0);
  CHECK(text::daysOf({2000, 3, 1}) == 11'017);
  CHECK(text::daysOf({1, 1, 1}) == -719'162);
  // More than one 400-year cycle, on both sides of year 0.
  for (std::int64_t days = -800'000; days < -640'000; ++days) {
    const text::Date date = text::dateOf(days);
    if (text::daysOf(date) != days || date.day < 1 || date.day > 31 ||
        text::daysOf({date.year + (date.month / 12), (date.month % 12) + 1, 1}) <= days) {
      FAIL("day " << days);
    }
  }
}

TEST_CASE("an instant takes its offset into account") {
  const auto instant = text::readDateTime("1970-01-01T00:00:01.1234567899+01:00");
  REQUIRE(instant.has_value());
  CHECK(instant->seconds == -3599);
  CHECK(instant->nanoseconds == 123'456'789);
}

TEST_CASE("references resolve against their base") {
  constexpr std::string_view kBase = "https://example.com/a/b/c.json?v=1#top";
  const std::pair<std::string_view, std::string_view> targets[] = {
      {"", "https://example.com/a/b/c.json?v=1"}, {"#/x", "https://example.com/a/b/c.json?v=1#/x"},
      {"?", "https://example.com/a/b/c.json?"},   {"d.json", "https://example.com/a/b/d.json"},
      {".", "https://example.com/a/b/"},          {"..", "https://example.com/a/"},
      {"../../../d", "https://example.com/d"},    {"/d/./e//../f", "https://example.com/d/e/f"},
      {"//example.org", "https://example.org"},   {"urn:a:b", "urn:a:b"},
  };
  for (const auto& [reference, target] : targets) {
    CHECK(text::resolveUri(kBase, reference) == target);
  }
  CHECK(text::resolveUri("https://example.com", "a") == "https://example.com/a");
  CHECK(text::resolveUri("urn:a:b", "#c") == "urn:a:b#c");
  CHECK(text::resolveUri("", "./a.json#b") == "a.json#b");
}

TEST_CASE("only whole percent escapes are decoded") {
  CHECK(text::percentDecode("caf%C3%a9 100% %2541 %4") == "café 100% %41 %4");
}

TEST_CASE("the nearest name is suggested, if one is near") {
  constexpr std::array<std::string_view, 4> kKnown{"id", "order_ids", "order_id", "quantity"};
  CHECK(text::didYouMean("orderId", kKnown) == R"( Did you mean "order_id"?)");
  CHECK(text::didYouMean("qauntty", kKnown) == R"( Did you mean "quantity"?)");
  CHECK(text::didYouMean("to", kKnown).empty());
  CHECK(text::didYouMean("colour", kKnown).empty());
  CHECK(text::didYouMean(std::string(100'000, 'a'), kKnown).empty());
}
