#include "json/problem.hpp"

#include "json/limits.hpp"
#include "json/reader.hpp"
#include "json/strings.hpp"
#include "json/writer.hpp"

namespace callgate::json {

Problem& report(Problems& problems, std::string_view code, std::string_view path,
                std::string_view message) {
  // A path that is too long gives way to its nearest ancestor, so that it stays a true pointer.
  if (path.size() > kMaxMessageBytes) {
    path = path.substr(0, path.rfind('/', kMaxMessageBytes));
  }
  return problems.emplace_back(
      Problem{std::string(code), std::string(path), shorten(message, kMaxMessageBytes), {}, {}});
}

Problem& report(Problems& problems, std::string_view code, std::string_view path,
                std::initializer_list<std::string_view> message) {
  return report(problems, code, path, concat(message));
}

void appendProblems(std::string& out, const Problems& problems) {
  out += '[';
  for (const Problem& problem : problems) {
    out += &problem == problems.data() ? R"({"code":)" : R"(,{"code":)";
    appendString(out, problem.code);
    out += R"(,"path":)";
    appendString(out, problem.path);
    out += R"(,"message":)";
    appendString(out, problem.message);
    if (!problem.expected.empty()) {
      out += R"(,"expected":)";
      out += problem.expected;
    }
    if (!problem.messages.empty()) {
      out += R"(,"messages":)";
      out += problem.messages;
    }
    if (problem.rule >= 0) {
      out += R"(,"rule":)";
      out += digits(problem.rule);
    }
    if (problem.start >= 0) {
      out += concat({R"(,"start":)", digits(problem.start), R"(,"end":)", digits(problem.end)});
    }
    out += '}';
  }
  out += ']';
}

Value toValue(const Problems& problems) {
  std::string text;
  appendProblems(text, problems);
  return read(text, {.bytes = text.size()}).value_or(array());
}

}  // namespace callgate::json
