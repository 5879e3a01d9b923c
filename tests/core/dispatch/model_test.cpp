// Random events, thrown at calls. The model is what a host and its people have seen: how often the
// call was started, and which preview the visitor agreed to.
#include <algorithm>
#include <random>
#include <set>

#include "support.hpp"

using namespace callgate;
using namespace callgate::test;

namespace {

using Random = std::mt19937;

const char* pick(Random& random, std::initializer_list<const char*> options) {
  return *(options.begin() + random() % options.size());
}

std::string randomVerdict(Random& random) {
  const char* problems = pick(random, {"", "", "", "", "", "", "", R"({"code":"rule"})",
                                       R"({"code":"limit"})", R"({"code":"lookup_failed"})"});
  return json::concat({R"({"decision":")",
                       pick(random, {"allow", "confirm", "confirm", "confirm", "deny"}),
                       R"(","problems":[)", problems, R"(],"arguments":)",
                       pick(random, {R"("{}")", R"("{\"n\":1}")"}),
                       pick(random, {"", R"(,"confirmBy":"visitor")", R"(,"confirmBy":"visitor")",
                                     R"(,"confirmBy":"staff","escalation":[{}])"}),
                       R"(,"preview":{"id":")", pick(random, {"a", "a", "a", "b"}), R"("}})"});
}

std::string randomEvent(Random& random, bool isFirst) {
  const char* type = pick(random, {"proposed",  "confirmed", "confirmed", "confirmed", "confirmed",
                                   "approved",  "approved",  "approved",  "declined",  "rejected",
                                   "returned",  "refused",   "threw",     "timed_out", "overdue",
                                   "redefined", "abandoned", "settled",   "edited",    "other"});
  const auto flag = [&] { return pick(random, {"true", "false"}); };
  return json::concat(
      {R"({"type":")", isFirst ? "proposed" : type, R"(","verdict":)", randomVerdict(random),
       R"(,"hasStaff":)", pick(random, {"true", "true", "false"}),
       pick(random, {"", R"(,"preview":"a")", R"(,"preview":"a")", R"(,"preview":"b")"}),
       pick(random, {"", "", "", R"(,"behind":"running")", R"(,"behind":"unknown")"}),
       R"(,"mayWait":)", flag(), R"(,"isFinal":)", flag(), R"(,"happened":)", flag(),
       R"(,"didNothing":)", flag(), "}"});
}

bool isOneOf(std::string_view status, std::initializer_list<std::string_view> statuses) {
  return std::ranges::find(statuses, status) != statuses.end();
}

struct Model {
  /// Applies an event, and answers what it broke, or "".
  std::string take(Life& life, const std::string& eventText) {
    const json::Value event = parse(eventText);
    const std::string before = json::write(life.call());
    const std::string from = life.status();
    const std::string party = textIn(life.call(), "confirmBy");
    life.take(eventText, "1");
    if (life.status() != from) {
      moves.insert(from + ">" + life.status());
    }
    if (party == "visitor" && textIn(life.call(), "confirmBy") == "staff") {
      agreed = textIn(event, "preview");
    }
    const bool acts = !life.action().empty() && life.action() != "wait";
    if (life.action() == "wait" && !json::isTrue(json::member(event, "mayWait"))) {
      return "waits past the bound";
    }
    if (textIn(event, "type") == "edited") {
      return life.status() == from && life.action().empty() ? "" : "an edit moves the call";
    }
    if (life.entry().is_null() && (json::write(life.call()) != before || acts)) {
      return "changed without an entry";
    }
    if (life.action() == "run") {
      return takeStart(event, party);
    }
    const bool hasEffect = isOneOf(life.status(), {"running", "done", "failed", "unknown"});
    return hasEffect && starts == 0 ? "has an effect without a start" : "";
  }

  std::string takeStart(const json::Value& event, const std::string& party) {
    const json::Value& verdict = json::member(event, "verdict");
    if (++starts > 1) {
      return "started twice";
    }
    if (textIn(verdict, "decision") == "deny" || !json::member(verdict, "problems").empty()) {
      return "started though refused";
    }
    if (!textIn(event, "behind").empty()) {
      return "started out of turn";
    }
    if (party.empty()) {
      return textIn(verdict, "confirmBy").empty() ? "" : "started unconfirmed";
    }
    const std::string id = textIn(json::member(verdict, "preview"), "id");
    const bool byParty = textIn(event, "type") == (party == "staff" ? "approved" : "confirmed");
    const bool asShown =
        id == textIn(event, "preview") && (party != "staff" || agreed.value_or(id) == id);
    return byParty && asShown ? "" : "started on what was not agreed";
  }

  std::set<std::string>& moves;
  int starts = 0;
  std::optional<std::string> agreed = {};
};

}  // namespace

TEST_CASE("whatever happens, a call starts at most once, as agreed, and ends") {
  const gate::Gate gate = loaded(R"({"tools": [
    {"name": "look", "description": "Looks.", "effect": "read", "inputSchema": {"type": "object"}},
    {"name": "book", "description": "Books.", "inputSchema": {"type": "object"}}]})");
  Random random(7);
  std::set<std::string> moves;

  for (int round = 0; round < 2000; ++round) {
    const std::string name = pick(random, {"look", "book", "book"});
    Life life(gate, gate.check(name, "{}"));
    Model model{moves};
    std::string story;
    for (auto left = 1 + random() % 10; left > 0; --left) {
      const std::string event = randomEvent(random, story.empty());
      story += event + '\n';
      if (const std::string broken = model.take(life, event); !broken.empty()) {
        FAIL(name << ' ' << broken << ":\n" << story);
      }
    }

    // Time and staff are enough to end any call.
    INFO(story);
    life.take(R"({"type":"proposed"})");
    life.take(R"({"type":"overdue"})");
    REQUIRE((name == "book" || life.status() != "unknown"));
    life.take(R"({"type":"settled"})");
    REQUIRE(isOneOf(life.status(), {"done", "failed", "denied", "declined", "expired"}));
  }

  CHECK(moves == std::set<std::string>{">denied", ">needs_confirmation", ">running",
                                       "needs_confirmation>running", "needs_confirmation>denied",
                                       "needs_confirmation>declined", "needs_confirmation>expired",
                                       "running>done", "running>failed", "running>unknown",
                                       "unknown>done", "unknown>failed", "done>failed",
                                       "failed>done"});
}
