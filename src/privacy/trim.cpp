#include "privacy/trim.hpp"

#include <algorithm>

#include "json/pointer.hpp"
#include "json/reader.hpp"
#include "json/strings.hpp"
#include "json/writer.hpp"
#include "manifest/result_pointers.hpp"
#include "privacy/mask.hpp"
#include "privacy/selection.hpp"

namespace callgate::privacy {
namespace {

constexpr std::string_view kUnreadable = R"({"truncated":true})";
constexpr std::string_view kCutOpening = R"({"truncated":true,"partial":)";
static_assert(kCutOpening.size() + std::string_view("null}").size() <= json::kMinResultBytes);

/// Where a value is in a tool's result, with "*" for an item.
struct Place {
  const manifest::Tool& tool;
  std::vector<std::string> tokens;
  /// Whether a string, number or boolean was shown where a pointer expected an object or a list.
  bool hasMetPlain = false;

  /// Whether the schema says that this plain value can stand where an object or a list does, as an
  /// id does for a record that was not expanded. Pointers into the object then show the value.
  bool isInsteadOfStructure(const json::Value& value) const {
    const schema::Kinds kinds =
        value.is_null() || value.is_structured() ? 0 : manifest::declaredKinds(tool, tokens);
    return (kinds & schema::bitOf(json::kindOf(value))) != 0 &&
           (kinds & (schema::bitOf(json::Kind::kObject) | schema::bitOf(json::Kind::kArray))) != 0;
  }
};

/// Copies what `selection` picks into `out`, and answers whether there was any. An array keeps the
/// place of each object in it, so that the model's items and the page's line up.
bool select(const json::Value& value, const Selection& selection, Place& place, json::Value& out) {
  if (selection.isEmpty()) {
    return false;
  }
  if (selection.isWhole() || place.isInsteadOfStructure(value)) {
    place.hasMetPlain |= !selection.isWhole();
    out = value;
    return true;
  }
  if (!value.is_structured()) {
    return false;
  }
  out = value.is_array() ? json::array() : json::object();
  place.tokens.emplace_back("*");
  std::size_t index = 0;
  for (const json::Value& item : json::items(value)) {
    json::Value part;
    if (select(item, selection.step(json::count(index++)), place, part) || part.is_object()) {
      json::push(out, std::move(part));
    }
  }
  for (const auto& [key, content] : json::members(value)) {
    json::Value part;
    place.tokens.back() = key;
    if (select(content, selection.step(key), place, part)) {
      json::set(out, key, std::move(part));
    }
  }
  place.tokens.pop_back();
  return out.is_array() || !out.empty();
}

/// Whether a pointer leads to a value, or to a null or empty list that leaves nothing to find.
bool reaches(const json::Value& value, std::span<const std::string> tokens) {
  if (tokens.empty() || value.empty()) {
    return true;
  }
  const auto goesOn = [&](const json::Value& inner) { return reaches(inner, tokens.subspan(1)); };
  if (value.is_array()) {
    return json::canNameItem(tokens[0]) && std::ranges::any_of(json::items(value), goesOn);
  }
  // In {"data": [...], "next": null}, the pointer "/*/name" does not count as reaching "next".
  return std::ranges::any_of(json::members(value), [&](const json::Member& member) {
    const bool isAny = tokens[0] == "*" && (tokens.size() == 1 || !member.second.empty());
    return (isAny || member.first == tokens[0]) && goesOn(member.second);
  });
}

/// Appends as much of a string as leaves `out` within `most`, with an ellipsis.
void appendCutString(std::string& out, std::string_view text, std::size_t most) {
  constexpr std::string_view kEllipsis = "…";
  const std::size_t start = out.size();
  // Escapes make a text up to six times longer, so each try drops a sixth of the excess.
  for (text = json::prefix(text, most - start); !text.empty();) {
    json::appendString(out, json::concat({text, kEllipsis}));
    if (out.size() <= most) {
      return;
    }
    const std::size_t excess = out.size() - most;
    text = json::prefix(text, text.size() - std::min(text.size(), (excess + 5) / 6));
    out.resize(start);
  }
}

/// Appends the beginning of `value`, as whole JSON that leaves `out` within `most`, or nothing if
/// none fits. Answers whether that was all of it. A number is never cut.
bool appendBeginning(std::string& out, const json::Value& value, std::size_t most) {
  const std::size_t start = out.size();
  if (!value.is_structured()) {
    json::append(out, value);
    if (out.size() <= most) {
      return true;
    }
    out.resize(start);
    if (start < most) {
      appendCutString(out, json::textOf(value), most);
    }
    return false;
  }
  if (start + 2 > most) {
    return false;
  }
  out += value.is_array() ? '[' : '{';
  bool isWhole = true;
  for (std::size_t index = 0; isWhole && index < value.size(); ++index) {
    const std::size_t before = out.size();
    out += index > 0 ? "," : "";
    if (value.is_object()) {
      json::appendString(out, json::members(value)[index].first);
      out += ':';
    }
    const std::size_t valueStart = out.size();
    isWhole = appendBeginning(
        out, value.is_array() ? json::items(value)[index] : json::members(value)[index].second,
        most - 1);
    if (out.size() == valueStart) {
      out.resize(before);
    }
  }
  out += value.is_array() ? ']' : '}';
  return isWhole;
}

std::string writeWithin(const json::Value& value, std::size_t most) {
  std::string out;
  if (appendBeginning(out, value, most)) {
    return out;
  }
  out = kCutOpening;
  appendBeginning(out, value, most - 1);
  return out.size() == kCutOpening.size() ? std::string(kUnreadable) : json::concat({out, "}"});
}

/// A sentence for the owner if one side of `result` has pointers and none of them fits; or "".
std::string whyUnmatched(const manifest::Tool& tool, const json::Value& value,
                         std::string_view side) {
  bool expectsSome = false;
  for (const json::Value& pointer : json::itemsAt(json::member(tool.resolved, "result"), side)) {
    const auto tokens = json::splitPointer(json::textOf(pointer));
    if (!tokens || reaches(value, *tokens)) {
      return "";
    }
    expectsSome |= !manifest::isForRefusals(tool, *tokens);
  }
  if (!expectsSome) {
    return "";
  }
  std::string has;
  const json::Value& first = value.is_array() ? json::items(value).front() : value;
  for (const json::Member& member : json::members(first)) {
    has += json::concat({has.empty() ? ". It has " : ", ", value.is_array() ? "/*" : "",
                         json::childPointer("", member.first)});
  }
  return json::concat({"Nothing matched \"result.", side, "\" in this ",
                       json::nameOf(json::kindOf(value)),
                       json::shorten(has, json::kMaxMessageBytes), "."});
}

/// What one side of `result`, "model" or "page", shows. Sets `fault` if none of its pointers fits.
json::Value viewOf(const manifest::Tool& tool, const json::Value& value, std::string_view side,
                   std::string& fault) {
  json::Value view = json::object();
  Place top{tool, {}};
  select(value, Selection(treeOf(json::member(json::member(tool.resolved, "result"), side))), top,
         view);
  if (fault.empty() && !top.hasMetPlain) {
    fault = whyUnmatched(tool, value, side);
  }
  return view;
}

}  // namespace

Trimmed trim(const manifest::Tool& tool, std::string_view value, std::string_view arguments) {
  const json::Value& policy = json::member(tool.resolved, "result");
  const json::Value& page = json::member(policy, "page");
  const auto most = static_cast<std::size_t>(*json::integerAt(policy, "maxBytes"));

  const auto whole = json::read(value, {.reading = json::Reading::kLenient});
  if (!whole) {
    return {std::string(kUnreadable), std::string(page.empty() ? "" : kUnreadable), ""};
  }
  Trimmed trimmed;
  json::Value result = viewOf(tool, *whole, "model", trimmed.fault);
  // Before the cut, which could leave half of an echo.
  conceal(tool, arguments, result);
  trimmed.result = writeWithin(result, most);
  if (!page.empty()) {
    trimmed.display = writeWithin(viewOf(tool, *whole, "page", trimmed.fault), most);
  }
  return trimmed;
}

}  // namespace callgate::privacy
