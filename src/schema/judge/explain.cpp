#include "schema/judge/explain.hpp"

#include <algorithm>

#include "json/pointer.hpp"
#include "json/strings.hpp"
#include "json/writer.hpp"
#include "schema/judge/judge.hpp"
#include "schema/places.hpp"
#include "text/nearest.hpp"

namespace callgate::schema {
namespace {

using enum Keyword;
using json::concat;

/// The room in a message for a list, which leaves some for the place and the value.
constexpr std::size_t kListBytes = json::kMaxMessageBytes / 2;

void appendPath(std::string& path, const Step* step) {
  if (step == nullptr) {
    return;
  }
  appendPath(path, step->previous);
  if (step->parent.is_array()) {
    json::appendToken(path, json::count(step->position));
  } else {
    // One byte more than a problem's path may have is enough to get it shortened.
    const std::string_view key = json::members(step->parent)[step->position].first;
    json::appendToken(path, key.substr(0, json::kMaxMessageBytes + 1));
  }
}

std::string at(std::string_view path) {
  return path.empty() ? std::string() : concat({" at ", json::shorten(path, json::kMaxQuoteBytes)});
}

bool mayQuote(const Subject& subject) {
  const Step* top = subject.step;
  while (top != nullptr && top->previous != nullptr) {
    top = top->previous;
  }
  const auto unquoted = subject.evaluation.options.unquoted;
  return top == nullptr || !top->parent.is_object() ||
         std::ranges::find(unquoted, json::members(top->parent)[top->position].first) ==
             unquoted.end();
}

std::string describeValue(const Subject& subject) {
  if (subject.value.is_structured()) {
    return describeTypes(typesOf(subject.value));
  }
  return mayQuote(subject) ? json::quote(subject.value) : "another value";
}

json::Problem& reportGot(std::string_view code, std::string_view what, std::string_view got,
                         const Subject& subject) {
  const std::string path = pathOf(subject);
  return json::report(*subject.problems, code, path,
                      {"Expected ", what, at(path), ", got ", got, "."});
}

void reportCount(std::string_view code, bool least, std::size_t limit, std::string_view things,
                 std::size_t actual, const Subject& subject) {
  const std::string what = concat({least ? "at least " : "at most ", json::count(limit), things});
  reportGot(code, what, json::count(actual), subject).expected = json::count(limit);
}

void explainCount(const Node& node, Keyword keyword, const Subject& subject) {
  const bool least = keyword == kMinLength || keyword == kMinItems || keyword == kMinProperties;
  Range range = node.propertyCount;
  std::string_view things = " properties";
  std::size_t actual = subject.value.size();
  if (subject.value.is_string()) {
    range = node.length;
    things = " characters";
    actual = json::countCodePoints(json::textOf(subject.value));
  } else if (subject.value.is_array()) {
    range = node.itemCount;
    things = " items";
  }
  const std::size_t limit = least ? range.min : range.max;
  if (limit == 1) {
    things = subject.value.is_object() ? " property" : things.substr(0, things.size() - 1);
  }
  reportCount(nameOf(keyword), least, limit, things, actual, subject);
}

void explainBound(const Node& node, Keyword keyword, const Subject& subject) {
  constexpr std::string_view kPhrases[] = {"at least ", "more than ", "at most ", "less than ",
                                           "a multiple of "};
  const json::Value& limit = *std::ranges::find(node.bounds, keyword, &Bound::keyword)->source;
  const std::string_view phrase = kPhrases[static_cast<int>(keyword) - static_cast<int>(kMinimum)];
  reportExpected(keyword, concat({phrase, json::quote(limit)}), subject).expected =
      json::write(limit);
}

/// Gives a problem the keyword's own value, unless that is long.
void setExpected(json::Problem& problem, const Node& node, Keyword keyword) {
  std::string text = json::write(json::member(*node.source, nameOf(keyword)));
  if (text.size() <= json::kMaxMessageBytes) {
    problem.expected = std::move(text);
  }
}

void explainNot(const Node& node, const Subject& subject) {
  const std::string schema = json::quote(*node.negation->source);
  reportExpected(kNot, concat({"a value that does not match ", schema}), subject);
}

void explainCondition(const Node& node, const Subject& subject) {
  Judge& judge = subject.evaluation.judge;
  const Node* branch = judge.apply(*node.condition, subject.quiet()) ? node.then : node.otherwise;
  if (branch != nullptr) {
    judge.apply(*branch, subject);
  }
}

void addHint(json::Problem& problem, std::string_view hint) {
  if (problem.message.size() + hint.size() <= json::kMaxMessageBytes) {
    problem.message += hint;
  }
}

/// Lists names or values, until they take kListBytes.
class Listing {
 public:
  bool isFull() const { return text_.size() > kListBytes; }

  void add(std::string_view quoted) {
    text_ += listed_++ == 0 ? "" : ", ";
    text_ += quoted;
  }

  std::string finish(std::size_t total) const {
    return total == listed_ ? text_
                            : concat({text_, " and ", json::count(total - listed_), " more"});
  }

 private:
  std::string text_;
  std::size_t listed_ = 0;
};

std::string hintForUnknown(const Node& owner, Keyword keyword, std::string_view name,
                           const Subject& parent) {
  std::vector<std::string_view> known;
  if (keyword == kUnevaluatedProperties) {
    known = declaredNames(describing(owner, parent.evaluation.budget), parent.evaluation.budget);
  } else {
    for (const json::Member& property : owner.declaredProperties()) {
      known.emplace_back(property.first);
    }
  }
  std::erase_if(known, [&](std::string_view candidate) {
    return candidate == name || std::ranges::count(parent.deferred(), candidate) > 0;
  });
  std::string hint = text::didYouMean(name, known);
  if (!hint.empty() || known.empty()) {
    return hint;
  }
  Listing listing;
  for (std::size_t index = 0; index < known.size() && !listing.isFull(); ++index) {
    listing.add(json::quoteText(known[index]));
  }
  return concat({" Use only ", listing.finish(known.size()), "."});
}

}  // namespace

std::string pathOf(const Subject& subject) {
  std::string path(subject.evaluation.base);
  appendPath(path, subject.step);
  return path;
}

std::string notAllowed(std::string_view name, std::string_view container) {
  return concat({"The property ", json::quoteText(name), " is not allowed", at(container), "."});
}

json::Problem& reportExpected(Keyword keyword, std::string_view what, const Subject& subject) {
  return reportGot(nameOf(keyword), what, describeValue(subject), subject);
}

std::string describeTypes(Types types) {
  constexpr std::string_view kByBit[] = {"null",     "a boolean", "an integer",
                                         "a string", "an array",  "an object"};
  std::string text;
  for (std::size_t bit = std::size(kByBit); bit-- > 0;) {
    if ((types & (1U << bit)) != 0) {
      const bool anyNumber = (1U << bit) == bitOf(json::Kind::kNumber) && (types & kFractions) != 0;
      text += text.empty() ? "" : " or ";
      text += anyNumber ? "a number" : kByBit[bit];
    }
  }
  return text.empty() ? "no value" : text;
}

std::string listValues(std::span<const json::Value> values) {
  Listing listing;
  for (std::size_t index = 0; index < values.size() && !listing.isFull(); ++index) {
    listing.add(json::quote(values[index]));
  }
  return listing.finish(values.size());
}

void reportChoices(Keyword keyword, std::span<const json::Value> values, const Subject& subject) {
  const std::string_view opening = values.empty() ? "no value" : "one of ";
  json::Problem& problem = reportExpected(
      keyword, concat({values.size() == 1 ? "" : opening, listValues(values)}), subject);
  if (values.size() > 1 && subject.value.is_string() && mayQuote(subject)) {
    std::vector<std::string_view> words;
    for (const json::Value& value : values) {
      if (value.is_string()) {
        words.push_back(json::textOf(value));
      }
    }
    addHint(problem, text::didYouMean(json::textOf(subject.value), words));
  }
}

void explain(const Node& node, Keyword keyword, const Subject& subject) {
  if (!subject.wantsProblems()) {
    return;
  }
  switch (keyword) {
    case kType:
      reportExpected(kType, describeTypes(node.types), subject);
      break;
    case kConst:
    case kEnum:
      reportChoices(keyword, keyword == kConst ? node.constant : node.enumeration, subject);
      break;
    case kPattern:
      reportExpected(
          kPattern, concat({"text that matches ", json::shorten(node.pattern->source, kListBytes)}),
          subject);
      break;
    case kFormat:
      reportExpected(
          kFormat,
          concat({"the format ", node.format->name, " (such as ", node.format->example, ")"}),
          subject);
      break;
    case kAnyOf:
    case kOneOf:
      return explainUnion(keyword == kAnyOf ? node.anyOf : node.oneOf, keyword, subject);
    case kNot:
      return explainNot(node, subject);
    case kIf:
      return explainCondition(node, subject);
    default:
      return keyword < kMinLength ? explainBound(node, keyword, subject)
                                  : explainCount(node, keyword, subject);
  }
  setExpected(subject.problems->back(), node, keyword);
}

void explainForbidden(const Subject& subject) {
  if (subject.wantsProblems()) {
    reportGot("false", "no value", describeValue(subject), subject);
  }
}

void explainSurplus(const Node& owner, Keyword keyword, const Subject& parent,
                    std::size_t position) {
  if (!parent.wantsProblems()) {
    return;
  }
  const std::string container = pathOf(parent);
  if (parent.value.is_array()) {
    json::report(*parent.problems, nameOf(keyword), json::childPointer(container, position),
                 {"Expected no item ", json::count(position), at(container), ", got ",
                  json::count(parent.value.size()), " items."});
    return;
  }
  const std::string_view name = json::members(parent.value)[position].first;
  json::Problem& problem =
      json::report(*parent.problems, nameOf(keyword), json::childPointer(container, name),
                   notAllowed(name, container));
  addHint(problem, hintForUnknown(owner, keyword, name, parent));
}

void explainMissing(std::string_view name, const Dependency* cause, const Subject& subject) {
  if (!subject.wantsProblems()) {
    return;
  }
  const std::string container = pathOf(subject);
  const std::string reason =
      cause == nullptr ? "" : concat({", since ", json::quoteText(cause->property), " is given"});
  json::report(
      *subject.problems, nameOf(cause == nullptr ? kRequired : cause->keyword),
      json::childPointer(container, name),
      {"The property ", json::quoteText(name), " is required", at(container), reason, "."});
}

void explainContains(const Node& node, std::size_t matches, const Subject& subject) {
  if (!subject.wantsProblems()) {
    return;
  }
  const bool least = matches < node.containsCount.min;
  const Keyword tooFew = node.containsCount.min == 1 ? kContains : kMinContains;
  reportCount(nameOf(least ? tooFew : kMaxContains), least,
              least ? node.containsCount.min : node.containsCount.max,
              concat({" of the items to match ", json::quote(*node.contains->source)}), matches,
              subject);
}

void explainRepeat(std::size_t first, std::size_t second, const Subject& subject) {
  if (subject.wantsProblems()) {
    reportGot(
        nameOf(kUniqueItems), "items that all differ",
        concat({"the same value as items ", json::count(first), " and ", json::count(second)}),
        subject);
  }
}

void blameName(const Subject& subject, std::size_t first) {
  for (std::size_t index = first; index < subject.problemCount(); ++index) {
    json::Problem& problem = (*subject.problems)[index];
    problem.code = nameOf(kPropertyNames);
    problem.message = json::shorten(
        concat({"The property's name is not allowed. ", problem.message}), json::kMaxMessageBytes);
    problem.expected.clear();
  }
}

}  // namespace callgate::schema
