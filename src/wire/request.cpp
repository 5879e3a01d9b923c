#include "wire/request.hpp"

#include "json/pointer.hpp"
#include "json/strings.hpp"
#include "wire/history.hpp"

namespace callgate::wire {

Declarations declare(const gate::Gate& gate, const Format& format, const RequestOptions& options) {
  Declarations declared{.tools = json::array()};
  const bool triesStrict = options.strict && format.strict != nullptr;
  Cost shared;
  for (const gate::Tool* tool : gate.tools({.audience = options.audience})) {
    const auto position = static_cast<std::size_t>(tool - gate.manifest().tools.data());
    const auto warn = [&](const json::Problem& cause, std::string_view message) {
      json::report(declared.warnings, cause.code,
                   json::concat({"/tools/", json::count(position), "/inputSchema", cause.path}),
                   {format.name, " ", message});
    };

    Cost spent = shared;
    SchemaCopy copy = copySchema(*tool->schema, tool->askVisitor,
                                 triesStrict ? *format.strict : *format.loose, spent);
    const bool isStrict = triesStrict && copy.obstacles.empty();
    if (isStrict && format.strict->sharesAllowance) {
      shared = spent;
    } else if (triesStrict && !isStrict) {
      const json::Problem& cause = copy.obstacles.front();
      warn(cause,
           json::concat({"gets this tool without strict mode, because ", cause.message, "."}));
      copy = copySchema(*tool->schema, tool->askVisitor, *format.loose, spent);
    }
    for (const json::Problem& warning : copy.warnings) {
      warn(warning, warning.message);
    }
    format.declare(declared.tools,
                   json::object({{"name", tool->name}, {"description", tool->description}}),
                   std::move(copy.schema), triesStrict ? json::boolean(isStrict) : Value());
  }
  if (format.name.starts_with("openai") && declared.tools.size() > json::kMaxOpenAiTools) {
    json::report(declared.warnings, "too_many_tools", "/tools",
                 {format.name, " takes at most ", json::count(json::kMaxOpenAiTools),
                  " tools at OpenAI, and one audience has ", json::count(declared.tools.size()),
                  ". Give each audience fewer."});
  }
  return declared;
}

Value buildRequest(const gate::Gate& gate, const Format& format, const RequestOptions& options,
                   Value messages, json::Problems& problems) {
  std::size_t position = 0;
  for (const Value& message : json::items(messages)) {
    const std::string forbidden = format.forbiddenIn(message);
    if (!forbidden.empty()) {
      json::report(problems, "history", json::childPointer("/messages", position),
                   {"Expected the text, calls or results of a conversation in ", format.name,
                    ", got ", forbidden, "."});
      return {};
    }
    ++position;
  }
  Value mended = mendHistory(format, std::move(messages), format.idRule(options));
  if (mended.empty()) {
    json::report(problems, "history", "/messages", "Expected a list of at least one message.");
    return {};
  }

  Value body = format.request(options, std::move(mended));
  Value tools = declare(gate, format, options).tools;
  if (!tools.empty()) {
    json::set(body, "tools", std::move(tools));  // An empty list is refused.
  }
  return body;
}

}  // namespace callgate::wire
