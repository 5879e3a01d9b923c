// CEL's grammar (cel-spec, doc/langdef.md) by recursive descent, without messages and optionals.
// After a failure the tokens end, so every loop stops and no function needs to check for one.
#include <algorithm>

#include "json/strings.hpp"
#include "json/writer.hpp"
#include "rules/expression.hpp"

namespace callgate::rules {
namespace {

using Pointer = Expression::Pointer;

struct Infix {
  const char* symbol;
  Operation operation;
  /// Higher binds tighter.
  std::uint8_t precedence;
};

constexpr Infix kInfixes[] = {
    {"||", Operation::kOr, 1},      {"&&", Operation::kAnd, 2},
    {"==", Operation::kEqual, 3},   {"!=", Operation::kNotEqual, 3},
    {"<", Operation::kLess, 3},     {"<=", Operation::kLessOrEqual, 3},
    {">", Operation::kGreater, 3},  {">=", Operation::kGreaterOrEqual, 3},
    {"in", Operation::kIn, 3},      {"+", Operation::kAdd, 4},
    {"-", Operation::kSubtract, 4}, {"*", Operation::kMultiply, 5},
    {"/", Operation::kDivide, 5},   {"%", Operation::kRemainder, 5},
};

/// For what people bring from other languages.
std::string_view hintFor(std::string_view found) {
  if (found == "=") {
    return R"( Compare with "==" or "!=".)";
  }
  if (found == "&" || found == "|" || found == "and" || found == "or") {
    return R"( Join conditions with "&&" or "||".)";
  }
  return "";
}

class Parser {
 public:
  Parser(Source& source, Work& work) : source_(source), work_(work), token_(source.next()) {}

  Pointer whole() {
    Pointer root = expression();
    if (token_.kind != Token::Kind::kEnd) {
      expected("an operator or the end of the rule");
    }
    return root;
  }

 private:
  void advance() { token_ = source_.next(); }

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

  void expected(std::string_view what) {
    const bool isEnd = token_.kind == Token::Kind::kEnd;
    source_.fail(token_.offset, {"expected ", what, ", but found ",
                                 isEnd ? "the end of the rule" : json::quoteText(token_.text), ".",
                                 hintFor(token_.text)});
    advance();
  }

  void checkNesting(std::size_t nesting) {
    if (nesting > json::kMaxRuleNesting) {
      source_.fail(token_.offset, {"operations are nested more than ",
                                   json::count(json::kMaxRuleNesting), " deep."});
      advance();
    }
  }

  /// A node that starts at the current token, which it takes.
  Pointer take(Operation operation) {
    auto node = std::make_unique<Expression>();
    node->operation = operation;
    node->offset = token_.offset;
    if (token_.kind != Token::Kind::kSymbol) {
      node->value = Value::string(token_.content, work_);
    }
    advance();
    return node;
  }

  void attach(Expression& parent, Pointer operand) {
    parent.height = std::max(parent.height, operand->height + 1);
    parent.operands.push_back(std::move(operand));
    checkNesting(parent.height);
  }

  /// Takes the current token as an operation whose first operand is `node`, and puts it there.
  void wrap(Pointer& node, Operation operation) {
    Pointer parent = take(operation);
    attach(*parent, std::move(node));
    node = std::move(parent);
  }

  Pointer expression() {
    checkNesting(++nesting_);
    Pointer node = binary(1);
    if (token_.text == "?") {
      wrap(node, Operation::kConditional);
      attach(*node, binary(1));
      expect(":");
      attach(*node, expression());
    }
    --nesting_;
    return node;
  }

  Pointer binary(int precedence) {
    Pointer node = unary();
    while (true) {
      const Infix* infix = std::ranges::find_if(
          kInfixes, [&](const Infix& one) { return token_.text == one.symbol; });
      if (infix == std::end(kInfixes) || infix->precedence < precedence) {
        return node;
      }
      // A chain of && or of || is one node, so that its length does not count as nesting.
      const bool isLogical = infix->precedence <= 2;
      if (isLogical && node->operation == infix->operation) {
        advance();
      } else {
        wrap(node, infix->operation);
      }
      attach(*node, binary(infix->precedence + 1));
    }
  }

  Pointer unary() {
    if (token_.text != "!" && token_.text != "-") {
      return postfix(primary());
    }
    Pointer node = take(token_.text == "!" ? Operation::kNot : Operation::kNegate);
    if (node->operation == Operation::kNegate && token_.kind == Token::Kind::kNumber) {
      // The sign is part of the literal, or the lowest integer could not be written.
      return postfix(number("-"));
    }
    checkNesting(++nesting_);
    attach(*node, unary());
    --nesting_;
    return node;
  }

  Pointer postfix(Pointer node) {
    while (true) {
      if (token_.text == "[") {
        wrap(node, Operation::kIndex);
        attach(*node, expression());
        expect("]");
      } else if (accept(".")) {
        node = member(std::move(node));
      } else {
        return node;
      }
    }
  }

  Pointer member(Pointer receiver) {
    if (token_.kind != Token::Kind::kName && token_.kind != Token::Kind::kQuotedName) {
      expected("the name of a field or function");
    }
    Pointer name = take(Operation::kLiteral);
    if (accept("(")) {
      name->operation = Operation::kMethod;
      attach(*name, std::move(receiver));
      operands(*name, ")");
      return name;
    }
    auto field = std::make_unique<Expression>();
    field->operation = Operation::kField;
    field->offset = name->offset;
    attach(*field, std::move(receiver));
    attach(*field, std::move(name));
    return field;
  }

  void operands(Expression& parent, std::string_view closing) {
    while (token_.text != closing) {
      attach(parent, expression());
      if (parent.operation == Operation::kMap) {
        expect(":");
        attach(parent, expression());
      }
      if (!accept(",")) {
        break;
      }
    }
    expect(closing);
  }

  /// An integer too large for 64 bits is kept as an exact number, as one in JSON is.
  Pointer number(std::string_view sign) {
    const Number read(json::Decimal(json::concat({sign, token_.content})));
    const bool isInteger = token_.content.find_first_of(".eE") == std::string::npos &&
                           read.toInteger(work_).has_value();
    return literal(Value(isInteger ? Type::kInteger : Type::kNumber, read, work_));
  }

  Pointer literal(const Value& value) {
    Pointer node = take(Operation::kLiteral);
    node->value = value;
    return node;
  }

  Pointer primary() {
    const std::string_view text = token_.text;
    if (token_.kind == Token::Kind::kNumber) {
      return number("");
    }
    if (text == "true" || text == "false" || text == "null") {
      return literal(text == "null" ? Value() : Value::boolean(text == "true"));
    }
    if (token_.kind == Token::Kind::kName && text != "in") {
      Pointer node = take(Operation::kVariable);
      if (accept("(")) {
        node->operation = Operation::kFunction;
        operands(*node, ")");
      }
      return node;
    }
    if (text == "[" || text == "{") {
      Pointer node = take(text == "[" ? Operation::kList : Operation::kMap);
      operands(*node, text == "[" ? "]" : "}");
      return node;
    }
    if (accept("(")) {
      Pointer node = expression();
      expect(")");
      return node;
    }
    if (token_.kind != Token::Kind::kString) {
      expected("a value");
    }
    return take(Operation::kLiteral);
  }

  Source& source_;
  Work& work_;
  Token token_;
  std::size_t nesting_ = 0;
};

}  // namespace

Expression::Pointer parse(Source& source, Work& work) {
  return Parser(source, work).whole();
}

}  // namespace callgate::rules
