#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "json/strings.hpp"
#include "json/writer.hpp"
#include "support.hpp"

namespace callgate::rules {
namespace {

using Catch::Matchers::ContainsSubstring;

std::unique_ptr<Program> compile(std::string_view source) {
  std::string error;
  auto program = test::compileOpen(source, error);
  if (!program) {
    throw std::invalid_argument(error);
  }
  return program;
}

/// "true", "false", or why it is neither.
std::string answer(std::string_view source, std::string_view arguments = "{}",
                   std::size_t steps = json::Limits().work) {
  Work work(steps);
  test::FixedInputs inputs(work, arguments);
  const auto program = compile(source);
  const Value value = program->evaluate(inputs, work);
  if (work.exhausted()) {
    return "The rule takes too much work.";
  }
  if (value.type() == Type::kBoolean) {
    return value.is(true) ? "true" : "false";
  }
  return std::string(value.isError() ? value.text() : "The rule gives neither true nor false.");
}

void checkAllHold(std::initializer_list<std::string_view> sources,
                  std::string_view arguments = "{}") {
  for (const std::string_view source : sources) {
    CAPTURE(source);
    CHECK(answer(source, arguments) == "true");
  }
}

/// Each is refused at load or gives an error. It is put in a list, so that any value but an error
/// would hold.
void checkAllErr(std::initializer_list<std::string_view> sources,
                 std::string_view arguments = "{}") {
  for (const std::string_view source : sources) {
    CAPTURE(source);
    const std::string listed = json::concat({"size([", source, "]) == 1"});
    std::string mistake;
    CHECK((!test::compileOpen(listed, mistake) || answer(listed, arguments).ends_with('.')));
  }
}

/// The error, or "".
std::string loadError(std::string_view source) {
  std::string error;
  const bool loads = test::compileOpen(source, error) != nullptr;
  CHECK(loads == error.empty());
  return error;
}

std::string repeat(std::string_view text, std::size_t times) {
  std::string repeated;
  while (times-- > 0) {
    repeated += text;
  }
  return repeated;
}

}  // namespace

TEST_CASE("a JSON number is the same however it was written") {
  for (const char* arguments : {R"({"n":7})", R"({"n":7.0})", R"({"n":0.7e1})"}) {
    CAPTURE(arguments);
    checkAllHold({"args.n == 7", "args.n == 7.0", "args.n / 2 == 3.5", "args.n % 2 == 1",
                  "args.n + 0.5 == 7.5", "args.n in [6, 7]", "string(args.n) == '7'",
                  "{7: true}[args.n]", "[true][args.n - 7]", "-args.n < 0"},
                 arguments);
  }
}

TEST_CASE("arithmetic is exact") {
  checkAllHold({"0.1 + 0.2 == 0.3", "3 * 1.1 <= 3.3", "100.0 / 3 * 3 == 100", "19.99 % 0.01 == 0",
                "1.0 / 3 + 1.0 / 6 == 0.5", "-7.5 % 2 == -1.5", "1.0 / -3 < 0",
                "string(2.0 / 3) == '0.66666666666666666666'", "string(1.0 / 8) == '0.125'",
                "int(-10.0 / 3) == -3", "[0.1, 0.2, 3].sum() == 3.3", "[].sum() == 0"});
  checkAllHold({"args.id != 9007199254740992", "args.id - 9007199254740992 == 1",
                "args.big + 1 == 18446744073709551616", "args.big == 0xFFFFFFFFFFFFFFFF"},
               R"({"id":9007199254740993,"big":18446744073709551615})");
}

TEST_CASE("two CEL integers divide and overflow as in CEL") {
  checkAllHold({"7 / 2 == 3", "-7 / 2 == -3", "size('abc') / 2 == 1", "double(7) / 2 == 3.5"});
  checkAllErr({"9223372036854775807 + 1", "-9223372036854775808 - 1", "int(1e19)", "1 / 0",
               "1.5 / 0.0", "1 % 0", "1e999 * 1e999 * 1e999 * 1e999 * 1e999"});
}

TEST_CASE("a deciding operand overrules an error on either side, and nothing else does") {
  checkAllHold({"args.absent || true", "true || args.absent", "!(args.absent && false)",
                "[0, 1].exists(n, 1 / n == 1)", "![0, 1].all(n, 1 / n == 2)"});
  checkAllErr({"args.absent || false", "true && args.absent", "!args.absent", "args.absent != 1",
               "args.absent ? 1 : 2", "!(args.absent in [1])", "[0, 1].all(n, 1 / n == 1)",
               "[0, 1].exists_one(n, 1 / n == 1)", "[0].filter(n, n)", "1 || false", "'a' < 2"});
}

TEST_CASE("a rule that gives no boolean does not hold") {
  for (const char* source : {"1", "'true'", "[true]", "null", "args"}) {
    CHECK(answer(source) == "The rule gives neither true nor false.");
  }
}

TEST_CASE("an anonymous user has no fields") {
  checkAllHold({"user == null", "!has(user.id)", "audience == 'public'", "calls.contact > 0"});
  checkAllErr({"user.id", "has(user.plan.name)"});
}

TEST_CASE("lists and maps from JSON and from the rule are alike") {
  checkAllHold({"args.list == [1, 'a', {'b': null}]", "args.map == {'y': 2, 'x': 1}",
                "args.map != {'x': 1, 'z': 2}", "args.map.map(key, key) == ['x', 'y']",
                "args.list + [2] == [1.0, 'a', {'b': null}, 2]", "!has(args.list[2].b)",
                "!('constructor' in args)", "args.map.map(k, k != 'x', args.map[k]) == [2]",
                "[1].all(args, [2].all(x, args < x))", "!(1 in args.map)"},
               R"({"list":[1.0,"a",{"b":null}],"map":{"x":1,"y":2}})");
  checkAllErr({"[1][-1]", "[1][1]", "[1][0.5]", "[1]['a']", "'ab'[0]", "['a'].sum()"});
}

TEST_CASE("strings are read in code points") {
  checkAllHold({"size('é🐱') == 2", "'é🐱x'.substring(1, 2) == '🐱'",
                "'é🐱'.split('') == ['é', '🐱']", "',a,'.split(',') == ['', 'a', '']",
                "''.split(',') == ['']", "' '.trim() == ''",
                "'06 12 34'.replace(' ', '').matches(r'^\\d{6}$')", "'aab'.contains('ab')",
                "'ÉA@['.lowerAscii() == 'Éa@['", "'ab'.matches('^a' + 'b$')"});
  checkAllErr({"'a'.matches('(' + '')", "'a'.replace('', 'b')", "[1].join()", "1.contains('1')",
               "int('1.5')", "int('')", "double('1e')", "double(true)", "bool(1)"});
}

TEST_CASE("timestamps and durations compute to the nanosecond") {
  checkAllHold({
      "now == timestamp('2026-03-14T10:30:00.25+01:00')",
      "string(now + duration('1h30m1ns')) == '2026-03-14T11:00:00.250000001Z'",
      "now - timestamp('2026-03-14') == duration('9.5h') + duration('250ms')",
      "now.getDayOfWeek() == 6 && now.getDayOfWeek('-10:00') == 5",
      "int(timestamp('1969-12-31T23:59:59.5Z')) == -1",
      "timestamp('0001-01-01').getFullYear('-01:00') == 0",
      "timestamp(1.5).getMilliseconds() == 500",
      "string(-duration('1.5s')) == '-1.5s' && duration('0') == duration('-0h')",
  });
  checkAllErr({"timestamp(args.local)", "now + now", "now + 1", "now > args.local",
               "duration(args.days)", "now.getHours(args.zone)", "duration('1h').getDate()"},
              R"({"local":"2026-03-14T09:30:00","days":"2d","zone":"Paris, France"})");
}

TEST_CASE("a load error gives the column and a way out") {
  const std::pair<const char*, const char*> cases[] = {
      {"'é' == arg.note", R"(At column 8: there is no variable "arg". Did you mean "args"?)"},
      {"true &&\r\n  amount > 1", "At line 2, column 3: there is no variable"},
      {"calls.contatc > 0", R"(At column 7: there is no tool "contatc". Did you mean "contact"?)"},
      {"args.note.startswith('a')", R"(Did you mean "startsWith"?)"},
      {"args.note.includes('a')", R"(Did you mean "contains"?)"},
      {"args.note.contains()", "At column 11: this is written value.contains(text)."},
      {"has(args)", "this is written has(args.field)."},
      {"args.lines.all(1, true)", "this is written value.all(item, condition)."},
      {"args.amount = 1", R"(At column 13: expected an operator or the end of the rule, but )"
                          R"(found "=". Compare with "==" or "!=".)"},
      {"true and false", R"(Join conditions with "&&" or "||".)"},
      {"args.amount <", "At column 14: expected a value, but found the end of the rule."},
      {"(true", R"-(expected ")")-"},
      {"", "At column 1: expected a value"},
      {"args.note == 'a", "At column 14: this quote is not closed."},
      {R"(args.note.matches('\d'))", "At column 20: this escape is not valid."},
      {R"('\ud800' == '')", "this escape is not valid."},
      {"args.note.matches('(')", "At column 19: this pattern cannot be used."},
      {"now.getHours('+25:00') > 8", "At column 14: a time zone is written"},
      {"duration('2d') > duration('1h')", "A duration is written as"},
      {"now < timestamp('2026-02-30')", "At column 7: this is not a valid value."},
      {"{'a': 1, 'a': 2} == {}", "the same key twice"},
      {"1u == 1", "no unsigned integers"},
      {"b'a' == ''", "no bytes"},
      {"0x == 0", "malformed or out of range"},
      {"1e1001 > 0", "malformed or out of range"},
      {"[1].all(x, true) && x == 1", "no variable"},
  };
  for (const auto& [source, message] : cases) {
    CAPTURE(source);
    CHECK_THAT(loadError(source), ContainsSubstring(message));
  }
}

TEST_CASE("numbers are rounded exactly, and lists have a least and a greatest item") {
  checkAllHold({"round(2.675, 2) == 2.68", "round(-2.5) == -3", "(10.0 / 3).round(2) == 3.33",
                "round(1250, -2) == 1300", "round(7.0) / 2 == 3.5", "floor(-0.5) == -1",
                "floor(1.99, 1) == 1.9", "ceil(1.01) == 2", "ceil(-1.5) == -1", "ceil(2.0) == 2",
                "abs(-1.5) == abs(1.5)", "min(3, 1.5, 2, 4) == 1.5", "[1, 3].max() == max([3])",
                "max(now, timestamp('2020-01-01')) == now", "sum([1, 2]) == 3"});
  checkAllErr({"[].min()", "max(1, 'a')", "min(1)", "[null].max()", "round('a')", "round(1, 0.5)",
               "round(1, 21)", "ceil(9223372036854775807, -1)"});
}

TEST_CASE("numbers that fit a machine word and those that do not are one kind") {
  checkAllHold({"999999999999999999 + 1 == 1e18", "-999999999999999999 - 1 == -1e18",
                "999999999.0 * 99999999999.0 == 99999999899000000001", "1e100 * 10 == 1e101",
                "1e17 + 0.01 > 1e17", "1e-100 * 0.1 > 0", "1e30 % 7 == 1", "args.n * 1000 == -1005",
                "args.e == 1500 && args.z == 0"},
               R"({"n": -1.005, "e": 1.5E3, "z": -0.0})");
}

TEST_CASE("a named time zone has the offset that the host gives") {
  checkAllHold({"now.getHours('Europe/Paris') == 10"});
  checkAllErr({"now.getHours('Europe/Pariss')"});
}

TEST_CASE("evaluation goes on past a pending record, to all that does not depend on it") {
  const std::pair<const char*, std::size_t> cases[] = {
      {"[1, 2, 3].map(n, lookup('contact', {'n': n}).a).sum() > 0", 3},
      {"[1, 2].all(n, lookup('contact', {'n': n}).a)", 2},
      {"[lookup('contact'), {'a': lookup('contact')}] == lookup('contact')", 3},
      {"lookup('contact').a || args.absent || lookup('contact').b", 2},
      {"lookup('contact', {'n': lookup('contact').n}) == 1", 1},
      {"lookup('contact').a ? lookup('contact').b : false", 1},
  };
  for (const auto& [source, lookups] : cases) {
    CAPTURE(source);
    Work work(json::Limits().work);
    test::FixedInputs inputs(work, "{}");
    CHECK(compile(source)->evaluate(inputs, work).isPending());
    CHECK(inputs.lookups == lookups);
  }
  checkAllHold({"lookup('contact').a || true"});
}

TEST_CASE("data is read as it was written, and a key is found quickly among many") {
  Work work(json::Limits().work);
  const std::string_view text = R"({"a":[1,-2.5,true,null,{}],"\"é\n":"\u0001","b":[[]]})";
  CHECK(json::write(toJson(read(text, work), work)) == text);
  for (const char* malformed : {"", "{", "[1,]", "[1:2]", R"({"a"})", R"({"a":1,})", "{1:2}",
                                R"({"a":1])", "tru", "\"a", "1 2", "-"}) {
    CAPTURE(malformed);
    CHECK(read(malformed, work).isError());
  }
  CHECK(read(repeat("[", 5000) + repeat("]", 5000), work).isError());

  std::string wide = R"({"k": 1)";
  for (std::size_t key = 0; key < 5000; ++key) {
    wide += json::concat({", \"k", json::count(key), "\": 1"});
  }
  CHECK(answer("args.all(key, args[key] == 1) && !('x' in args) && !(1 in args)", wide + "}",
               300'000) == "true");
}

TEST_CASE("a rule tells what it reads") {
  const auto named = compile("has(args.a) && args['b'].c == args.a && calls.contact > 0");
  CHECK(named->reads().arguments == Names{"a", "b"});
  CHECK(named->reads().tools == Names{"contact"});
  CHECK(named->reads().calls);
  CHECK_FALSE((named->reads().allArguments || named->reads().user || named->reads().now));

  for (const char* source :
       {"size(args) > 0", "args[audience]", "'a' in args", "[args][0].a", "args.all(key, true)"}) {
    CAPTURE(source);
    CHECK(compile(source)->reads().allArguments);
  }
  CHECK(compile("has(user.id)")->reads().user);
  CHECK(compile("now > now")->reads().now);
  CHECK_FALSE(compile("args.users.all(user, user.id > 0)")->reads().user);
}

TEST_CASE("size and nesting are bounded, but a long chain of alternatives is not nesting") {
  CHECK_THAT(loadError(repeat(" ", json::kMaxRuleBytes) + "true"),
             ContainsSubstring("16384 bytes"));
  for (const char* opening : {"(", "[", "!", "-", "1+", "size(", "true?1:", "{1:"}) {
    CAPTURE(opening);
    CHECK_THAT(loadError(repeat(opening, 2000) + "1"), ContainsSubstring("nested more than 100"));
  }
  CHECK_THAT(loadError("user" + repeat(".a", 2000)), ContainsSubstring("nested more than 100"));
  CHECK(answer(repeat("false || ", 1000) + "true") == "true");
  CHECK(answer(repeat("(", 90) + "true" + repeat(")", 90)) == "true");
  CHECK(answer("[1]" + repeat(".map(x, [[[[x]]]])", 40) + " != []") ==
        "A list or map is too large.");
}

TEST_CASE("work and memory are charged, and no operand overrules an exhausted budget") {
  const std::string arguments =
      json::concat({R"({"list":[)", repeat("1,", 300), R"(1],"text":")", repeat("a", 20'000),
                    R"(","long":)", repeat("7", 1000), "}"});
  const std::string sources[] = {
      "args.list.all(a, args.list.all(b, args.list.all(c, true)))",
      "['ab']" + repeat(".map(s, s + s)", 60) + " != []",
      "[[1]]" + repeat(".map(l, l + l)", 60) + " != []",
      "[1]" + repeat(".map(l, [l, l])", 60) + ".all(l, l == l)",
      "args.text.contains(args.text.substring(10000) + 'b')",
      "args.text.replace('a', args.text) != ''",
      "args.list.all(a, args.long * args.long > 0)",
      "args.long % 13 >= 0",
      "args.list.all(a, 'a'.matches('a' + ''))",
  };
  for (const std::string& source : sources) {
    CAPTURE(source);
    CHECK(answer("(" + source + ") || true", arguments, 1'000'000) ==
          "The rule takes too much work.");
  }
}

}  // namespace callgate::rules
