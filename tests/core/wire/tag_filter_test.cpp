#include "wire/tag_filter.hpp"

#include <catch2/catch_test_macros.hpp>

using namespace callgate;

namespace {

/// What is shown of `content`, with "!" added if it had a call. Every size of piece must agree.
std::string shown(std::string_view content) {
  std::string first;
  for (std::size_t step = 1; step <= content.size(); ++step) {
    wire::TagFilter filter;
    std::string text;
    for (std::size_t at = 0; at < content.size(); at += step) {
      filter.add(content.substr(at, step), text);
    }
    filter.finish(text);
    text += filter.hadCall() ? "!" : "";
    first = step == 1 ? text : first;
    REQUIRE(text == first);
  }
  return first;
}

}  // namespace

TEST_CASE("reasoning at the start of a reply is not shown") {
  CHECK(shown("<think>They greet me.</think>Hello") == "Hello");
  CHECK(shown("\n<think>a < b </thin</think>\n\nHello there") == "Hello there");
  CHECK(shown("[THINK]Hm.[/THINK]Hello") == "Hello");
  CHECK(shown("<think>Use <tool_call>{}</tool_call>?</think>No") == "No");
  CHECK(shown("<think>It never ends").empty());
}

TEST_CASE("a call in the text is noticed and not shown") {
  CHECK(shown(R"(<tool_call>{"name":"buy"}</tool_call>)") == "!");
  CHECK(shown(R"(Wait. <tool_call>{"name":"buy"}</tool_call> Done.)") == "Wait.  Done.!");
  CHECK(shown(R"(Wait.<tool_call>{"na)") == "Wait.!");
  CHECK(shown(R"([TOOL_CALLS]buy[ARGS]{"n":1})") == "!");
  CHECK(shown(R"( {"name": "buy", "arguments": {"n": 1}})") == "!");
}

TEST_CASE("text that only resembles a tag is shown whole") {
  for (const char* text : {"  1 < 2 [a] <b>", "<thin ice", "Write <think> first.", "ends in <tool_",
                           "The `<tool_call>` tag", R"({"name": "Köln"})", " \n", "<"}) {
    CHECK(shown(text) == text);
  }
}
