// Everything that can be known wrong before a call arrives, other than syntax. It follows each path
// into `args` and `history`, through macros and `let` too, so that a misspelt field is caught at
// any depth.
#include <algorithm>

#include "json/strings.hpp"
#include "json/writer.hpp"
#include "rules/expression.hpp"
#include "rules/functions.hpp"
#include "rules/signatures.hpp"
#include "text/nearest.hpp"

namespace callgate::rules {
namespace {

/// Where an expression's value comes from, if that is known.
using Place = std::optional<Path>;

constexpr std::string_view kAnyItem = "*";
constexpr Kinds kTime = 0x80;

Path pathFrom(std::string_view root) {
  Path path;
  path.emplace_back(root);
  return path;
}

/// The kinds that `value` can be compared with. Null has all, since a test for it is harmless.
Kinds comparableWith(const Value& value) {
  const Type type = value.type();
  if (type == Type::kTimestamp || type == Type::kDuration) {
    return kTime;
  }
  if (type == Type::kString || type == Type::kBoolean) {
    return bitOf(type == Type::kString ? json::Kind::kString : json::Kind::kBoolean);
  }
  return value.isNumeric() ? bitOf(json::Kind::kNumber) : kAnyKind;
}

bool isVariable(const Expression& node, Variable variable) {
  return node.operation == Operation::kVariable && node.slot == static_cast<std::size_t>(variable);
}

bool isTime(const Expression& node) {
  if (node.operation == Operation::kAdd || node.operation == Operation::kSubtract) {
    return isTime(*node.operands[0]) || isTime(*node.operands[1]);
  }
  return node.operation == Operation::kToTimestamp || node.operation == Operation::kToDuration ||
         isVariable(node, Variable::kNow) || comparableWith(node.value) == kTime;
}

}  // namespace

class Resolver {
 public:
  Resolver(Program& program, Declarations& declarations, Source& source, json::Budget& loadWork)
      : program_(program),
        reads_(program.reads_),
        declarations_(declarations),
        source_(source),
        loadWork_(loadWork) {}

  void run() {
    program_.place_ = visit(*program_.root_);
    program_.height_ += program_.root_->height + 1;
    // They may be keys of `calls`, as in `['a', 'b'].exists(name, calls[name] > 0)`.
    for (const std::string& text : usesAllCalls_ ? texts_ : Names()) {
      addOnce(reads_.tools, text, loadWork_);
    }
    if (reads_.history.empty()) {
      reads_.fields.clear();
    }
    if (program_.height_ > json::kMaxLetNesting || loadWork_.exhausted()) {
      source_.fail(0, {"this is too large, with the values and patterns that it uses."});
    }
  }

 private:
  Place visit(Expression& node) {
    if (node.operation == Operation::kFunction || node.operation == Operation::kMethod) {
      bindFunction(node, source_);
    }
    if (source_.hasFailed()) {
      return std::nullopt;
    }
    if (node.operation == Operation::kHas) {
      const Expression::Pointer selection = std::move(node.operands[0]);
      node.operands.swap(selection->operands);
      field(node);
      return std::nullopt;
    }
    if (node.operation == Operation::kVariable) {
      Place place = variable(node);
      reads_.allArguments |= isVariable(node, Variable::kArguments);
      usesAllCalls_ |= isVariable(node, Variable::kCalls);
      requireNoHistory(node);
      return place;
    }
    if (node.operation == Operation::kField || node.operation == Operation::kIndex) {
      if (node.operands[1]->isText()) {
        return field(node);
      }
      Place list = visit(*node.operands[0]);
      visit(*node.operands[1]);
      return itemOf(std::move(list));
    }
    if (isMacro(node.operation)) {
      return macro(node);
    }
    if (node.operation >= Operation::kEqual && node.operation <= Operation::kIn) {
      comparison(node);
      return std::nullopt;
    }
    if (node.operation == Operation::kLookup) {
      checkLookup(node);
    }
    if (node.isText()) {
      texts_.emplace_back(node.value.text());
    }
    for (const auto& operand : node.operands) {
      visit(*operand);
    }
    prepareLiterals(node);
    return std::nullopt;
  }

  Place variable(Expression& node) {
    const std::string_view name = node.value.text();
    for (node.slot = locals_.size(); node.slot-- > 0;) {
      if (locals_[node.slot] == name) {
        node.operation = Operation::kLocal;
        return places_[node.slot];
      }
    }
    for (node.slot = 0; node.slot < std::size(kVariables); ++node.slot) {
      if (kVariables[node.slot] == name) {
        reads_.user |= isVariable(node, Variable::kUser);
        reads_.calls |= isVariable(node, Variable::kCalls);
        reads_.now |= isVariable(node, Variable::kNow);
        return isVariable(node, Variable::kArguments) ? Place(pathFrom(name)) : std::nullopt;
      }
    }
    if (name == declarations_.subject) {
      node.slot = static_cast<std::size_t>(Variable::kSubject);
      return std::nullopt;
    }
    if (const auto let = declarations_.findLet(name)) {
      node.operation = Operation::kLet;
      node.slot = let->position;
      addOnce(reads_.lets, name, loadWork_);
      if (let->program == nullptr) {
        return std::nullopt;
      }
      reads_.add(let->program->reads_, loadWork_);
      program_.height_ = std::max(program_.height_, let->program->height_);
      return let->program->place_;
    }

    std::vector<std::string_view> known = declarations_.fieldsAt(pathFrom("let"));
    for (const auto& names : {std::span<const std::string_view>(kVariables), {locals_}}) {
      for (const std::string_view other : names) {
        known.push_back(other);
      }
    }
    const std::string suggestion = text::didYouMean(name, known);
    source_.fail(node.offset, {"there is no variable ", json::quoteText(name), ".",
                               suggestion.empty() ? " A rule reads args, user, audience, now, "
                                                    "calls, history and the names under \"let\"."
                                                  : std::string_view(suggestion)});
    return std::nullopt;
  }

  /// The host is told beforehand whose history to keep.
  void requireNoHistory(const Expression& node) {
    if (isVariable(node, Variable::kHistory)) {
      source_.fail(node.offset, {"this is written history.tool_name."});
    }
  }

  /// `owner.name`, `owner['name']` or `has(owner.name)`.
  Place field(Expression& node) {
    Expression& owner = *node.operands[0];
    const Expression& key = *node.operands[1];
    const std::string_view name = key.value.text();
    Place place = owner.operation == Operation::kVariable ? variable(owner) : visit(owner);
    addOnce(reads_.fields, name, loadWork_);

    if (isVariable(owner, Variable::kArguments)) {
      addOnce(reads_.arguments, name, loadWork_);
    } else if (isVariable(owner, Variable::kCalls)) {
      toolPath("calls", key, reads_.tools);
    } else if (isVariable(owner, Variable::kHistory) && node.operation != Operation::kHas) {
      node.operation = Operation::kHistory;
      node.value = key.value;
      return toolPath("history", key, reads_.history);
    }
    requireNoHistory(owner);
    if (!place || name == kAnyItem) {
      return std::nullopt;
    }
    checkField(*place, key);
    place->emplace_back(name);
    return place;
  }

  /// Checks that `key` names a tool, and adds it to `read`.
  Path toolPath(std::string_view root, const Expression& key, Names& read) {
    Path path = pathFrom(root);
    checkField(path, key, "there is no tool ", ".");
    addOnce(read, path.emplace_back(key.value.text()), loadWork_);
    return path;
  }

  void checkField(const Path& owner, const Expression& key,
                  std::string_view before = "the schema has no field ",
                  std::string_view after = " here.") {
    const std::string_view name = key.value.text();
    if (source_.hasFailed() || declarations_.hasField(owner, name)) {
      return;
    }
    const bool meansSize = name == "length" || name == "size";
    source_.fail(key.offset, {before, json::quoteText(name), after,
                              meansSize ? " Did you mean size()?"
                                        : text::didYouMean(name, declarations_.fieldsAt(owner))});
  }

  void checkLookup(const Expression& node) {
    const Path tool = toolPath("lookup", *node.operands[0], reads_.lookups);
    const Expression& arguments = *node.operands.back();
    if (node.operands.size() > 1 && arguments.operation == Operation::kLiteral) {
      source_.fail(arguments.offset, {"a tool's arguments are a map, such as {'id': args.id}."});
    }
    for (std::size_t at = 0; at < arguments.operands.size(); at += 2) {
      if (arguments.operation == Operation::kMap && arguments.operands[at]->isText()) {
        checkField(tool, *arguments.operands[at]);
      }
    }
  }

  /// Nothing if the place can hold an object, of which a macro takes the keys.
  Place itemOf(Place list) const {
    constexpr Kinds kArray = bitOf(json::Kind::kArray);
    if (!list || (declarations_.kindsAt(*list) & (kArray | bitOf(json::Kind::kObject))) != kArray) {
      return std::nullopt;
    }
    list->emplace_back(kAnyItem);
    return list;
  }

  /// Refuses to compare an argument with a type that the schema does not allow it. Such a rule
  /// would pass every call, or none.
  void comparison(Expression& node) {
    Expression& right = *node.operands[1];
    const Place leftPlace = visit(*node.operands[0]);
    const Place rightPlace = visit(right);
    if (source_.hasFailed() || (!leftPlace && !rightPlace)) {
      return;
    }
    Kinds rightKinds = kindsOf(right, rightPlace);
    if (node.operation == Operation::kIn) {
      // Only the items of a literal list are known.
      const std::size_t count = right.value.type() == Type::kList ? right.value.size() : 0;
      rightKinds = count == 0 ? kAnyKind : 0;
      for (std::size_t position = 0; position < count; ++position) {
        rightKinds |= comparableWith(right.value.item(position));
      }
    }
    if ((kindsOf(*node.operands[0], leftPlace) & rightKinds) == 0) {
      source_.fail(node.offset, {"these values are never of the same type. Convert one, as in "
                                 "timestamp(args.at) or string(args.id)."});
    }
  }

  Kinds kindsOf(const Expression& node, const Place& place) const {
    if (place) {
      return declarations_.kindsAt(*place);
    }
    if (isTime(node)) {
      return kTime;
    }
    return node.operation == Operation::kLiteral ? comparableWith(node.value) : kAnyKind;
  }

  Place macro(Expression& node) {
    Place range = visit(*node.operands[0]);
    node.slot = locals_.size();
    locals_.push_back(node.operands[1]->value.text());
    places_.push_back(itemOf(range));
    program_.locals_ = std::max(program_.locals_, locals_.size());
    for (std::size_t at = 2; at < node.operands.size(); ++at) {
      visit(*node.operands[at]);
    }
    const bool keepsItems = node.operation == Operation::kFilter && places_.back();
    locals_.pop_back();
    places_.pop_back();
    return keepsItems ? range : std::nullopt;
  }

  /// Checks literal patterns, zones, timestamps and durations, and builds constants once.
  void prepareLiterals(Expression& node) {
    const Operation operation = node.operation;
    if (node.operands.size() == 2 && node.operands[1]->isText()) {
      const Expression& argument = *node.operands[1];
      const std::string_view text = argument.value.text();
      if (operation == Operation::kMatches) {
        std::string error;
        node.pattern = text::Pattern::compile(text, error, loadWork_);
        if (!node.pattern) {
          source_.fail(argument.offset, {"this pattern cannot be used. ", error});
        }
      } else if (operation >= Operation::kGetFullYear && !readZone(text)) {
        addOnce(reads_.zones, text, loadWork_);
        if (!isZoneName(text)) {
          source_.fail(argument.offset, {"a time zone is written 'Europe/Paris' or '+01:00'."});
        }
      }
    }

    const auto isLiteral = [](const auto& one) { return one->operation == Operation::kLiteral; };
    if ((operation == Operation::kList || operation == Operation::kMap ||
         operation == Operation::kToTimestamp || operation == Operation::kToDuration) &&
        std::ranges::all_of(node.operands, isLiteral)) {
      node.value = evaluate(node, nullptr, 0, program_.constants_);
      node.operation = Operation::kLiteral;
      node.operands.clear();
      if (node.value.isError()) {
        source_.fail(node.offset, {"this is not a valid value. ", node.value.text()});
      }
    }
  }

  Program& program_;
  Reads& reads_;
  Declarations& declarations_;
  Source& source_;
  json::Budget& loadWork_;
  /// The variables of the macros around the node, outermost first, and where each comes from.
  std::vector<std::string_view> locals_;
  std::vector<Place> places_;
  Names texts_;
  bool usesAllCalls_ = false;
};

void resolve(Program& program, Declarations& declarations, Source& source, json::Budget& loadWork) {
  Resolver(program, declarations, source, loadWork).run();
}

}  // namespace callgate::rules
