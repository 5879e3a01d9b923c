// Recursive descent over the Pattern grammar of ECMA-262 in Unicode mode. As in its Annex B, a
// brace or bracket that can mean nothing else stands for itself.
#include "text/pattern/syntax.hpp"

#include <utility>

#include "text/ascii.hpp"
#include "text/pattern/scanner.hpp"

namespace callgate::text {
namespace {

using Kind = Node::Kind;

struct Bounds {
  std::uint32_t least = 0;
  std::uint32_t most = kUnbounded;
};

bool takeCount(std::string_view& text, std::uint32_t& count) {
  const std::string_view digits = takeDigits(text);
  count =
      digits.empty() ? kUnbounded : static_cast<std::uint32_t>(decimalValue(digits, kUnbounded));
  return !digits.empty();
}

bool takeQuantifier(std::string_view& text, Bounds& bounds) {
  std::string_view after = text;
  if (take(after, '+')) {
    bounds.least = 1;
  } else if (take(after, '?')) {
    bounds.most = 1;
  } else if (!take(after, '*')) {
    if (!take(after, '{') || !takeCount(after, bounds.least)) {
      return false;
    }
    bounds.most = bounds.least;
    if (take(after, ',')) {
      takeCount(after, bounds.most);
    }
    if (!take(after, '}')) {
      return false;
    }
  }
  take(after, '?');
  text = after;
  return true;
}

/// Takes "name>".
bool takeGroupName(std::string_view& text) {
  if (json::isDigit(peek(text)) || peek(text) == '>') {
    return false;
  }
  while (isAlphanumeric(peek(text)) || peek(text) >= 0x80 || peek(text) == '_' ||
         peek(text) == '$') {
    text.remove_prefix(1);
  }
  return take(text, '>');
}

/// Puts an only child in its parent's place, so that `(a){9}` is as cheap as `a{9}`.
void unwrap(Node& node) {
  if (node.children.size() == 1) {
    Node child = std::move(node.children.front());
    node = std::move(child);
  }
}

class Parser : public Scanner {
 public:
  Parser(std::string_view source, Syntax& syntax, std::string& error)
      : Scanner(source, error), syntax_(syntax) {}

  bool readPattern() {
    if (rest.size() > json::kMaxPatternBytes) {
      return failPast(rest.substr(json::kMaxPatternBytes), json::kMaxPatternBytes, "bytes");
    }
    syntax_.sets.emplace_back().invert();
    return readChoice(syntax_.root, 0) &&
           (rest.empty() || fail(rest, "This \")\" closes no group"));
  }

 private:
  bool readChoice(Node& choice, std::size_t depth) {
    choice.kind = Kind::kChoice;
    do {
      Node& sequence = choice.children.emplace_back();
      while (!rest.empty() && rest.front() != '|' && rest.front() != ')') {
        if (!readTerm(sequence.children.emplace_back(), depth)) {
          return false;
        }
      }
      unwrap(sequence);
    } while (take(rest, '|'));
    unwrap(choice);
    return true;
  }

  bool readTerm(Node& term, std::size_t depth) {
    const std::string_view at = rest;
    if (Bounds bounds; takeQuantifier(rest, bounds)) {
      return fail(at, "This quantifier has nothing to repeat");
    }
    term.kind = Kind::kIf;
    if (take(rest, '^')) {
      term.value = kAtStart;
    } else if (take(rest, '$')) {
      term.value = kAtEnd;
    } else if (take(rest, "\\b") || take(rest, "\\B")) {
      term.kind = at[1] == 'b' ? Kind::kIf : Kind::kUnless;
      term.value = kAtWordEdge;
    } else if (take(rest, "(?=") || take(rest, "(?!") || take(rest, "(?<=") || take(rest, "(?<!")) {
      return readLookaround(at, term, depth);
    } else {
      return (take(rest, '(') ? readGroup(at, term, depth) : readCharacter(term)) &&
             readQuantifier(term);
    }
    return true;
  }

  bool readLookaround(std::string_view at, Node& term, std::size_t depth) {
    Lookaround lookaround{.ahead = at[2] != '<'};
    if (!readBody(at, lookaround.body, depth)) {
      return false;
    }
    if (formOnly) {
      return true;
    }
    if (syntax_.lookarounds.size() == json::kMaxPatternLookarounds) {
      return failPast(at, json::kMaxPatternLookarounds, "lookarounds");
    }
    term.kind = at[lookaround.ahead ? 2 : 3] == '=' ? Kind::kIf : Kind::kUnless;
    term.value = lookaroundBit(syntax_.lookarounds.size());
    syntax_.lookarounds.push_back(std::move(lookaround));
    return true;
  }

  bool readGroup(std::string_view at, Node& group, std::size_t depth) {
    // The second spelling is Python's, which pydantic passes on.
    if (take(rest, "?<") || (!formOnly && take(rest, "?P<"))) {
      if (!takeGroupName(rest)) {
        return fail(at, "Expected a group name and \">\"");
      }
    } else if (take(rest, '?') && !take(rest, ':')) {
      return fail(at, "Flags such as (?i), and groups that ECMA-262 lacks, are not supported");
    }
    return readBody(at, group, depth);
  }

  bool readBody(std::string_view at, Node& body, std::size_t depth) {
    if (depth == json::kMaxPatternNesting) {
      return failPast(at, json::kMaxPatternNesting, "nested groups");
    }
    return readChoice(body, depth + 1) &&
           (take(rest, ')') || fail(at, "This \"(\" is never closed"));
  }

  bool readCharacter(Node& term) {
    const std::string_view at = rest;
    CodeSet set;
    if (!readSet(set)) {
      return false;
    }
    if (formOnly) {
      return true;
    }
    term.kind = Kind::kSet;
    for (const CodeSet& known : syntax_.sets) {
      if (known == set) {
        return true;
      }
      ++term.value;
    }
    if (term.value > json::kMaxPatternSets) {
      return failPast(at, json::kMaxPatternSets, "different characters and classes");
    }
    syntax_.sets.push_back(std::move(set));
    return true;
  }

  bool readQuantifier(Node& term) {
    const std::string_view at = rest;
    Bounds bounds;
    if (!takeQuantifier(rest, bounds)) {
      return true;
    }
    Node repeat{.kind = Kind::kRepeat, .least = bounds.least, .most = bounds.most};
    repeat.children.emplace_back() = std::move(term);
    term = std::move(repeat);
    return bounds.least <= bounds.most ||
           fail(at, "The counts of this quantifier are out of order");
  }

  Syntax& syntax_;
};

}  // namespace

bool parsePattern(std::string_view source, Syntax& syntax, std::string& error) {
  Parser parser(source, syntax, error);
  const bool parsed = parser.readPattern();
  syntax.properties = parser.properties();
  return parsed;
}

bool isPattern(std::string_view source) {
  Syntax syntax;
  std::string error;
  Parser parser(source, syntax, error);
  parser.formOnly = true;
  return parser.readPattern();
}

}  // namespace callgate::text
