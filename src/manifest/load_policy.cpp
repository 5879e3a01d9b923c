// Compiles `let`, `rules`, `choices` and `preview`, and refuses what could not be enforced where
// the tool runs.
#include <algorithm>

#include "json/pointer.hpp"
#include "json/strings.hpp"
#include "json/writer.hpp"
#include "manifest/declarations.hpp"
#include "manifest/keys.hpp"
#include "manifest/loading.hpp"

namespace callgate::manifest {
namespace {

constexpr std::string_view kOtherwise[] = {"deny", "staff"};
constexpr std::string_view kKeywords[] = {"true", "false", "null", "in"};

using ProgramPointer = std::unique_ptr<rules::Program>;

/// Whether everyone who may call `tool` may also know of `other`.
bool isAlwaysSeenWith(const Tool& other, const Tool& tool) {
  const auto seesOther = [&](const std::string& audience) { return other.isOpenTo(audience); };
  return tool.isForEveryone ? other.isForEveryone : std::ranges::all_of(tool.audiences, seesOther);
}

bool isCurrencyCode(std::string_view text) {
  return text.size() == 3 && std::ranges::all_of(text, [](char c) { return c >= 'A' && c <= 'Z'; });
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
    const Node choices = source_["choices"];
    choices.is(json::Kind::kObject);
    for (const json::Member& member : json::members(choices.value())) {
      loadChoices(choices[member.first], member.first);
    }
    for (const Node& line : source_["preview"].items()) {
      if (line.hasKeys(keys::kPreviewSource)) {
        loadLine(line);
      }
    }
    const Node http = source_["run"]["http"];
    tool_->response = {loadResponse(http["failedIf"]), loadResponse(http["doneIf"]),
                       loadResponse(http["value"])};
    for (const char* key : {"let", "choices", "preview"}) {
      if (!source_[key].value().empty()) {
        json::set(tool_->resolved, key, source_[key].value());
      }
    }
  }

 private:
  // What has become of each `let`.
  static constexpr char kWaiting = 'w';
  static constexpr char kLoading = 'l';
  static constexpr char kLoaded = 'd';

  ProgramPointer compile(const Node& place, std::string_view text) {
    std::string error;
    ProgramPointer program =
        rules::Program::compile(text, declarations_, manifest_.patternWork, error);
    if (!program) {
      place.fail("rule", {error});
    }
    return program;
  }

  /// A number, a boolean or null stands for itself, since YAML gives `limit: 200` as a number.
  ProgramPointer compile(const Node& place) {
    const json::Value& value = place.value();
    if (!place.isPresent() || value.is_structured()) {
      place.expected("an expression, as text");
      return nullptr;
    }
    return compile(place, value.is_string() ? std::string(place.text()) : json::write(value));
  }

  /// Adds what was read at `place` to `clause`, unless it cannot be had where the tool runs.
  bool admit(const Node& place, const rules::Reads& reads, Clause& clause) {
    const std::size_t earlier = place.problems().size();
    checkReads(place, reads);
    if (place.problems().size() > earlier) {
      return false;
    }
    for (const std::string& zone : reads.zones) {
      if (json::find(manifest_.zones, zone) == nullptr) {
        json::set(manifest_.zones, zone, json::string(place.path()));
      }
    }
    clause.reads.add(reads, manifest_.patternWork);
    if (tool_ != nullptr) {
      tool_->policy.reads.add(reads, manifest_.patternWork);
    }
    if (manifest_.patternWork.exhausted()) {
      place.fail("too_large", {"The manifest's expressions and patterns are too large."});
    }
    return true;
  }

  /// Keeps only a program that is admitted, so that a faulty `let` is reported once.
  ProgramPointer admit(const Node& place, ProgramPointer program, Clause& clause) {
    return program && admit(place, program->reads(), clause) ? std::move(program) : nullptr;
  }

  void checkReads(const Node& place, const rules::Reads& reads) const {
    const auto refuse = [&](std::string_view name, std::string_view why) {
      place.fail("conflict", {"This cannot read \"", name, "\"", why});
    };
    const bool isInPage = tool_ != nullptr && tool_->run == Run::kPage;
    for (const std::string& name : reads.lookups) {
      const Tool& target = *manifest_.find(name);
      if (target.effect != Effect::kRead) {
        refuse(name, R"(: only a tool with "effect": "read" can be looked up.)");
      } else if (tool_ != nullptr && (target.run == Run::kPage) != isInPage) {
        refuse(name, ": one runs in the page, and the other on the server.");
      } else if (target.requestNeedsValues) {
        refuse(name, R"(, whose request needs its "let" values: a look-up computes none.)");
      }
    }
    if (tool_ == nullptr && (reads.allArguments || !reads.arguments.empty())) {
      refuse("args", R"(, since it is for every tool. Move it to a tool's own "let".)");
    }
    if (isInPage && !reads.history.empty()) {
      refuse("history", ", which only the server has, for a tool that runs in the page.");
    }
    for (const rules::Names* names : {&reads.tools, &reads.history}) {
      for (const std::string& name : *names) {
        const Tool* named = manifest_.find(name);
        if (named == nullptr || tool_ == nullptr) {
          continue;
        }
        if (!isInPage && named->run == Run::kPage) {
          refuse(name, ": it runs in the page, and the server does not count what a page reports.");
        } else if (isInPage && !isAlwaysSeenWith(*named, *tool_)) {
          refuse(name, ": it goes to the page, and not all of its callers see that tool.");
        }
      }
    }
  }

  /// The first compilation only finds the values that it reads. They are loaded before the second.
  void loadLet(std::size_t position) {
    if (progress_[position] != kWaiting) {
      return;
    }
    progress_[position] = kLoading;
    Clause& let = lets_[position];
    const Node place = source_["let"][let.name];
    ProgramPointer program = compile(place);
    bool isStale = false;
    for (const std::string& name : program ? program->reads().lets : rules::Names()) {
      const std::size_t other = positionOf(lets_, name);
      if (other == lets_.size()) {
        continue;
      }
      if (progress_[other] == kLoading) {
        place.fail("rule", {"This value depends on itself, through \"", name, "\"."});
        program.reset();
      }
      isStale |= progress_[other] == kWaiting;
      loadLet(other);
    }
    let.program = admit(place, program && isStale ? compile(place) : std::move(program), let);
    progress_[position] = kLoaded;
  }

  /// A rule reads whatever its message names.
  void readMessage(const Node& message, Clause& rule) {
    const std::string text = json::write(message.value());
    for (const std::string_view name : declarations_.fieldsAt({"let"})) {
      if (text.find(json::concat({"{", name, "}"})) != std::string::npos) {
        if (const auto named = admit(message, compile(message, name), rule)) {
          show(named->reads());
        }
      }
    }
  }

  void show(const rules::Reads& reads) { tool_->policy.shown.add(reads, manifest_.patternWork); }

  void checkOnce(const Node& rule) const {
    if (rule["require"].isPresent()) {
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
    rule.isOnce = source["once"].isPresent();
    const char* const key = rule.isOnce ? "once" : "require";
    const Node require = source.required(key);
    const Node message = source.required("message");
    rule.text = loadText(message, "a sentence that tells the model what is wrong");
    rule.isPrivate = source["private"].flag();
    rule.escalates = source["otherwise"].choice(kOtherwise, 0) == 1;
    if (tool_->run == Run::kPage && rule.isPrivate) {
      source["private"].fail("conflict", {"A private rule never reaches the page, so nothing would "
                                          "enforce it on a tool that runs there."});
    }
    if (tool_->run == Run::kPage && rule.escalates) {
      source["otherwise"].fail("conflict",
                               {"Staff cannot hold back a tool that runs in the page."});
    }
    if (rule.isOnce) {
      checkOnce(source);
    }
    if (require.is(json::Kind::kString)) {
      rule.program = admit(require, compile(require), rule);
    }
    readMessage(message, rule);

    json::Value& resolved = json::push(*json::find(tool_->resolved, "rules"),
                                       json::object({{key, require.value()},
                                                     {"message", rule.text},
                                                     {"private", json::boolean(rule.isPrivate)}}));
    if (rule.escalates) {
      json::set(resolved, "otherwise", json::string("staff"));
    }
  }

  void loadChoices(const Node& source, std::string_view pointer) {
    Clause& choices = tool_->policy.choices.emplace_back();
    choices.name = pointer;
    const auto tokens = json::splitPointer(pointer);
    if (!tokens || tokens->empty()) {
      source.fail("invalid", {R"(Expected a JSON Pointer such as "/pickup" as the key.)"});
    } else if (const std::string why = whyMissing(*tool_, *tokens); !why.empty()) {
      source.fail("invalid", {why});
    }
    choices.program = admit(source, compile(source), choices);
    show(choices.reads);
  }

  /// An expression of `run.http`. It is evaluated after the request, when no record is fetched, so
  /// it has records only as the values of the tool's own `let`.
  ProgramPointer loadResponse(const Node& source) {
    if (!source.is(json::Kind::kString)) {
      return nullptr;
    }
    declarations_.subject = "response";
    ProgramPointer program = compile(source);
    declarations_.subject = {};
    if (!program) {
      return nullptr;
    }
    const bool hasRecalled =
        std::ranges::any_of(program->reads().lets, [&](const std::string& name) {
          const std::size_t position = positionOf(lets_, name);
          return position < lets_.size() && needsHost(lets_[position].reads);
        });
    if (needsHost(program->reads()) && !hasRecalled) {
      source.fail("conflict", {R"(This cannot read a record, "calls" or a named time zone. Put )"
                               R"(what it needs in the tool's "let".)"});
    }
    return program;
  }

  void loadLine(const Node& source) {
    Clause& line = tool_->policy.preview.emplace_back();
    line.text = loadText(source.required("label"), "text, or text by language");
    const Node value = source.required("value");
    line.program = admit(value, compile(value), line);
    if (const Node currency = source["currency"]; currency.is(json::Kind::kString)) {
      const std::string_view text = currency.text();
      const std::string expression =
          isCurrencyCode(text) ? json::quoteText(text) : std::string(text);
      line.currency = admit(currency, compile(currency, expression), line);
    }
    show(line.reads);
  }

  const Node& source_;
  Manifest& manifest_;
  Tool* tool_;
  Clauses& lets_;
  Declarations declarations_;
  std::string progress_;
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
}

}  // namespace callgate::manifest
