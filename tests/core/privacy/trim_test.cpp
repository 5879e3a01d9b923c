#include "privacy/trim.hpp"

#include "../manifest/support.hpp"
#include "privacy/mask.hpp"

using namespace callgate;
using namespace callgate::test;

namespace {

privacy::Trimmed trimmed(std::string_view policy, std::string_view value) {
  return privacy::trim(manifestWith(json::concat({R"("result": {)", policy, "}"})).tools[0], value);
}

std::string concealed(std::string_view typed, std::string_view value) {
  return privacy::trim(manifestWith(R"("askVisitor": ["phone"])").tools[0], value,
                       json::concat({R"({"phone": )", typed, "}"}))
      .result;
}

}  // namespace

TEST_CASE("the model and the page each see what is listed for them") {
  const auto [result, display, fault] = trimmed(
      R"("model": ["/id", "/shops/*/name", "/shops/0/units", "/a~1b", "/none/x"], "page": ["/photo"])",
      R"({"cost": 1, "id": 9007199254740993, "photo": "p", "a/b": {"c": 1}, "none": {"y": 1},
          "shops": [{"name": "N", "units": 2}, {"units": 3}, "text"]})");
  CHECK(result == R"({"id":9007199254740993,"a/b":{"c":1},"shops":[{"name":"N","units":2},{}]})");
  CHECK(display == R"({"photo":"p"})");
}

TEST_CASE("pointers that overlap give the widest view, in either order") {
  constexpr std::string_view kValue = R"({"a":{"b":1,"c":2},"*":{"b":3,"c":4}})";
  CHECK(trimmed(R"("model": ["/a/b", "/a"])", kValue).result == R"({"a":{"b":1,"c":2}})");
  CHECK(trimmed(R"("model": ["/a", "/a/b"])", kValue).result == R"({"a":{"b":1,"c":2}})");
  CHECK(trimmed(R"("model": ["/*/b", "/a/c"])", kValue).result ==
        R"({"a":{"b":1,"c":2},"*":{"b":3}})");
}

TEST_CASE("a pointer deeper than any value selects nothing") {
  std::string pointer;
  for (std::size_t depth = 0; depth < 100'000; ++depth) {
    pointer += "/a";
  }
  CHECK(trimmed(R"("model": [")" + pointer + R"("])", R"({"a":{"a":1}})").result == "{}");
}

TEST_CASE("with no list the model sees everything, and with any list only what is on its own") {
  CHECK(trimmed("", "[1,null]").result == "[1,null]");
  CHECK(trimmed("", "[1,null]").display.empty());
  CHECK(trimmed(R"("page": ["/a"])", R"({"a": 1})").result == "{}");
  CHECK(trimmed(R"("model": ["/a"])", R"("an error page")").result == "{}");
  CHECK(trimmed(R"("model": ["/a/*/b"])", R"({"a": []})").result == R"({"a":[]})");
}

TEST_CASE("an oversized result is cut to valid JSON that says so") {
  const std::string value =
      R"({"items":[{"id":123456789,"name":"Vélo \"🚲🚲\"\u0001\n"},[true,null,"abcdefghijklm"]],"n":2})";
  for (std::size_t most = json::kMinResultBytes; most < value.size(); ++most) {
    const std::string cut = trimmed(R"("maxBytes": )" + json::count(most), value).result;
    CHECK(cut.size() <= most);
    CHECK(json::isTrue(json::member(parse(cut), "truncated")));
    CHECK((cut.find("123") == std::string::npos) == (cut.find("123456789") == std::string::npos));
  }
  CHECK(trimmed(R"("maxBytes": )" + json::count(value.size()), value).result == value);
  CHECK(trimmed(R"("maxBytes": 40)", '"' + std::string(99, 'a') + '"').result ==
        R"({"truncated":true,"partial":"aaaaaa…"})");
  CHECK(trimmed("", std::string(300, '[') + std::string(300, ']')).result ==
        R"({"truncated":true})");
}

TEST_CASE("the model does not get back what the visitor typed, in any usual spelling") {
  CHECK(concealed(R"("06 12 34 56 78")",
                  R"({"a": "Calling 06.12.34.56.78 at 9", "b": ["+33612345678", 612345678, 612],
                      "0612345678": 1})") ==
        R"({"a":"Calling [hidden] at 9","b":["+33[hidden]","[hidden]",612],"[hidden]":1})");
  CHECK(concealed(R"("Zoé@shop.test")", R"("/u?m=zo%C3%A9%40shop.test or ZOÉ@SHOP.TEST.")") ==
        R"("/u?m=[hidden] or [hidden].")");
  CHECK(concealed(R"("Ann")", R"("Planned for Ann")") == R"("Planned for [hidden]")");
  CHECK(concealed("true", R"({"ok": true, "got": {"phone": true}})") ==
        R"({"ok":true,"got":{"phone":"[hidden]"}})");
}

TEST_CASE("typographic spaces, dashes and quotes do not let a typed value through") {
  CHECK(concealed(R"("\u202A06\u00A012\u00A034\u202F56\u201178\u202C")", R"("To +33612345678")") ==
        R"("To +33[hidden]")");
  CHECK(concealed(R"("0612345678")", R"("To 06\u00A012\u00A034%C2%A056\u221278.")") ==
        R"("To [hidden].")");
  CHECK(concealed(R"("O’Neil")", R"("Ms O'Neil")") == R"("Ms [hidden]")");
}

TEST_CASE("masking hides personal arguments and their echoes, shortened ones too") {
  json::Value related = parse(R"({"result": {"to": "12 long street of the ol…", "n": 7},
    "problems": [{"code": "type", "message": "Got type"}]})");
  CHECK(privacy::mask(parse(R"(["/people/*/home", "/kind"])"),
                      R"({"people": [{"home": "12 long street of the old town", "age": 40}],
                       "kind": "x", "kind": "type"})",
                      related) ==
        R"({"people":[{"home":"[hidden]","age":40}],"kind":"[hidden]","kind":"[hidden]"})");
  CHECK(json::write(related) == R"({"result":{"to":"[hidden]…","n":7},)"
                                R"("problems":[{"code":"type","message":"Got [hidden]"}]})");
}

TEST_CASE("arguments that cannot be read are masked whole") {
  json::Value related = parse(R"({"problems": [{"code": "truncated", "message": "got 0612"}]})");
  CHECK(privacy::mask(parse(R"(["/phone"])"), R"({"phone": "0612)", related) == R"("[hidden]")");
  CHECK(json::write(related) == R"({"problems":[{"code":"truncated","message":"[hidden]"}]})");
  CHECK(privacy::mask(parse("[]"), "{", related) == "{");
}
