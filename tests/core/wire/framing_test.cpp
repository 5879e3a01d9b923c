#include "wire/framing.hpp"

#include <catch2/catch_test_macros.hpp>

using callgate::wire::Frame;
using callgate::wire::Framer;

namespace {

std::string framesOf(std::string_view body, std::size_t step) {
  Framer framer;
  Frame frame;
  std::string all;
  for (std::size_t at = 0; at < body.size(); at += step) {
    std::string_view piece = body.substr(at, step);
    while (framer.next(piece, frame)) {
      all += frame.name + "<" + frame.data + ">";
    }
  }
  if (framer.last(frame)) {
    all += frame.name + "<" + frame.data + ">";
  }
  return all + (framer.wasCut() ? "cut" : "");
}

/// The frames, having checked that pieces of every size give the same.
std::string framesOf(std::string_view body) {
  const std::string whole = framesOf(body, body.size());
  for (std::size_t step = 1; step < body.size(); ++step) {
    CHECK(framesOf(body, step) == whole);
  }
  return whole;
}

}  // namespace

TEST_CASE("events are found whatever ends their lines") {
  CHECK(framesOf("event: a\ndata: {}\n\ndata:x\n\n") == "a<{}><x>");
  CHECK(framesOf("\xEF\xBB\xBF"
                 "data: x\r\ndata: y\r\n\r\n") == "<x\ny>");
  CHECK(framesOf(": note\r\revent: a\r\rdata: x\r\r") == "<x>");
}

TEST_CASE("plain JSON is cut at the end of each object") {
  CHECK(framesOf(R"( {"a":"}\"{"} {"b":[{}]})") == R"(<{"a":"}\"{"}><{"b":[{}]}>)");
  CHECK(framesOf("[{\"a\":1}\r\n,\r\n{}]\n") == R"(<{"a":1}><{}>)");
}

TEST_CASE("nothing inside an array is skipped") {
  CHECK(framesOf("[{}, oops {}]") == "<{}><oops {}>");
}

TEST_CASE("a body that stops inside an event or an array is cut") {
  CHECK(framesOf("data: {}") == "<{}>");
  CHECK(framesOf("data: {}\n\ndata: {") == "<{}>cut");
  CHECK(framesOf("[{}") == "<{}>cut");
}
