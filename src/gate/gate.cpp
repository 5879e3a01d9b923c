#include "gate/gate.hpp"

#include "gate/arguments.hpp"
#include "gate/policy.hpp"
#include "json/strings.hpp"
#include "json/writer.hpp"
#include "manifest/node.hpp"

namespace callgate::gate {
namespace {

/// The namespaces that models were trained to see their tools in.
constexpr std::string_view kPrefixes[] = {"functions.", "functions:",   "functions/",  "function.",
                                          "tools.",     "default_api.", "default_api:"};

/// A declared name cannot hold any of this, so removing it cannot turn one tool into another.
std::string_view withoutAffixes(std::string_view name) {
  name = name.substr(0, name.find("<|"));
  name = name.substr(0, name.find_last_not_of(" \t\r\n") + 1);
  name.remove_prefix(std::min(name.find_first_not_of(" \t\r\n"), name.size()));
  for (const std::string_view prefix : kPrefixes) {
    if (name.starts_with(prefix)) {
      return name.substr(prefix.size());
    }
  }
  return name;
}

void checkLimit(std::int64_t used, std::int64_t most, std::string_view key, std::string_view span,
                json::Problems& problems) {
  if (used >= most) {
    const std::string number = json::digits(most);
    json::report(problems, "limit", "",
                 {"This tool has reached its limit of ", number, most == 1 ? " call " : " calls ",
                  span, ". Do not retry now."})
        .expected = json::concat({"{\"", key, "\":", number, "}"});
  }
}

bool isPastLimit(const Tool& tool, const Counts& usage) {
  const Counts& limit = tool.limit;
  return usage.session >= limit.session || usage.day >= limit.day || usage.minute >= limit.minute;
}

/// Puts the visitor's offset in the example of a time, since a model copies the example's.
void showOffset(json::Problems& problems, std::string_view offset) {
  for (json::Problem& problem : problems) {
    const std::size_t at = problem.message.find("Z)");
    if (problem.code == "format" && problem.expected.ends_with("time\"") &&
        at != std::string::npos) {
      const std::string_view message = problem.message;
      problem.message = json::concat(
          {message.substr(0, at), offset, ", in the visitor's offset", message.substr(at + 1)});
    }
  }
}

/// Everything that follows the schema.
void finish(const Gate& gate, Verdict& verdict, const Context& context, rules::Work& work) {
  const Tool& tool = *verdict.tool;
  const Counts& usage = context.usage;
  json::Problems& problems = verdict.problems;
  const bool isPast = isPastLimit(tool, usage);
  if (context.isUnreadable) {
    json::report(problems, "check_failed", "", "The context of this check could not be read.");
  }
  if (problems.empty() && (needsContext(tool) || !context.proposed.isNull())) {
    applyPolicy(gate, verdict, context, isPast, work);
  }
  if (isPast) {
    checkLimit(usage.session, tool.limit.session, "perSession", "a session", problems);
    checkLimit(usage.day, tool.limit.day, "perDay", "a day", problems);
    checkLimit(usage.minute, tool.limit.minute, "perMinute", "a minute", problems);
  }
  while (problems.size() > gate.limits().problems) {
    problems.pop_back();
  }
}

}  // namespace

std::optional<Gate> Gate::load(std::string_view manifestText, json::Problems& problems) {
  const std::size_t earlier = problems.size();
  auto manifest = std::make_shared<Manifest>();
  if (auto source = manifest::readSource(manifestText, problems)) {
    loadManifest(std::move(*source), *manifest, problems);
  }
  if (problems.size() > earlier) {
    return std::nullopt;
  }
  return Gate(std::move(manifest));
}

std::string_view Gate::audienceOf(const Context& context) const {
  return context.audience ? *context.audience : manifest_->defaultAudience;
}

std::vector<const Tool*> Gate::tools(const Context& context) const {
  return manifest_->toolsOf(audienceOf(context));
}

Verdict Gate::check(std::string_view name, std::string_view arguments,
                    const Context& context) const {
  Verdict verdict = resolve(name, context);
  verdict.arguments = arguments;
  if (verdict.tool != nullptr) {
    check(verdict, context);
  }
  return verdict;
}

void Gate::check(Verdict& verdict, const Context& context) const {
  if (acceptsAsWritten(*verdict.tool, verdict.arguments, limits(), context.stage)) {
    rules::Work::Room room;
    rules::Work work(limits().work, room);
    finish(*this, verdict, context, work);
  } else {
    decide(verdict, context);
  }
}

Verdict Gate::identify(std::string_view name, const Context& context) const {
  Verdict verdict;
  const std::string_view bare = withoutAffixes(name);
  const Tool* tool = manifest_->find(bare);
  if (tool != nullptr && tool->isOpenTo(audienceOf(context))) {
    verdict.tool = tool;
    verdict.name = tool->name;
    if (bare != name) {
      json::report(verdict.repairs, "tool_name", "",
                   {"Read the name ", json::quoteText(name), " as \"", bare, "\"."});
    }
  } else {
    verdict.name = json::shorten(name, json::kMaxNameBytes);
  }
  return verdict;
}

Verdict Gate::resolve(std::string_view name, const Context& context) const {
  Verdict verdict = identify(name, context);
  if (verdict.tool != nullptr) {
    return verdict;
  }

  // From here on nothing may depend on a tool that the audience cannot see.
  std::vector<std::string_view> known;
  for (const Tool* open : tools(context)) {
    known.emplace_back(open->name);
  }
  const std::string_view bare = withoutAffixes(name);
  json::report(verdict.problems, "unknown_tool", "",
               {"There is no tool named ", json::quoteText(name), ".",
                manifest::suggest(json::prefix(bare, json::kMaxNameBytes), known)});
  return verdict;
}

void Gate::decide(Verdict& verdict, const Context& context) const {
  rules::Work work(limits().work);
  judgeArguments(verdict, limits(), context, work);
  if (!context.offset.empty()) {
    showOffset(verdict.problems, context.offset);
  }
  finish(*this, verdict, context, work);
}

bool needsContext(const Tool& tool) {
  return !tool.policy.isEmpty() || tool.run == Run::kHttp;
}

}  // namespace callgate::gate
