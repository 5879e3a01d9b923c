// Works out what each part of an expression can be, from the schemas and through `let` and macros,
// and refuses what no data could make right: a field that is not declared, an operand of the wrong
// kind, a comparison that cannot hold. Where a value may be of several kinds, one that fits is
// enough, and the others are absences. So what passes has no fault of type on data that fits its
// schemas; tests/node/core/soundness.test.js looks for an exception.
#include "json/strings.hpp"
#include "json/writer.hpp"
#include "rules/functions.hpp"
#include "text/nearest.hpp"

namespace callgate::rules {
namespace {

/// What a node costs to load, for each shape that it stands for.
constexpr std::size_t kShapeCost = 16;

/// Whether it is a map that is written in this very place, or a field of one. A key that it lacks
/// is plain to see, so CEL's `has({'a': 1}.b)` is no mistake.
bool isWrittenOut(const Node& node) {
  return node.syntax == Syntax::kMap || (node.syntax == Syntax::kField && isWrittenOut(node[0]));
}

class Checker {
 public:
  explicit Checker(const Compilation& compilation)
      : program_(compilation.program),
        declarations_(compilation.declarations),
        source_(compilation.source),
        loadWork_(compilation.loadWork),
        memory_(program_.memory),
        locals_(memory_.makeMany<const Shape*>(program_.locals)) {}

  const Shape& visit(const Node& node) {
    const Shape* shape = source_.hasFailed() || loadWork_.exhausted() ? nullptr : shapeOf(node);
    shape = shape != nullptr ? shape : &anything();
    loadWork_.spend((kShapeCost * shape->weight) + shape->values.size());
    return *shape;
  }

  void refuse(const Node& node, const Shape& shape, Kinds kinds) {
    source_.fail(node.range,
                 {"expected ", describe(kinds), ", but this is ", describe(shape.kinds), "."});
  }

 private:
  const Binding& bindingOf(const Node& node) const { return program_.bindings[node.id]; }
  const Shape& plain(Kinds kinds) { return plainShape(kinds, memory_); }
  Built& built(Kinds kinds) { return memory_.make<Built>(kinds, nothing()); }

  /// The shape of an operand of `parent`, which takes these kinds.
  const Shape& expect(const Node& node, Kinds kinds, const Node& parent) {
    const Shape& shape = visit(node);
    program_.isTolerant[parent.id] |= shape.isMixed();
    if (!shape.mayBe(kinds)) {
      refuse(node, shape, kinds);
    }
    return shape;
  }

  /// Null after a mistake.
  const Shape* shapeOf(const Node& node) {
    const Binding& binding = bindingOf(node);
    switch (binding.step) {
      case Step::kLiteral:
        return &literal(node.value);
      case Step::kVariable:
        return &variable(static_cast<Variable>(binding.slot));
      case Step::kLocal:
        return locals_[binding.slot];
      case Step::kLet:
        return binding.let != nullptr ? binding.let->shape : nullptr;
      case Step::kHistory:
        return &history(binding.value.text());
      case Step::kField:
        return field(node);
      case Step::kHas:
        visit(node[0]);
        return &plain(kBooleans);
      case Step::kAnd:
      case Step::kOr:
        for (const Node* operand : node.operands()) {
          expect(*operand, kBooleans, node);
        }
        return &plain(kBooleans);
      case Step::kConditional:
        expect(node[0], kBooleans, node);
        return &oneOf(node[1], node[2]);
      case Step::kOrValue:
        return &oneOf(node[0], node[1]);
      case Step::kList:
      case Step::kMap:
        return &collection(node);
      case Step::kCall:
      case Step::kCallOnList:
        return call(node);
      case Step::kLookup:
        return lookUp(node);
      default:
        return &macro(node);
    }
  }

  const Shape& oneOf(const Node& first, const Node& second) {
    const Shape& one = visit(first);
    return either(one, visit(second), memory_);
  }

  const Shape& literal(const Value& value) {
    Shape& shape =
        plainShape(value.isNumeric() ? kNumbers : bitOf(value.type()), memory_, Origin::kLiteral);
    if (!value.isNull()) {
      shape.values = Value::collection(Type::kList);
      shape.values.push(value, memory_);
    }
    return shape;
  }

  const Shape& variable(Variable variable) {
    switch (variable) {
      case Variable::kCalls:
        return memory_.make<Built>(kMaps, plain(kNumbers), true);
      case Variable::kAudience:
        return plain(kTexts);
      case Variable::kNow:
        return plain(kTimestamps);
      default:
        return declarations_.shapeOf(variable, memory_);
    }
  }

  const Shape& history(std::string_view tool) {
    const Declarations::Shapes shapes = declarations_.shapesOf(tool, memory_);
    // A call keeps the result that the model was given.
    const std::pair<const char*, const Shape*> fields[] = {
        {"args", shapes.arguments},
        {"values", shapes.values},
        {"result", &trimmed(*shapes.result, memory_)},
        {"at", &plain(kTimestamps)},
        {"status", &plain(kTexts)}};
    Built& entry = built(kMaps);
    for (const auto& [name, shape] : fields) {
      entry.add(*shape, memory_, Value::view(name));
    }
    return memory_.make<Built>(kLists, entry);
  }

  const Shape* field(const Node& node) {
    const Shape& owner = visit(node[0]);
    if (isWrittenOut(node[0]) && owner.field(bindingOf(node).value.text(), memory_) == nullptr) {
      program_.isTolerant[node.id] = true;
      return &nothing();
    }
    const Shape* found = fieldOf(owner, node.count == 1 ? node : node[1], source_, memory_);
    program_.isTolerant[node.id] =
        owner.isMixed() || (found != nullptr && found->origin != Origin::kUndeclared);
    return found;
  }

  const Shape& collection(const Node& node) {
    const bool isMap = node.syntax == Syntax::kMap;
    Built& shape = built(isMap ? kMaps : kLists);
    for (std::size_t at = 0; at < node.count; ++at) {
      Value name;
      if (isMap) {
        expect(node[at], kKeys, node);
        name = node[at].isText() ? node[at].value : Value();
        ++at;
      }
      shape.add(visit(node[at]), memory_, name);
    }
    return shape;
  }

  const Shape* call(const Node& node) {
    const Function& function = *bindingOf(node).function;
    const Shape* operands[kMaxOperands] = {};
    if (bindingOf(node).step == Step::kCallOnList) {
      operands[0] = &collection(node);
    } else {
      for (std::size_t at = 0; at < node.count; ++at) {
        operands[at] = &expect(node[at], function.takes[at], node);
      }
    }
    Typing typing{operands, node, function.variant, program_.isTolerant[node.id], source_, memory_};
    return function.type != nullptr ? function.type(typing) : &plain(function.gives);
  }

  const Shape* lookUp(const Node& node) {
    const Declarations::Shapes tool = declarations_.shapesOf(node[0].value.text(), memory_);
    if (node.count == 1) {
      return tool.result;
    }
    const Node& arguments = node[1];
    const Shape& given = visit(arguments);
    if (!given.mayBe(kMaps)) {
      source_.fail(arguments.range, {"a tool's arguments are a map, such as {'id': args.id}."});
    }
    for (std::size_t at = 0; arguments.syntax == Syntax::kMap && at < arguments.count; at += 2) {
      const Node& name = arguments[at];
      const Shape* wanted =
          name.isText() ? fieldOf(*tool.arguments, name, source_, memory_) : nullptr;
      const Shape* own = wanted != nullptr ? given.field(name.value.text(), memory_) : nullptr;
      // The read's schema takes no text for a number, nor a number for a text.
      if (own != nullptr && own->usable() != 0 && (own->kinds & kTimes) == 0 &&
          (own->kinds & wanted->kinds & ~kNullKind) == 0) {
        refuse(arguments[at + 1], *own, wanted->kinds);
      }
    }
    return tool.result;
  }

  const Shape& macro(const Node& node) {
    const Binding& binding = bindingOf(node);
    const Shape& range =
        expect(node[0], binding.step == Step::kSortBy ? kLists : kCollections, node);
    // A map that is declared as one is not PHP's list.
    program_.isTolerant[node.id] |=
        range.isKnown() ? (range.kinds & kMaps) != 0 : range.origin == Origin::kArgument;
    // With one variable, that is a list's item or a map's key.
    const Shape* first = &nothing();
    const Shape* second = &nothing();
    if ((range.kinds & kLists) != 0) {
      second = &range.content(Type::kList, memory_);
      first = binding.variables == 1 ? second : range.isKnown() ? &plain(kNumbers) : &anything();
    }
    if ((range.kinds & kMaps) != 0 && range.isKnown()) {
      first = &either(*first, plain(range.origin == Origin::kComputed ? kKeys : kTexts), memory_);
      second = &either(*second, range.content(Type::kMap, memory_), memory_);
    }
    locals_[binding.slot + binding.variables - 1] = second;
    locals_[binding.slot] = first;

    const Shape* last = nullptr;
    for (std::size_t at = 1 + binding.variables; at < node.count; ++at) {
      const Kinds others = binding.step == Step::kSortBy ? kScalars : kAnyKind;
      last = &expect(node[at], bindingOf(node[at]).condition != 0 ? kBooleans : others, node);
    }
    if (binding.step == Step::kAll || binding.step == Step::kExists ||
        binding.step == Step::kExistsOne) {
      return plain(kBooleans);
    }
    return memory_.make<Built>(kLists, binding.step == Step::kTransform ? *last : *first);
  }

  Program& program_;
  Declarations& declarations_;
  Source& source_;
  json::Budget& loadWork_;
  Work& memory_;
  const Shape** locals_;
};

}  // namespace

const Shape* fieldOf(const Shape& owner, const Node& name, Source& source, Work& memory) {
  if (owner.usable() == 0) {
    return &nothing();
  }
  const std::string_view text = name.value.text();
  const bool isMap = (owner.kinds & kMaps) != 0;
  const Shape* found = isMap ? owner.field(text, memory) : nullptr;
  if (found == nullptr) {
    std::vector<std::string_view> names;
    owner.addNames(names);
    const std::string hint =
        text == "length" || text == "size" ? " Did you mean size()?" : text::suggest(text, names);
    source.fail(name.mark,
                {owner.origin >= Origin::kRecord ? "the schema has" : "there is", " no field ",
                 json::quoteText(text), " here",
                 isMap ? "" : json::concat({", in ", describe(owner.kinds)}), ".", hint});
  }
  return found;
}

const Shape* Typing::items(Kinds wanted) {
  const Shape& item = operands[0]->content(Type::kList, memory);
  isTolerant |= item.isMixed();
  return item.mayBe(wanted) ? &item
                            : refuse({"expected each item to be ", describe(wanted), ", but it is ",
                                      describe(item.kinds), "."});
}

const Shape* Typing::refuse(std::initializer_list<std::string_view> message,
                            std::size_t position) const {
  source.fail(position < node.count ? node[position].range : node.mark, message);
  return nullptr;
}

void check(const Compilation& compilation) {
  Program& program = compilation.program;
  const Node& root = *program.tree.root;
  const Kinds kinds = compilation.expected;
  Checker checker(compilation);
  program.shape = &checker.visit(root);
  if (!program.shape->mayBe(kinds) || (program.shape->kinds == kNullKind && kinds == kBooleans)) {
    checker.refuse(root, *program.shape, kinds);
  }
}

}  // namespace callgate::rules
