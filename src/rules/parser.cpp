// CEL's grammar (cel-spec, doc/langdef.md) by recursive descent, without messages.
// After a failure the tokens end, so every loop stops and no function needs to check for one.
#include <algorithm>
#include <bit>

#include "json/strings.hpp"
#include "json/writer.hpp"
#include "rules/passes.hpp"

namespace callgate::rules {
namespace {

struct Infix {
  const char* symbol;
  /// Higher binds tighter.
  std::uint8_t precedence;
  Syntax syntax = Syntax::kOperator;
};

constexpr Infix kInfixes[] = {
    {"||", 1, Syntax::kOr},
    {"&&", 2, Syntax::kAnd},
    {"==", 3},
    {"!=", 3},
    {"<", 3},
    {"<=", 3},
    {">", 3},
    {">=", 3},
    {"in", 3},
    {"+", 4},
    {"-", 4},
    {"*", 5},
    {"/", 5},
    {"%", 5},
};

/// For what people bring from other languages.
std::string_view hintFor(std::string_view found) {
  if (found == "=") {
    return R"( Compare with "==" or "!=".)";
  }
  if (found == "&" || found == "|" || found == "and" || found == "or") {
    return R"( Join conditions with "&&" or "||".)";
  }
  return found == "." ? " An optional field is written value.?name." : "";
}

class Parser {
 public:
  Parser(Source& source, Work& memory) : source_(source), memory_(memory), token_(source.next()) {}

  Tree whole() {
    const Node* root = expression();
    if (token_.kind != Token::Kind::kEnd) {
      expected("an operator or the end of the rule");
    }
    return {root, nodes_};
  }

 private:
  void advance() {
    end_ = token_.range().end;
    token_ = source_.next();
  }

  bool accept(std::string_view symbol) {
    const bool isThere = token_.text == symbol;
    if (isThere) {
      advance();
    }
    return isThere;
  }

  void expect(std::string_view symbol) {
    if (!accept(symbol)) {
      expected(json::quoteText(symbol));
    }
  }

  /// Takes the symbol that ends `node`.
  void close(Node& node, std::string_view symbol) {
    expect(symbol);
    node.range.end = end_;
  }

  void expected(std::string_view what) {
    const bool isEnd = token_.kind == Token::Kind::kEnd;
    source_.fail(token_.range(), {"expected ", what, ", but found ",
                                  isEnd ? "the end of the rule" : json::quoteText(token_.text), ".",
                                  hintFor(token_.text)});
    advance();
  }

  void checkNesting(std::size_t nesting) {
    if (nesting > json::kMaxRuleNesting) {
      source_.fail(token_.range(), {"operations are nested more than ",
                                    json::count(json::kMaxRuleNesting), " deep."});
      advance();
    }
  }

  /// A node that starts at the current token, which it takes.
  Node* take(Syntax syntax) {
    Node& node = memory_.make<Node>();
    node.syntax = syntax;
    node.id = nodes_++;
    node.range = node.mark = token_.range();
    node.value = token_.kind == Token::Kind::kSymbol ? Value::view(token_.text)
                                                     : Value::string(token_.content, memory_);
    advance();
    return &node;
  }

  void attach(Node& parent, const Node* operand) {
    // The room doubles whenever it is full.
    if (parent.count == 0 || (parent.count > 1 && std::has_single_bit(parent.count))) {
      auto* larger = memory_.allocate<const Node*>(2 * std::max<std::size_t>(parent.count, 1));
      std::copy_n(parent.children, parent.count, larger);
      parent.children = larger;
    }
    parent.children[parent.count++] = operand;
    parent.range = {std::min(parent.range.start, operand->range.start), end_};
    parent.height = std::max(parent.height, operand->height + 1);
    checkNesting(parent.height);
  }

  /// Takes the current token as a node whose first operand is `operand`.
  Node* wrap(const Node* operand, Syntax syntax) {
    Node* parent = take(syntax);
    attach(*parent, operand);
    return parent;
  }

  Node* expression() {
    checkNesting(++nesting_);
    Node* node = binary(1);
    if (token_.text == "?") {
      node = wrap(node, Syntax::kConditional);
      attach(*node, binary(1));
      expect(":");
      attach(*node, expression());
    }
    --nesting_;
    return node;
  }

  Node* binary(int precedence) {
    Node* node = unary();
    while (true) {
      const Infix* infix = std::ranges::find_if(
          kInfixes, [&](const Infix& one) { return token_.text == one.symbol; });
      if (infix == std::end(kInfixes) || infix->precedence < precedence) {
        return node;
      }
      // A chain of && or of || is one node, so that its length does not count as nesting.
      if (infix->syntax != Syntax::kOperator && node->syntax == infix->syntax) {
        advance();
      } else {
        node = wrap(node, infix->syntax);
      }
      attach(*node, binary(infix->precedence + 1));
    }
  }

  Node* unary() {
    if (token_.text != "!" && token_.text != "-") {
      return postfix(primary());
    }
    Node* node = take(Syntax::kOperator);
    if (node->value.text() == "-" && token_.kind == Token::Kind::kNumber) {
      // The sign is part of the literal, or the lowest integer could not be written.
      Node* literal = number("-");
      literal->range.start = literal->mark.start = node->range.start;
      return postfix(literal);
    }
    checkNesting(++nesting_);
    attach(*node, unary());
    --nesting_;
    return node;
  }

  Node* postfix(Node* node) {
    while (true) {
      if (token_.text == "[") {
        node = wrap(node, Syntax::kIndex);
        node->isOptional = accept("?");
        attach(*node, expression());
        close(*node, "]");
      } else if (accept(".")) {
        node = member(node);
      } else {
        return node;
      }
    }
  }

  Node* member(const Node* receiver) {
    const bool isOptional = accept("?");
    if (token_.kind != Token::Kind::kName && token_.kind != Token::Kind::kQuotedName) {
      expected("the name of a field or function");
    }
    Node* node = wrap(receiver, Syntax::kField);
    node->isOptional = isOptional;
    if (!isOptional && accept("(")) {
      node->syntax = Syntax::kMethod;
      operands(*node, ")");
    }
    return node;
  }

  void operands(Node& parent, std::string_view closing) {
    while (token_.text != closing) {
      attach(parent, expression());
      if (parent.syntax == Syntax::kMap) {
        expect(":");
        attach(parent, expression());
      }
      if (!accept(",")) {
        break;
      }
    }
    close(parent, closing);
  }

  /// An integer too large for 64 bits is kept as an exact number, as one in JSON is.
  Node* number(std::string_view sign) {
    const Number read(json::Decimal(json::concat({sign, token_.content})));
    const bool isInteger = token_.content.find_first_of(".eE") == std::string::npos &&
                           read.toInteger(memory_).has_value();
    return literal(Value(isInteger ? Type::kInteger : Type::kNumber, read, memory_));
  }

  Node* literal(const Value& value) {
    Node* node = take(Syntax::kLiteral);
    node->value = value;
    return node;
  }

  Node* primary() {
    const std::string_view text = token_.text;
    if (token_.kind == Token::Kind::kNumber) {
      return number("");
    }
    if (text == "true" || text == "false" || text == "null") {
      return literal(text == "null" ? Value() : Value::boolean(text == "true"));
    }
    if (token_.kind == Token::Kind::kName && text != "in") {
      Node* node = take(Syntax::kName);
      if (accept("(")) {
        node->syntax = Syntax::kFunction;
        operands(*node, ")");
      }
      return node;
    }
    if (text == "[" || text == "{") {
      Node* node = take(text == "[" ? Syntax::kList : Syntax::kMap);
      operands(*node, text == "[" ? "]" : "}");
      return node;
    }
    if (const std::size_t start = token_.offset; accept("(")) {
      Node* node = expression();
      node->range.start = start;
      close(*node, ")");
      return node;
    }
    if (token_.kind != Token::Kind::kString) {
      expected("a value");
    }
    return take(Syntax::kLiteral);
  }

  Source& source_;
  Work& memory_;
  Token token_;
  /// Where the last token that was taken ends.
  std::size_t end_ = 0;
  std::size_t nodes_ = 0;
  std::size_t nesting_ = 0;
};

}  // namespace

Tree parse(Source& source, Work& memory) {
  return Parser(source, memory).whole();
}

bool isOptionalChain(const Node& node) {
  const bool isLink = node.syntax == Syntax::kField || node.syntax == Syntax::kIndex;
  return isLink && (node.isOptional || isOptionalChain(node[0]));
}

}  // namespace callgate::rules
