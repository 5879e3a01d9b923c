#include "privacy/mask.hpp"

#include "json/reader.hpp"
#include "json/strings.hpp"
#include "json/writer.hpp"
#include "privacy/contacts.hpp"
#include "privacy/echoes.hpp"
#include "privacy/selection.hpp"

namespace callgate::privacy {
namespace {

/// Refused arguments are masked too, so both of two equal keys must be seen.
json::Value readArguments(std::string_view text) {
  return json::read(text, {.reading = json::Reading::kLenient}).value_or(json::Value());
}

/// Hides `property` where it holds `typed`. This finds the echo of a yes or no, which has no text.
void hideProperty(json::Value& value, std::string_view property, const json::Value& typed) {
  for (json::Value& item : json::editItems(value)) {
    hideProperty(item, property, typed);
  }
  for (auto& [key, content] : json::editMembers(value)) {
    if (key == property && json::equal(content, typed)) {
      content = json::string(kHidden);
    }
    hideProperty(content, property, typed);
  }
}

void hideSelected(json::Value& value, const Selection& selection, Echoes& echoes) {
  if (selection.isEmpty()) {
    return;
  }
  // Where a refused call has text in place of a structure, the personal part is in that text.
  if (selection.isWhole() || value.is_string()) {
    echoes.add(value);
    value = json::string(kHidden);
  }
  std::size_t index = 0;
  for (json::Value& item : json::editItems(value)) {
    hideSelected(item, selection.step(json::count(index++)), echoes);
  }
  for (auto& [key, content] : json::editMembers(value)) {
    hideSelected(content, selection.step(key), echoes);
  }
}

/// A problem keeps its shape and code, so that the journal can still say why a call was refused.
void hideInProblems(json::Value& problems, Echoes& echoes) {
  for (json::Value& problem : json::editItems(problems)) {
    for (auto& [key, content] : json::editMembers(problem)) {
      if (key != "code" && key != "rule") {
        echoes.hideIn(content);
      }
    }
  }
}

void hideInResults(json::Value& related, const json::Value& tree, Echoes& echoes) {
  const json::Value* pointers = json::find(tree, "result");
  for (auto& [key, content] : json::editMembers(related)) {
    if (pointers != nullptr && (key == "result" || key == "display")) {
      hideSelected(content, Selection(*pointers), echoes);
    }
  }
}

/// For arguments that no pointer touches. Text with nothing to hide keeps its spelling.
std::string withoutContacts(std::string_view arguments) {
  json::Value value = readArguments(arguments);
  if (!value.is_object()) {
    return hideContacts(arguments);
  }
  return hideContactsIn(value) ? json::write(value) : std::string(arguments);
}

}  // namespace

void conceal(const manifest::Tool& tool, std::string_view arguments, json::Value& value) {
  if (tool.askVisitor.empty()) {
    return;
  }
  const json::Value given = readArguments(arguments);
  Echoes echoes;
  if (!given.is_object()) {
    echoes.hideEverything();
  }
  for (const std::string& property : tool.askVisitor) {
    if (const json::Value* typed = json::find(given, property)) {
      echoes.add(*typed);
      hideProperty(value, property, *typed);
    }
  }
  echoes.hideIn(value);
}

std::string mask(const json::Value& personal, std::string_view arguments, json::Value& related) {
  const json::Value tree = treeOf(personal);
  const Selection selection(tree);
  if (selection.isEmpty()) {
    hideContactsIn(related);
    return withoutContacts(arguments);
  }
  json::Value value = arguments.empty() ? json::object() : readArguments(arguments);
  Echoes echoes;
  hideInResults(related, tree, echoes);
  if (value.is_object()) {
    hideSelected(value, selection, echoes);
    // One argument may repeat another, as a message may give the phone number again.
    for (json::Member& member : json::editMembers(value)) {
      if (json::textOf(member.second) != kHidden) {
        echoes.hideIn(member.second);
      }
    }
  } else {
    value = json::string(kHidden);
    echoes.hideEverything();
  }
  for (auto& [key, content] : json::editMembers(related)) {
    if (content.is_array() && (key == "problems" || key == "repairs")) {
      hideInProblems(content, echoes);
    } else {
      echoes.hideIn(content);
    }
  }
  hideContactsIn(related);
  hideContactsIn(value);
  return arguments.empty() ? "" : json::write(value);
}

}  // namespace callgate::privacy
