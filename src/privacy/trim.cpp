#include "privacy/trim.hpp"

#include "json/reader.hpp"
#include "json/strings.hpp"
#include "json/writer.hpp"
#include "privacy/mask.hpp"
#include "privacy/selection.hpp"

namespace callgate::privacy {
namespace {

constexpr std::string_view kUnreadable = R"({"truncated":true})";
constexpr std::string_view kCutOpening = R"({"truncated":true,"partial":)";
static_assert(kCutOpening.size() + std::string_view("null}").size() <= json::kMinResultBytes);

/// Copies what `selection` picks into `out`, and answers whether there was any. An array keeps the
/// place of each object in it, so that the model's items and the page's line up.
bool select(const json::Value& value, const Selection& selection, json::Value& out) {
  if (selection.isWhole()) {
    out = value;
    return true;
  }
  if (selection.isEmpty() || !value.is_structured()) {
    return false;
  }
  out = value.is_array() ? json::array() : json::object();
  std::size_t index = 0;
  for (const json::Value& item : json::items(value)) {
    json::Value part;
    if (select(item, selection.step(json::count(index++)), part) || part.is_object()) {
      json::push(out, std::move(part));
    }
  }
  for (const auto& [key, content] : json::members(value)) {
    json::Value part;
    if (select(content, selection.step(key), part)) {
      json::set(out, key, std::move(part));
    }
  }
  return out.is_array() || !out.empty();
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
  return out.size() == kCutOpening.size() ? std::string(kUnreadable) : out + '}';
}

json::Value viewOf(const json::Value& value, const json::Value& pointers) {
  json::Value view = json::object();
  select(value, Selection(treeOf(pointers)), view);
  return view;
}

}  // namespace

Trimmed trim(const manifest::Tool& tool, std::string_view value, std::string_view arguments) {
  const json::Value& policy = json::member(tool.resolved, "result");
  const json::Value& page = json::member(policy, "page");
  const auto most = static_cast<std::size_t>(*json::integerOf(json::member(policy, "maxBytes")));

  json::Problems unused;
  const auto whole = json::read(value, unused, {.reading = json::Reading::kLenient});
  if (!whole) {
    return {std::string(kUnreadable), std::string(page.empty() ? "" : kUnreadable)};
  }
  json::Value result = viewOf(*whole, json::member(policy, "model"));
  // Before the cut, which could leave half of an echo.
  conceal(tool, arguments, result);
  return {writeWithin(result, most), page.empty() ? "" : writeWithin(viewOf(*whole, page), most)};
}

}  // namespace callgate::privacy
