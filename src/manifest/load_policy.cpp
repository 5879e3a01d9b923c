// Compiles `let`, `rules`, `choices` and `preview`, and refuses what could not be enforced where
// the tool runs.
#include <algorithm>

#include "json/pointer.hpp"
#include "json/strings.hpp"
#include "json/writer.hpp"
#include "manifest/check_reads.hpp"
#include "manifest/declarations.hpp"
#include "manifest/keys.hpp"
#include "manifest/loading.hpp"
#include "manifest/message.hpp"
#include "manifest/places.hpp"

namespace callgate::manifest {
namespace {

constexpr std::string_view kKeywords[] = {"true", "false", "null", "in"};

using ProgramPointer = std::unique_ptr<rules::Program>;

constexpr rules::Kinds kDisplayable = rules::kNumbers | rules::kTexts | rules::kTimestamps;

/// Whether a value of this shape is a call from `history`, or a list of them.
bool isEarlierCall(const rules::Shape& shape) {
  rules::Work memory(0);
  const bool isList = (shape.kinds & rules::kLists) != 0;
  std::vector<std::string_view> names;
  (isList ? shape.content(rules::Type::kList, memory) : shape).addNames(names);
  return std::ranges::find(names, "values") != names.end();
}

class PolicyLoader {
 public:
  /// `tool` is null for the manifest's own `let`.
  PolicyLoader(const Node& source, Manifest& manifest, Tool* tool)
      : source_(source),
        manifest_(manifest),
        tool_(tool),
        lets_(tool != nullptr ? tool->policy.lets : manifest.lets),
        declarations_(manifest, tool),
        progress_(lets_.size(), kWaiting) {}

  void loadLets() {
    for (std::size_t position = 0; position < lets_.size(); ++position) {
      loadLet(position);
    }
  }

  void loadTool() {
    loadLets();
    json::set(tool_->resolved, "rules", json::array());
    for (const Node& rule : source_["rules"].items()) {
      if (rule.hasKeys(keys::kRule)) {
        loadRule(rule);
      }
    }
    const Node lists = source_["choices"];
    lists.is(json::Kind::kObject);
    for (const json::Member& member : json::members(lists.value())) {
      loadChoices(lists[member.first], member.first);
    }
    for (const Node& line : source_["preview"].items()) {
      if (line.hasKeys(keys::kPreviewSource)) {
        loadLine(line, tool_->policy.preview);
      }
    }
    declarations_.subject = "result";
    for (const Node& line : source_["view"].items()) {
      if (line.hasKeys(keys::kPreviewSource)) {
        loadLine(line, tool_->policy.view);
      }
    }
    declarations_.subject = {};
    const Node http = source_["run"]["http"];
    tool_->response = {loadResponse(http["failedIf"], rules::kBooleans),
                       loadResponse(http["doneIf"], rules::kBooleans),
                       loadResponse(http["value"], rules::kAnyKind)};
    for (const char* key : {"let", "choices", "preview", "view"}) {
      if (!source_[key].value().empty()) {
        json::set(tool_->resolved, key, source_[key].value());
      }
    }
  }

 private:
  enum Progress : std::uint8_t { kWaiting, kLoading, kLoaded };

  /// Reports a mistake in this part of the text at `place`.
  static void failAt(const Node& place, std::string_view text, rules::Range range,
                     std::initializer_list<std::string_view> message) {
    const std::size_t earlier = place.problems().size();
    place.fail("rule", message);
    if (place.problems().size() > earlier) {
      pointAt(place.problems().back(), text, range);
    }
  }

  /// `expected` is the kinds of value that it should give. With kBooleans alone, it is a condition.
  ProgramPointer compile(const Node& place, std::string_view text, rules::Kinds expected) {
    rules::Mistake mistake;
    ProgramPointer program =
        rules::Program::compile(text, declarations_, manifest_.loadWork, mistake, expected);
    if (program) {
      program->path = place.path();
    } else {
      failAt(place, text, mistake.range, {mistake.message});
    }
    return program;
  }

  /// A number, a boolean or null stands for itself, since YAML gives `limit: 200` as a number.
  ProgramPointer compile(const Node& place, rules::Kinds expected = rules::kAnyKind) {
    const json::Value& value = place.value();
    if (!place.isPresent() || value.is_structured()) {
      place.expected("an expression, as text");
      return nullptr;
    }
    return compile(place, value.is_string() ? std::string(place.text()) : json::write(value),
                   expected);
  }

  /// Adds what was read at `place` to `clause`, unless it cannot be had where the tool runs.
  bool admit(const Node& place, const rules::Reads& reads, Clause& clause) {
    const std::size_t earlier = place.problems().size();
    checkReads(place, reads, manifest_, tool_);
    if (place.problems().size() > earlier) {
      return false;
    }
    for (const std::string& zone : reads.zones) {
      if (json::find(manifest_.zones, zone) == nullptr) {
        json::setText(manifest_.zones, zone, place.path());
      }
    }
    clause.reads.add(reads, manifest_.loadWork);
    if (tool_ != nullptr) {
      tool_->policy.reads.add(reads, manifest_.loadWork);
    }
    if (manifest_.loadWork.exhausted()) {
      place.fail("too_large", {"The manifest's expressions and patterns are too large."});
    }
    return true;
  }

  /// The same for a program. Returns null if it is refused, so that what reads a faulty `let` is
  /// not reported as well.
  ProgramPointer admit(const Node& place, ProgramPointer program, Clause& clause) {
    if (!program || !admit(place, program->reads(), clause)) {
      return nullptr;
    }
    if (!program->conditions.empty()) {
      program->firstCondition = manifest_.conditionCount;
      manifest_.conditionCount += program->conditions.size();
      manifest_.programs.push_back(program.get());
    }
    return program;
  }

  /// If it reads `let` values that are not loaded yet, it is compiled twice: once to find them, and
  /// again when their types are known.
  void loadLet(std::size_t position) {
    if (progress_[position] != kWaiting) {
      return;
    }
    progress_[position] = kLoading;
    Clause& let = lets_[position];
    const Node place = source_["let"][let.name];
    ProgramPointer program = compile(place);
    bool readsUnloaded = false;
    for (const std::string& name : program ? program->reads().lets : rules::Names()) {
      const std::size_t other = positionOf(lets_, name);
      if (other == lets_.size()) {
        continue;
      }
      if (progress_[other] == kLoading) {
        place.fail("rule", {"This value depends on itself, through \"", name, "\"."});
        program.reset();
      }
      readsUnloaded |= progress_[other] == kWaiting;
      loadLet(other);
    }
    let.program = admit(place, program && readsUnloaded ? compile(place) : std::move(program), let);
    progress_[position] = kLoaded;
    // `history` loads only the parts of a call that expressions read. But a handler is given each
    // `let` value, so a call in one must be whole.
    if (tool_ != nullptr && let.program && !let.reads.history.empty() &&
        isEarlierCall(*let.program->shape)) {
      for (const std::string_view part : {"args", "values", "result"}) {
        rules::addOnce(tool_->policy.reads.parts, part, manifest_.loadWork);
      }
    }
  }

  /// Checks the placeholders of a message, and adds what they read to `rule`.
  void readMessage(const Node& message, Clause& rule) {
    for (const json::Member& member : json::members(message.value())) {
      if (member.second.is_string()) {
        readMessage(message[member.first], rule);
      }
    }
    const std::string_view text = json::textOf(message.value());
    for (auto found = findPlaceholder(text, 0); found;
         found = findPlaceholder(text, found->range.end)) {
      const bool isMoney = !found->currency.empty();
      readPlaceholder(message, found->range, found->name,
                      isMoney ? rules::kNumbers : rules::kScalars, rule);
      if (isMoney && !isCurrencyCode(found->currency)) {
        readPlaceholder(message, found->range, found->currency, rules::kTexts, rule);
      }
    }
  }

  void readPlaceholder(const Node& message, rules::Range range, std::string_view name,
                       rules::Kinds expected, Clause& rule) {
    const std::string_view text = json::textOf(message.value());
    const auto let = declarations_.findLet(name);
    if (!let) {
      failAt(message, text, range,
             {"A message shows only what is named under \"let\", and ", json::quoteText(name),
              " is not.", suggest(name, declarations_.letNames())});
    } else if (let->program != nullptr && !let->program->shape->mayBe(expected)) {
      failAt(message, text, range,
             {"This cannot show \"", name, "\", which is ",
              rules::describe(let->program->shape->kinds), "."});
    } else if (const auto named = admit(message, compile(message, name, rules::kAnyKind), rule)) {
      addShown(named->reads());
    }
  }

  /// Notes what is read for display, which `callgate lint` looks at for leaks.
  void addShown(const rules::Reads& reads) { tool_->policy.shown.add(reads, manifest_.loadWork); }

  void checkOnce(const Node& rule) const {
    if (rule.has("require")) {
      rule["once"].fail("conflict", {R"(A rule has "require" or "once". Make this two rules.)"});
    } else if (tool_->effect == Effect::kRead) {
      rule["once"].fail("conflict", {R"("once" is for a write, and this tool is a read.)"});
    } else if (tool_->run == Run::kPage) {
      rule["once"].fail("conflict", {R"(Only the server keeps the values of "once", and this tool )"
                                     "runs in the page."});
    }
  }

  void loadRule(const Node& source) {
    Clause& rule = tool_->policy.rules.emplace_back();
    rule.isOnce = source.has("once");
    const char* const key = rule.isOnce ? "once" : "require";
    const Node require = source.required(key);
    const Node message = source.required("message");
    rule.text = loadText(message, "a sentence that tells the model what is wrong");
    rule.isPrivate = source["private"].flag();
    const std::string_view otherwise = source["otherwise"].word(choices::kOtherwise, "deny");
    rule.escalates = otherwise == "staff";
    rule.isLogged = otherwise == "log";
    if (tool_->run == Run::kPage && rule.isPrivate) {
      source["private"].fail("conflict", {"A private rule never reaches the page, so nothing would "
                                          "enforce it on a tool that runs there."});
    }
    if (tool_->run == Run::kPage && rule.escalates) {
      source["otherwise"].fail("conflict",
                               {"Staff cannot hold back a tool that runs in the page."});
    }
    if (tool_->run == Run::kPage && rule.isLogged) {
      source["otherwise"].fail("conflict", {"A rule that only logs never reaches the page, so "
                                            "nothing would try it on a tool that runs there."});
    }
    if (rule.isOnce) {
      checkOnce(source);
    }
    if (require.is(json::Kind::kString)) {
      rule.program = admit(
          require, compile(require, rule.isOnce ? kDisplayable | rules::kLists : rules::kBooleans),
          rule);
    }
    readMessage(message, rule);

    json::Value& resolved = json::push(
        *json::find(tool_->resolved, "rules"),
        json::object(
            {{key, require.value()}, {"message", rule.text}, {"private", rule.isPrivate}}));
    if (otherwise != "deny") {
      json::setText(resolved, "otherwise", otherwise);
    }
  }

  void loadChoices(const Node& source, std::string_view pointer) {
    Clause& choices = tool_->policy.choices.emplace_back();
    choices.name = pointer;
    const auto tokens = json::splitPointer(pointer);
    if (!tokens || tokens->empty()) {
      source.fail("invalid", {R"(Expected a JSON Pointer such as "/pickup" as the key.)"});
    } else if (const std::string why = whyNotInInput(*tool_, *tokens); !why.empty()) {
      source.fail("invalid", {why});
    }
    choices.program = admit(source, compile(source, rules::kLists), choices);
    addShown(choices.reads);
  }

  /// An expression of `run.http`. It is evaluated after the request, when no record is fetched, so
  /// it has records only as the values of the tool's own `let`.
  ProgramPointer loadResponse(const Node& source, rules::Kinds expected) {
    if (!source.is(json::Kind::kString)) {
      return nullptr;
    }
    declarations_.subject = "response";
    ProgramPointer program = compile(source, expected);
    // A second compilation finds what it reads other than through those.
    declarations_.hidesOwnLets = true;
    if (const auto direct = program ? compile(source, expected) : nullptr;
        direct && needsHost(direct->reads())) {
      source.fail("conflict", {R"(This cannot read a record, "calls" or a named time zone. Put )"
                               R"(what it needs in the tool's "let".)"});
    }
    declarations_.hidesOwnLets = false;
    declarations_.subject = {};
    return program;
  }

  /// Refuses a wrong key in the item, or list of items, that `program` builds.
  static void checkItemKeys(const Node& place, rules::Program& program) {
    const rules::Shape& given = *program.shape;
    const rules::Shape& item =
        given.usable() == rules::kLists ? given.content(rules::Type::kList, program.memory) : given;
    std::vector<std::string_view> names;
    if (item.origin == rules::Origin::kComputed) {
      item.addNames(names);
    }
    for (const std::string_view name : names) {
      if (std::ranges::find(kItemKeys, name) == std::end(kItemKeys)) {
        return place.fail("rule", {"An item has no key \"", name, "\".", suggest(name, kItemKeys)});
      }
    }
  }

  void loadLine(const Node& source, Clauses& lines) {
    Clause& line = lines.emplace_back();
    line.text = loadText(source.required("label"), "text, or text by language");
    const Node value = source.required("value");
    const rules::Kinds scalars = source.has("currency") ? rules::kNumbers : kDisplayable;
    line.program = admit(value, compile(value, scalars | rules::kMaps | rules::kLists), line);
    if (line.program) {
      checkItemKeys(value, *line.program);
    }
    if (const Node currency = source["currency"]; currency.is(json::Kind::kString)) {
      const std::string_view text = currency.text();
      const std::string expression =
          isCurrencyCode(text) ? json::quoteText(text) : std::string(text);
      line.currency = admit(currency, compile(currency, expression, rules::kTexts), line);
    }
    addShown(line.reads);
  }

  const Node& source_;
  Manifest& manifest_;
  Tool* tool_;
  Clauses& lets_;
  Declarations declarations_;
  /// The Progress of each `let`.
  std::vector<std::uint8_t> progress_;
};

}  // namespace

Clauses nameLets(const Node& source, const Manifest& manifest) {
  Clauses lets;
  source.is(json::Kind::kObject);
  if (json::members(source.value()).size() > json::kMaxLets) {
    source.fail("too_large", {"Expected at most ", json::count(json::kMaxLets), " values."});
    return lets;
  }
  for (const json::Member& member : json::members(source.value())) {
    const std::string& name = member.first;
    const auto isName = [&](std::string_view taken) { return taken == name; };
    if (!isWord(name, "_") || json::isDigit(name[0])) {
      source[name].fail("invalid",
                        {"Expected a name of letters, digits and _, such as total_due."});
    } else if (std::ranges::any_of(rules::kVariables, isName) ||
               std::ranges::any_of(kKeywords, isName) ||
               positionOf(manifest.lets, name) < manifest.lets.size()) {
      source[name].fail("duplicate", {"The name \"", name, "\" already means something here."});
    } else {
      lets.emplace_back().name = name;
    }
  }
  return lets;
}

void loadPolicies(const Node& top, std::span<const Node> tools, Manifest& manifest) {
  PolicyLoader(top, manifest, nullptr).loadLets();
  for (std::size_t position = 0; position < tools.size(); ++position) {
    PolicyLoader(tools[position], manifest, &manifest.tools[position]).loadTool();
  }
  requireAudiences(tools, manifest);
}

}  // namespace callgate::manifest
