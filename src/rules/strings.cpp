// CEL's string functions, and some from its strings extension. Positions count code points.
#include "json/strings.hpp"

#include "rules/functions.hpp"

namespace callgate::rules {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

/// Making a matcher and its cache, on top of what reading its pattern is charged.
constexpr std::size_t kMatcherCost = 20'000;

/// string_view::find, with each attempt charged: it is quadratic on a text made for the purpose.
std::size_t search(std::string_view text, std::string_view sought, std::size_t from, Work& work) {
  if (sought.empty()) {
    return from;
  }
  for (std::size_t at = text.find(sought[0], from);
       at != kNowhere && work.spend(1 + (sought.size() / 32)); at = text.find(sought[0], at + 1)) {
    if (text.substr(at).starts_with(sought)) {
      return at;
    }
  }
  return kNowhere;
}

/// The first operand, charged for a pass over it.
std::string_view textIn(const Call& call) {
  call.work.spend(call[0].text().size() / 16);
  return call[0].text();
}

Value contains(const Call& call) {
  return Value::boolean(search(textIn(call), call[1].text(), 0, call.work) != kNowhere);
}

Value startsWith(const Call& call) {
  return Value::boolean(textIn(call).starts_with(call[1].text()));
}

Value endsWith(const Call& call) {
  return Value::boolean(textIn(call).ends_with(call[1].text()));
}

Value matches(const Call& call) {
  std::optional<text::Pattern> computed;
  if (call.pattern == nullptr && call.work.spend(kMatcherCost)) {
    std::string error;
    computed = text::Pattern::compile(call[1].text(), error, call.work);
  }
  const text::Pattern* pattern = computed ? &*computed : call.pattern;
  return pattern != nullptr ? Value::boolean(pattern->search(textIn(call), call.work))
                            : Value::error("The pattern is not valid.");
}

/// Changes the case of the 26 letters from the one that is its variant.
Value changeCase(const Call& call) {
  std::string changed(textIn(call));
  for (char& c : changed) {
    if (c >= call.variant && c < call.variant + 26) {
      c ^= 0x20;
    }
  }
  return Value::string(changed, call.work);
}

/// Unicode's White_Space.
bool isSpace(char32_t c) {
  return (c >= '\t' && c <= '\r') || c == ' ' || c == 0x85 || c == 0xA0 || c == 0x1680 ||
         (c >= 0x2000 && c <= 0x200A) || c == 0x2028 || c == 0x2029 || c == 0x202F || c == 0x205F ||
         c == 0x3000;
}

Value trim(const Call& call) {
  const std::string_view text = call[0].text();
  call.work.spend(text.size());
  std::size_t start = 0;
  std::size_t end = 0;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t before = at;
    if (!isSpace(json::nextCodePoint(text, at))) {
      start = end == 0 ? before : start;
      end = at;
    }
  }
  return Value::view(text.substr(start, end - start));
}

/// The byte at which code point `position` starts, or kNowhere. The end counts as one.
std::size_t offsetOf(std::string_view text, const Value& position, Work& work) {
  std::int64_t left = position.toInteger(work).value_or(-1);
  std::size_t at = 0;
  for (; left > 0 && at < text.size(); --left) {
    json::nextCodePoint(text, at);
  }
  work.spend(at);
  return left == 0 ? at : kNowhere;
}

Value outsideText() {
  return Value::error("A position is not within the text.");
}

Value substring(const Call& call) {
  const std::string_view text = textIn(call);
  const std::size_t start = offsetOf(text, call[1], call.work);
  const std::size_t end = call.count > 2 ? offsetOf(text, call[2], call.work) : text.size();
  return end == kNowhere || start > end ? outsideText()
                                        : Value::view(text.substr(start, end - start));
}

/// Of a text within a text, or of an item in a list.
Value indexOf(const Call& call) {
  if (call[0].type() == Type::kList) {
    return call.count == 2 ? positionIn(call[0], call[1], call) : Value::mismatch();
  }
  if (call[1].type() != Type::kString) {
    return refusal(call[1]);
  }
  const std::string_view text = textIn(call);
  const std::size_t start = call.count > 2 ? offsetOf(text, call[2], call.work) : 0;
  if (start == kNowhere) {
    return outsideText();
  }
  const std::size_t found = search(text, call[1].text(), start, call.work);
  return Value::integer(
      found == kNowhere ? -1
                        : static_cast<std::int64_t>(json::countCodePoints(text.substr(0, found))));
}

const Shape* typeIndexOf(Typing& typing) {
  if ((typing[0].kinds & kLists) == 0) {
    if (typing[0].usable() != 0 && !typing[1].mayBe(kTexts)) {
      return typing.refuse({"expected text, but this is ", describe(typing[1].kinds), "."}, 1);
    }
  } else if ((typing[0].kinds & kTexts) == 0) {
    if (typing.node.count > 2) {
      return typing.refuse({"a list is searched from its start."}, 2);
    }
    typeEquality(typing, typing[0].content(Type::kList, typing.memory), typing[1]);
  }
  return &plainShape(kNumbers, typing.memory);
}

/// An empty separator gives each code point.
Value split(const Call& call) {
  const std::string_view text = textIn(call);
  const std::string_view separator = call[1].text();
  Work& work = call.work;
  Value parts = Value::collection(Type::kList);
  std::size_t start = 0;
  while (separator.empty() ? start < text.size() : start <= text.size()) {
    std::size_t end = std::min(search(text, separator, start, work), text.size());
    if (separator.empty()) {
      json::nextCodePoint(text, end);
    }
    if (!parts.append(Value::view(text.substr(start, end - start)), work)) {
      break;
    }
    start = end + separator.size();
  }
  return parts;
}

const Shape* typeSplit(Typing& typing) {
  return &typing.memory.make<Built>(kLists, plainShape(kTexts, typing.memory));
}

Value joined(const Value& list, std::string_view separator, Work& work) {
  std::string text;
  for (std::size_t position = 0; position < list.size(); ++position) {
    const Value& part = list.item(position);
    if (part.type() != Type::kString || !work.spend(4 + part.text().size() + separator.size())) {
      return refusal(part);
    }
    text += position > 0 ? separator : "";
    text += part.text();
  }
  return list.isError() ? list : Value::string(text, work);
}

Value join(const Call& call) {
  return joined(call[0], call.count > 1 ? call[1].text() : "", call.work);
}

const Shape* typeJoin(Typing& typing) {
  return typing.items(kTexts) != nullptr ? &plainShape(kTexts, typing.memory) : nullptr;
}

Value replace(const Call& call) {
  return call[1].text().empty() ? Value::error("The text to replace is empty.")
                                : joined(split(call), call[2].text(), call.work);
}

constexpr Function test(const char* name, Value (*run)(const Call&)) {
  return {name,      Form::kMethod, "text", {kTexts, kTexts}, 2,
          kBooleans, run,           0,      nullptr,          Trait::kMatching};
}

constexpr Function kFunctions[] = {
    test("contains", contains),
    test("startsWith", startsWith),
    test("endsWith", endsWith),
    {"matches",
     Form::kEither,
     "pattern",
     {kTexts, kTexts},
     2,
     kBooleans,
     matches,
     0,
     nullptr,
     Trait::kPattern},
    {"lowerAscii", Form::kMethod, "", {kTexts}, 1, kTexts, changeCase, 'A'},
    {"upperAscii", Form::kMethod, "", {kTexts}, 1, kTexts, changeCase, 'a'},
    {"trim", Form::kMethod, "", {kTexts}, 1, kTexts, trim},
    {"substring", Form::kMethod, "start, end", {kTexts, kNumbers, kNumbers}, 2, kTexts, substring},
    {"indexOf",
     Form::kMethod,
     "part",
     {kTexts | kLists, kAnyKind, kNumbers},
     2,
     kNumbers,
     indexOf,
     0,
     typeIndexOf},
    {"split", Form::kMethod, "separator", {kTexts, kTexts}, 2, kLists, split, 0, typeSplit},
    {"replace", Form::kMethod, "old, new", {kTexts, kTexts, kTexts}, 3, kTexts, replace},
    {"join", Form::kMethod, "separator", {kLists, kTexts}, 1, kTexts, join, 0, typeJoin},
};

}  // namespace

Functions stringFunctions() {
  return kFunctions;
}

}  // namespace callgate::rules
