// One tool of a manifest: its keys, their defaults, and the combinations that cannot be enforced.
#include "json/pointer.hpp"
#include "json/strings.hpp"
#include "json/writer.hpp"
#include "manifest/builtins.hpp"
#include "manifest/keys.hpp"
#include "manifest/loading.hpp"
#include "manifest/result_pointers.hpp"

namespace callgate::manifest {
namespace {

/// Reads `setting` from the object `from`, and sets it in `to`.
std::int64_t copyNumber(const Node& from, const Setting& setting, json::Value& to) {
  const auto number = static_cast<std::int64_t>(from.number(setting));
  json::set(to, setting.key, json::integer(number));
  return number;
}

class ToolLoader {
 public:
  ToolLoader(const Node& source, const Manifest& manifest, Tool& tool)
      : source_(source), manifest_(manifest), tool_(tool) {}

  void load() {
    loadBuiltin();
    loadName();
    tool_.description = requiredKey("description").text();
    json::setText(tool_.resolved, "description", tool_.description);
    loadSchema();
    tool_.output = manifest::loadSchema(source_["outputSchema"], manifest_);
    loadAccess();
    loadHold();
    loadTitle();
    loadLimit();
    tool_.coerce = source_["coerce"].flag();
    keep("coerce", json::boolean(tool_.coerce));
    loadPersonal();
    loadAskVisitor();
    tool_.policy.lets = nameLets(source_["let"], manifest_);
    keep("run", loadRun(key("run"), manifest_, tool_));
    loadResult();
    loadTimes();
    checkWhereItRuns();
  }

 private:
  /// A key of the tool, or of its built-in if the manifest leaves it out.
  Node key(std::string_view name) {
    const Node own = source_[name];
    return own.isPresent() ? own : Node(json::find(builtin_, name), own.path(), own.problems());
  }

  /// A key that only a built-in may leave out.
  Node requiredKey(std::string_view name) {
    return source_.has("builtin") ? key(name) : source_.required(name);
  }

  /// Adds a key, with its default filled in, to `tool_.resolved`.
  void keep(std::string_view name, const json::Value& value) {
    json::set(tool_.resolved, name, value);
  }

  void loadBuiltin() {
    const std::string_view builtin = source_["builtin"].word(choices::kBuiltin, "");
    if (!builtin.empty()) {
      builtin_ = builtinDefinition(builtin);
      json::setText(tool_.resolved, "builtin", builtin);
    }
    if (builtin == "verify") {
      for (const std::string_view name : kFixedVerifyKeys) {
        if (!json::equal(key(name).value(), json::member(builtin_, name))) {
          key(name).fail("conflict", {R"(This key of "verify" cannot be changed.)"});
        }
      }
    }
  }

  void loadName() {
    const Node name = requiredKey("name");
    tool_.name = json::textOf(name.value());
    if (!isWord(tool_.name, "_-", 64) || json::isDigit(tool_.name[0]) || tool_.name[0] == '-') {
      name.expected(
          "a name that every provider accepts (up to 64 letters, digits, _ and -, starting with "
          "a letter or _)");
    }
    json::setText(tool_.resolved, "name", tool_.name);
  }

  void loadSchema() {
    const Node node = requiredKey("inputSchema");
    tool_.schema = manifest::loadSchema(node, manifest_);
    if (tool_.schema &&
        (tool_.schema->outline({}).kinds & schema::bitOf(json::Kind::kObject)) == 0) {
      node.fail("invalid", {"Arguments are always an object, and this schema allows none."});
    }
  }

  void loadAccess() {
    const std::size_t effect = key("effect").choice(kEffects, static_cast<int>(Effect::kWrite));
    tool_.effect = static_cast<Effect>(effect);
    json::setText(tool_.resolved, "effect", kEffects[effect]);

    const Node audiences = key("audiences");
    for (const Node& audience : audiences.items()) {
      if (tool_.audiences.emplace_back(json::textOf(audience.value())).empty()) {
        audience.expected("the name of an audience");
      }
    }
    tool_.isForEveryone = !audiences.isPresent();
    if (audiences.isPresent()) {
      keep("audiences", audiences.value());
    }
    if (tool_.effect == Effect::kDestructive && tool_.isOpenTo("public")) {
      audiences.fail("conflict", {R"(A destructive tool cannot be open to "public". List the )"
                                  R"("audiences" that may call it.)"});
    }

    const Confirm usual = tool_.effect == Effect::kRead ? Confirm::kNone : Confirm::kVisitor;
    const std::size_t confirm = key("confirm").choice(kConfirms, static_cast<std::size_t>(usual));
    tool_.confirm = static_cast<Confirm>(confirm);
    json::setText(tool_.resolved, "confirm", kConfirms[confirm]);
  }

  void loadHold() {
    const Node hold = source_["hold"];
    if (!hold.isPresent()) {
      return;
    }
    tool_.isHeld = hold.flag();
    keep("hold", json::boolean(tool_.isHeld));
    if (tool_.effect != Effect::kRead) {
      hold.fail("conflict", {R"("hold" belongs on the read that a write looks up.)"});
    }
  }

  /// "book_repair" and "bookRepair" both give "Book repair".
  std::string titleFromName() const {
    std::string title;
    char previous = '_';
    for (const char c : tool_.name) {
      const bool isSeparator = c == '_' || c == '-';
      const bool startsWord =
          previous == '_' || previous == '-' || (c >= 'A' && c <= 'Z' && previous >= 'a');
      if (!isSeparator) {
        title += startsWord && !title.empty() ? " " : "";
        title += c;
      }
      previous = c;
    }
    title = title.empty() ? tool_.name : lowerCase(title);
    if (!title.empty() && title[0] >= 'a') {
      title[0] = static_cast<char>(title[0] - 'a' + 'A');
    }
    return title;
  }

  void loadTitle() {
    const Node title = key("title");
    keep("title", title.isPresent() ? loadText(title, "text, or text by language")
                                    : json::string(titleFromName()));
  }

  void loadLimit() {
    const Node limit = source_["limit"];
    limit.hasKeys(keys::kCallLimit);
    json::Value& resolved = json::set(tool_.resolved, "limit", json::Value());
    tool_.limit = {copyNumber(limit, settings::kPerSession, resolved),
                   copyNumber(limit, settings::kPerMinute, resolved),
                   copyNumber(limit, settings::kPerDay, resolved)};
  }

  /// The tokens of a JSON Pointer, or nothing and a problem.
  static std::optional<std::vector<std::string>> loadPointer(const Node& pointer) {
    auto tokens = json::splitPointer(json::textOf(pointer.value()));
    if (!pointer.value().is_string() || !tokens) {
      pointer.expected(R"(a JSON Pointer such as "/items/*/name")");
      return std::nullopt;
    }
    return tokens;
  }

  /// A misspelt pointer would leave the data unmasked, so it is an error. A built-in's own pointer
  /// is left out if the owner's schema drops the property.
  void loadPersonal() {
    json::Value kept = json::array();
    for (const Node& pointer : key("personal").items()) {
      const auto tokens = loadPointer(pointer);
      if (!tokens) {
        continue;
      }
      const bool isResult = !tokens->empty() && tokens->front() == "result";
      const std::string why = isResult ? whyNotInOutput(tool_, std::span(*tokens).subspan(1))
                                       : whyNotInInput(tool_, *tokens);
      if (why.empty()) {
        json::push(kept, pointer.value());
      } else if (source_.has("personal")) {
        pointer.fail("invalid", {why});
      }
    }
    keep("personal", kept);
  }

  void loadAskVisitor() {
    const Node list = key("askVisitor");
    for (const Node& property : list.items()) {
      if (property.is(json::Kind::kString)) {
        requireProperty(property, tool_, tool_.askVisitor.emplace_back(property.text()));
        if (tool_.schema && tool_.schema->outline({&tool_.askVisitor.back(), 1}).isReadOnly) {
          property.fail("conflict", {R"(The visitor cannot type a value that is "readOnly".)"});
        }
      }
    }
    if (!tool_.askVisitor.empty() && tool_.confirm != Confirm::kVisitor) {
      list.fail("conflict", {R"("askVisitor" needs a card to type in: set "confirm": "visitor".)"});
    }
    keep("askVisitor", list.isPresent() ? list.value() : json::array());
  }

  json::Value loadResultPointers(const Node& list) const {
    json::Value pointers = json::array();
    for (const Node& pointer : list.items()) {
      json::push(pointers, pointer.value());
      const auto tokens = loadPointer(pointer);
      if (!tokens || isForRefusals(tool_, *tokens)) {
        continue;
      }
      if (const std::string why = whyNotInOutput(tool_, *tokens); !why.empty()) {
        pointer.fail("invalid", {why});
      }
    }
    return pointers;
  }

  void loadResult() {
    const Node result = key("result");
    result.hasKeys(keys::kResultPolicy);
    json::Value model = loadResultPointers(result["model"]);
    // No caller gets the response of a tool that is only looked up.
    const bool isOnlyLookedUp =
        tool_.run == Run::kHttp && !tool_.isForEveryone && tool_.audiences.empty();
    if (!result.has("model") && !result.has("page") && !isOnlyLookedUp) {
      json::pushText(model, "");
      if (tool_.run == Run::kHttp) {
        result.fail("required", {R"(An http tool must list what may be seen of the response: )"
                                 R"("result": {"model": ["/field"]}, or [""] for all of it.)"});
      }
    }
    Setting size = settings::kMaxBytes;
    size.byDefault = manifest_.limits.resultBytes;
    const std::size_t maxBytes = result.number(size);
    keep("result", json::object({{"model", std::move(model)},
                                 {"page", loadResultPointers(result["page"])},
                                 {"maxBytes", maxBytes}}));
  }

  void loadTimes() {
    copyNumber(source_, settings::kTimeoutMs, tool_.resolved);
    if (source_.has("backgroundAfterMs")) {
      copyNumber(source_, settings::kBackgroundAfterMs, tool_.resolved);
    }
  }

  void checkWhereItRuns() {
    if (builtin_.is_object() && (tool_.run == Run::kPage || tool_.run == Run::kHttp)) {
      key("run").fail("conflict",
                      {"A built-in is stored by the server, and can add only a webhook."});
    }
    if (tool_.run != Run::kPage) {
      return;
    }
    if (tool_.confirm == Confirm::kStaff) {
      key("confirm").fail("conflict", {"Staff cannot hold back a tool that runs in the page."});
    }
    if (const Node background = source_["backgroundAfterMs"]; background.isPresent()) {
      background.fail("conflict", {"A tool that runs in the page cannot go on in the background."});
    }
  }

  const Node& source_;
  const Manifest& manifest_;
  Tool& tool_;
  json::Value builtin_;
};

}  // namespace

void loadTool(const Node& source, const Manifest& manifest, Tool& tool) {
  if (source.hasKeys(keys::kTool)) {
    ToolLoader(source, manifest, tool).load();
  }
}

std::string whyNotInInput(const Tool& tool, std::vector<std::string> tokens) {
  for (std::size_t depth = 0; tool.schema && depth < tokens.size(); ++depth) {
    const schema::Outline parent = tool.schema->outline(std::span(tokens).first(depth));
    std::string& token = tokens[depth];
    if (parent.declares(token)) {
      continue;
    }
    if ((parent.kinds & schema::bitOf(json::Kind::kArray)) != 0 && json::canNameItem(token)) {
      token = "*";
      continue;
    }
    const bool isOpen = token == "*" || parent.isOpen;
    if ((parent.kinds & schema::bitOf(json::Kind::kObject)) != 0 && isOpen) {
      break;
    }
    return json::concat({"The inputSchema has no ", json::quoteText(token), " there.",
                         suggest(token, parent.properties())});
  }
  return "";
}

json::Value loadText(const Node& source, std::string_view what) {
  for (const auto& [language, text] : json::members(source.value())) {
    if (!isWord(language, "-") || json::textOf(text).empty()) {
      source[language].expected(R"(text under a language tag such as "fr" or "en-GB")");
    }
  }
  if (json::members(source.value()).empty() && json::textOf(source.value()).empty()) {
    source.expected(what);
  }
  return source.value();
}

void requireProperty(const Node& place, const Tool& tool, std::string_view property) {
  if (!tool.schema) {
    return;
  }
  const schema::Outline top = tool.schema->outline({});
  if (!top.declares(property)) {
    place.fail("invalid", {"The inputSchema declares no property ", json::quoteText(property), ".",
                           suggest(property, top.properties())});
  }
}

}  // namespace callgate::manifest
