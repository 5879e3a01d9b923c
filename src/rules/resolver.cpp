// Everything that can be known wrong before a call arrives, other than syntax. It follows each path
// into `args`, through macros too, so that a misspelt field is caught at any depth.
#include <algorithm>

#include "json/strings.hpp"
#include "json/writer.hpp"
#include "rules/expression.hpp"
#include "rules/functions.hpp"
#include "rules/signatures.hpp"
#include "text/nearest.hpp"

namespace callgate::rules {
namespace {

/// Where in `args` an expression's value comes from, if that is known.
using Place = std::optional<std::vector<std::string>>;

constexpr std::string_view kAnyItem = "*";
constexpr schema::Kinds kAnyKind = 0xFF;

bool isText(const Expression& node) {
  return node.operation == Operation::kLiteral && node.value.type() == Type::kString;
}

bool allows(const schema::Outline& outline, json::Kind kind) {
  return (outline.kinds & schema::bitOf(kind)) != 0;
}

/// The kinds of JSON value that `value` can be compared with. A time has none. Null has all, since
/// a test for it is harmless.
schema::Kinds comparableWith(const Value& value) {
  const Type type = value.type();
  if (type == Type::kTimestamp || type == Type::kDuration) {
    return 0;
  }
  if (type == Type::kString || type == Type::kBoolean) {
    return schema::bitOf(type == Type::kString ? json::Kind::kString : json::Kind::kBoolean);
  }
  return value.isNumeric() ? schema::bitOf(json::Kind::kNumber) : kAnyKind;
}

bool isTime(const Expression& node) {
  if (node.operation == Operation::kAdd || node.operation == Operation::kSubtract) {
    return isTime(*node.operands[0]) || isTime(*node.operands[1]);
  }
  return node.operation == Operation::kToTimestamp || node.operation == Operation::kToDuration ||
         (node.operation == Operation::kVariable && node.slot == kNow) ||
         comparableWith(node.value) == 0;
}

void addOnce(std::vector<std::string>& names, std::string_view name) {
  if (std::ranges::find(names, name) == names.end()) {
    names.emplace_back(name);
  }
}

class Resolver {
 public:
  Resolver(const Declarations& declarations, Source& source)
      : declarations_(declarations), source_(source) {}

  Reads takeReads() {
    if (!reads_.calls) {
      reads_.tools.clear();
    }
    return std::move(reads_);
  }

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
      reads_.allArguments = reads_.allArguments || node.slot == kArguments;
      return place;
    }
    if (node.operation == Operation::kField || node.operation == Operation::kIndex) {
      if (isText(*node.operands[1])) {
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
    if (isText(node)) {
      // It may be a key of `calls`, as in `['a', 'b'].exists(name, calls[name] > 0)`.
      addOnce(reads_.tools, node.value.text());
    }
    for (const auto& operand : node.operands) {
      visit(*operand);
    }
    prepareLiterals(node);
    return std::nullopt;
  }

 private:
  Place variable(Expression& node) {
    const std::string_view name = node.value.text();
    for (node.slot = names_.size(); node.slot-- > 0;) {
      if (names_[node.slot] == name) {
        reads_.user = reads_.user || node.slot == kUser;
        reads_.calls = reads_.calls || node.slot == kCalls;
        reads_.now = reads_.now || node.slot == kNow;
        if (node.slot >= kInputCount) {
          return places_[node.slot - kInputCount];
        }
        return node.slot == kArguments && declarations_.arguments != nullptr ? Place(std::in_place)
                                                                             : std::nullopt;
      }
    }
    const std::string suggestion = text::didYouMean(name, names_);
    source_.fail(node.offset,
                 {"there is no variable ", json::quoteText(name), ".",
                  suggestion.empty() ? " A rule reads args, user, audience, now and calls."
                                     : std::string_view(suggestion)});
    return std::nullopt;
  }

  /// `owner.name`, `owner['name']` or `has(owner.name)`.
  Place field(Expression& node) {
    Expression& owner = *node.operands[0];
    const Expression& key = *node.operands[1];
    const std::string_view name = key.value.text();
    const bool isVariable = owner.operation == Operation::kVariable;
    Place place = isVariable ? variable(owner) : visit(owner);

    if (isVariable && owner.slot == kArguments) {
      addOnce(reads_.arguments, name);
    } else if (isVariable && owner.slot == kCalls) {
      addOnce(reads_.tools, name);
      const auto& tools = declarations_.toolNames;
      if (std::ranges::find(tools, name) == tools.end()) {
        source_.fail(key.offset, {"there is no tool ", json::quoteText(name), ".",
                                  text::didYouMean(name, tools)});
      }
    }
    if (!place || name == kAnyItem) {
      return std::nullopt;
    }
    checkField(*place, key);
    return place;
  }

  /// Moves `path` into the field that `key` names.
  void checkField(std::vector<std::string>& path, const Expression& key) {
    const std::string_view name = key.value.text();
    const schema::Outline owner = declarations_.arguments->outline(path);
    path.emplace_back(name);
    if (owner.declares(name)) {
      return;
    }
    // An object that declares no field at all is free-form, unless it also forbids them.
    if (owner.isOpen && declarations_.arguments->outline(path).kinds != 0) {
      return;
    }
    const std::vector<std::string_view> known = owner.properties();
    const bool meansSize = name == "length" || name == "size";
    source_.fail(key.offset, {"the schema has no field ", json::quoteText(name), " here.",
                              meansSize ? " Did you mean size()?" : text::didYouMean(name, known)});
  }

  /// Nothing if the place can hold an object, of which a macro takes the keys.
  Place itemOf(Place list) const {
    if (!list) {
      return list;
    }
    const schema::Outline outline = declarations_.arguments->outline(*list);
    if (allows(outline, json::Kind::kObject) || !allows(outline, json::Kind::kArray)) {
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
    if (!leftPlace && !rightPlace) {
      return;
    }
    schema::Kinds rightKinds = kindsOf(right, rightPlace);
    if (node.operation == Operation::kIn) {
      // Only the items of a literal list are known.
      json::Budget budget(json::kMaxRuleBytes);
      const std::size_t count = right.value.type() == Type::kList ? right.value.size() : 0;
      rightKinds = count == 0 ? kAnyKind : 0;
      for (std::size_t position = 0; position < count; ++position) {
        rightKinds |= comparableWith(right.value.item(position, budget));
      }
    }
    if ((kindsOf(*node.operands[0], leftPlace) & rightKinds) == 0) {
      source_.fail(node.offset, {"these values are never of the same type. Convert one, as in "
                                 "timestamp(args.at) or string(args.id)."});
    }
  }

  schema::Kinds kindsOf(const Expression& node, const Place& place) const {
    if (place) {
      return declarations_.arguments->outline(*place).kinds;
    }
    if (isTime(node)) {
      return 0;
    }
    return node.operation == Operation::kLiteral ? comparableWith(node.value) : kAnyKind;
  }

  Place macro(Expression& node) {
    Place range = visit(*node.operands[0]);
    names_.emplace_back(node.operands[1]->value.text());
    places_.push_back(itemOf(range));
    for (std::size_t at = 2; at < node.operands.size(); ++at) {
      visit(*node.operands[at]);
    }
    const bool keepsItems = node.operation == Operation::kFilter && places_.back();
    names_.pop_back();
    places_.pop_back();
    return keepsItems ? range : std::nullopt;
  }

  /// Checks literal patterns, zones, timestamps and durations, and builds constants once.
  void prepareLiterals(Expression& node) {
    const Operation operation = node.operation;
    if (node.operands.size() == 2 && isText(*node.operands[1])) {
      const Expression& argument = *node.operands[1];
      if (operation == Operation::kMatches) {
        std::string error;
        node.pattern =
            text::Pattern::compile(argument.value.text(), error, declarations_.patternWork);
        if (!node.pattern) {
          source_.fail(argument.offset, {"this pattern cannot be used. ", error});
        }
      } else if (operation >= Operation::kGetFullYear && !readZone(argument.value.text())) {
        source_.fail(argument.offset, {"rules have no named time zones. Use 'UTC' or an offset "
                                       "such as '+01:00'."});
      }
    }

    const auto isLiteral = [](const auto& one) { return one->operation == Operation::kLiteral; };
    if ((operation == Operation::kList || operation == Operation::kMap ||
         operation == Operation::kToTimestamp || operation == Operation::kToDuration) &&
        std::ranges::all_of(node.operands, isLiteral)) {
      const json::Value none;
      json::Budget budget(json::Limits().work);
      node.value = evaluate(node, {none, none, none, "", 0}, budget);
      node.operation = Operation::kLiteral;
      node.operands.clear();
      if (node.value.isError()) {
        source_.fail(node.offset, {"this is not a valid value. ", node.value.text()});
      }
    }
  }

  const Declarations& declarations_;
  Source& source_;
  Reads reads_;
  /// The variables in scope, by slot.
  std::vector<std::string_view> names_{"args", "user", "calls", "audience", "now"};
  /// For those of macros.
  std::vector<Place> places_;
};

}  // namespace

Reads resolve(Expression& root, const Declarations& declarations, Source& source) {
  Resolver resolver(declarations, source);
  resolver.visit(root);
  return resolver.takeReads();
}

}  // namespace callgate::rules
