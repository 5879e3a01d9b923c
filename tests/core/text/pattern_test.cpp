#include "text/pattern.hpp"

#include <catch2/catch_test_macros.hpp>
#include <random>

#include "json/strings.hpp"

using namespace callgate;

namespace {

text::Pattern compile(std::string_view source) {
  std::string error;
  json::Budget patternWork(json::kPatternLoadWork);
  auto pattern = text::Pattern::compile(source, error, patternWork);
  INFO(error);
  REQUIRE(pattern.has_value());
  return std::move(*pattern);
}

std::string refusal(std::string_view source) {
  std::string error;
  json::Budget patternWork(json::kPatternLoadWork);
  REQUIRE_FALSE(text::Pattern::compile(source, error, patternWork).has_value());
  return error;
}

/// The answer, which must come within the default budget.
bool matches(std::string_view source, std::string_view subject) {
  json::Budget budget(json::Limits().work);
  const bool found = compile(source).search(subject, budget);
  REQUIRE_FALSE(budget.exhausted());
  return found;
}

std::string repeat(std::string_view part, std::size_t times) {
  std::string whole;
  for (; times > 0; --times) {
    whole += part;
  }
  return whole;
}

std::string randomLetters(std::size_t length, unsigned seed) {
  std::minstd_rand random(seed);
  std::string letters;
  for (; length > 0; --length) {
    letters += random() % 2 == 0 ? 'a' : 'b';
  }
  return letters;
}

struct Example {
  std::string_view source;
  std::string_view accepted;
  std::string_view refused;
};

void check(std::initializer_list<Example> examples) {
  for (const auto& [source, accepted, refused] : examples) {
    INFO(source);
    CHECK(matches(source, accepted));
    CHECK_FALSE(matches(source, refused));
  }
}

}  // namespace

TEST_CASE("a pattern matches anywhere unless it is anchored") {
  check({{"b", "abc", "ac"},
         {"^b", "bc", "ab"},
         {"b$", "ab", "b\n"},
         {"^$", "", "a"},
         {"^a|b", "cb", "ca"},
         {"(^a)?b", "cb", "a"}});
}

TEST_CASE("a character is a code point") {
  check({{"^.{4}$", "René", "Renée"},
         {"^.$", "😀", "\u2028"},
         {R"(^\uD83D\uDE00\u{1F600}$)", "😀😀", "😀"},
         {"^[à-ÿ]+$", "éè", "e"},
         {R"(^\s\w\d$)", "\u00A0_1", " é1"},
         {R"(^\cJ\x41[\b]$)", "\nA\b", "\nAb"},
         {"^[^]$", "\n", ""},
         {R"((?=\uFFFD{2}é))", "\xE2\x82é", "\xE2é"}});
}

TEST_CASE("repeats are counted") {
  check({{"^a{2,3}$", "aaa", "aaaa"},
         {"a{3}b", "aaaab", "aabaab"},
         {"^(ab){2,}?$", "ababab", "ab"},
         {"^(a{1,2}b?){2}$", "aaaa", "aaaaa"},
         {"^(a*)*$", "", "b"},
         {"x.{0,2}y", "x..x..y", "x...y"},
         {"^a{0}$", "", "a"},
         {"^a{1,99999999999999999999}$", "aa", ""}});
  CHECK(matches("^.{0,5000}$", repeat("é", 5000)));
  CHECK_FALSE(matches("^.{0,5000}$", repeat("é", 5001)));
}

TEST_CASE("lookarounds and word edges hold between characters") {
  check({{"^(?!test).+$", "a test", "tests"},
         {R"(^(?=.*\d)(?=.*é).{3}$)", "é1a", "éaa"},
         {"(?<=€)5", "€5", "$5"},
         {"(?<!^a)b", "aab", "ab"},
         {"a(?=b(?<=^ab)$)", "ab", "aab"},
         {"^((?!ab).)*$", "ba", "bab"},
         {R"(\bcat\B)", "écats", "cat"}});
}

TEST_CASE("Unicode properties have their long and short names") {
  check({{R"(^\p{Lu}\p{Lowercase_Letter}+$)", "Élève", "élève"},
         {R"(^[\P{gc=L}a]$)", "1", "b"},
         {R"(^\p{Script=Greek}$)", "λ", "l"},
         {R"(^\p{Extended_Pictographic}$)", "😀", "1"}});
}

TEST_CASE("harmless looseness is accepted") {
  check({{R"(^\_\-\@\ \é$)", "_-@ é", "_"},
         {"^{a}]{,2}$", "{a}]{,2}", "a"},
         {R"(^[\w-.]+$)", "a-.", ","},
         {"^(?<one>a)(?P<two>b)$", "ab", "a"}});
}

TEST_CASE("a pattern that cannot be enforced is refused with its cause and place") {
  CHECK(refusal(R"((é)\1)") ==
        "Backreferences are not supported, as they cannot be matched in linear time "
        "(at character 4 of the pattern).");
  const std::pair<std::string, std::string_view> causes[] = {
      {R"((?<a>.)\k<a>)", "Backreferences"},
      {"(a", "never closed"},
      {"[a", "never closed"},
      {"a)", "closes no group"},
      {"a**", "nothing to repeat"},
      {"(?=a)+", "nothing to repeat"},
      {"a{2,1}", "out of order"},
      {"[z-a]", "ends before it starts"},
      {"a\\", "backslash"},
      {R"(\Aa)", R"(\A is not)"},
      {R"(\u{110000})", R"(\u is not)"},
      {R"(\01)", R"(\0 is not)"},
      {R"(\pL)", "in braces"},
      {R"(\p{Greek})", "\"Greek\" is not supported"},
      {"(?i)a", "Flags"},
      {"(?<>a)", "group name"},
      {"[[:alpha:]]", "POSIX"},
      {repeat("(", 10'000), "64 nested groups"},
      {repeat("(?=a)", 30), "29 lookarounds"},
      {repeat(R"(\p{L})", 257), "256 Unicode properties"},
      {repeat("a", 40'000), "32768 bytes"},
      {"((ab){1000}){1000}", "65536 parts"},
      {"((){999999999}){999999999}", "65536 parts"},
  };
  for (const auto& [source, cause] : causes) {
    INFO(refusal(source));
    CHECK(refusal(source).find(cause) != std::string::npos);
  }

  std::string different;
  for (char32_t c = 0x4E00; c < 0x4E00 + json::kMaxPatternSets; ++c) {
    json::appendCodePoint(different, c);
  }
  CHECK(matches(different, different));
  CHECK(refusal(different + "a").find("2048 different") != std::string::npos);
}

TEST_CASE("the largest argument fits the default budget, even where backtracking would not end") {
  const std::string letters = repeat("a", json::Limits().argumentBytes);
  CHECK_FALSE(matches("^([a-zA-Z]+ ?)*$", letters + "!"));
  CHECK_FALSE(matches("[a-z]{1,255}@", letters));
  CHECK_FALSE(matches(R"(^(?!\.)(?!.*\.\.)[\w.]*\w@(\w+\.)+\w{2,}$)", letters));
  CHECK(matches("^.{1,2000000}$", letters));
}

TEST_CASE("a search past its budget answers false and leaves the pattern usable") {
  const text::Pattern pattern = compile("a[ab]{200}c");
  const std::string subject = randomLetters(20'000, 1) + repeat("a", 201) + "c";
  json::Budget small(100'000);
  CHECK_FALSE(pattern.search(subject, small));
  CHECK(small.exhausted());
  json::Budget enough(json::Limits().work);
  CHECK(pattern.search(subject, enough));
}

TEST_CASE("the charge for a search does not depend on earlier searches") {
  // Its states outgrow the cache on the longer text.
  constexpr std::string_view kSource = "a[ab]{40}(?=c)";
  for (const std::size_t length : {50U, 1500U}) {
    const std::string subject = randomLetters(length, 1) + repeat("a", 41) + "c";
    std::size_t tooFew = 0;
    std::size_t enough = 1U << 17U;
    while (tooFew + 1 < enough) {
      const std::size_t steps = (tooFew + enough) / 2;
      json::Budget budget(steps);
      (compile(kSource).search(subject, budget) ? enough : tooFew) = steps;
    }

    const text::Pattern used = compile(kSource);
    for (unsigned seed = 1; seed <= 4; ++seed) {
      json::Budget ample(json::Limits().work);
      used.search(randomLetters(std::size_t{300} * seed, seed), ample);
      json::Budget exact(enough);
      CHECK(used.search(subject, exact));
      json::Budget oneShort(tooFew);
      CHECK_FALSE(used.search(subject, oneShort));
    }
  }
}

TEST_CASE("a short pattern that is costly to compile is charged for it") {
  const auto exhausts = [](std::string_view source) {
    std::string error;
    json::Budget budget(10'000);
    const bool compiled = text::Pattern::compile(source, error, budget).has_value();
    CHECK(compiled != budget.exhausted());
    return budget.exhausted();
  };
  CHECK_FALSE(exhausts(R"(^[A-Z]{2}-\d{1,9999}$)"));
  CHECK(exhausts("(ab){9999}"));
  CHECK(exhausts("(ab){999999}"));
  CHECK(exhausts(R"(\p{L}\p{L}()"));
}
