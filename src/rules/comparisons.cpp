// Equality, order and `in`. Databases and shops give numbers as text, so decimal text counts as its
// number. A comparison that could never hold is an error, since `!=` would otherwise always pass.
#include "json/writer.hpp"
#include "rules/functions.hpp"
#include "text/nearest.hpp"

namespace callgate::rules {
namespace {

constexpr std::size_t kVisitCost = 8;
/// Lists within lists that are compared at load. A recursive schema has no last one.
constexpr int kMaxItemDepth = 3;

/// The signs that make each ordering true.
constexpr int kBelow = 1;
constexpr int kSame = 2;
constexpr int kAbove = 4;

bool areOfOneKind(const Value& left, const Value& right) {
  return left.type() == right.type() || left.isNull() || right.isNull() ||
         (left.isNumeric() && (right.isNumeric() || isDecimal(right))) ||
         (right.isNumeric() && isDecimal(left));
}

Value neverEqual() {
  return Value::error("These are of different kinds, so they can never be equal.");
}

Value equals(const Call& call) {
  const bool isEqual = alike(call[0], call[1], call.work);
  if (!isEqual && !call.isTolerant && !areOfOneKind(call[0], call[1])) {
    return neverEqual();
  }
  return Value::boolean(isEqual == (call.variant == kSame));
}

Value ordered(const Call& call) {
  const Value sign = order(call[0], call[1], call.work);
  if (sign.isError()) {
    return sign;
  }
  const std::int64_t units = sign.fixed().units;
  return Value::boolean((call.variant & (units < 0 ? kBelow : units > 0 ? kAbove : kSame)) != 0);
}

Value isIn(const Call& call) {
  const Value& sought = call[0];
  const Value& collection = call[1];
  if (collection.type() == Type::kList) {
    const Value position = positionIn(collection, sought, call);
    return position.isError() ? position : Value::boolean(position.fixed().units >= 0);
  }
  if (findKey(collection, sought, call.work) != nullptr) {
    return Value::boolean(true);
  }
  if (!call.isTolerant && hasPositionsForKeys(collection, Fixed::kMaxDigits, call.work)) {
    for (std::size_t at = 0; at < collection.size(); ++at) {
      if (alike(collection.content(at), sought, call.work)) {
        return Value::error(kFilteredList);
      }
    }
  }
  return sought.isCollection() ? Value::mismatch() : Value::boolean(false);
}

/// A model writes what its schema asks for, so its text is not taken for a number in the manifest.
bool isWrittenAsMeant(const Shape& one, const Shape& other) {
  return one.origin == Origin::kArgument &&
         (other.origin == Origin::kArgument || other.origin == Origin::kLiteral);
}

bool canMeet(const Shape& left, const Shape& right, Kinds among) {
  if (left.usable() == 0 || right.usable() == 0) {
    return true;
  }
  const bool isStrict = isWrittenAsMeant(left, right) || isWrittenAsMeant(right, left);
  const Kinds common = isStrict ? left.kinds & right.kinds
                                : (left.kinds & right.usable()) | (left.usable() & right.kinds);
  return (common & among) != 0;
}

const Shape* refuseKinds(const Typing& typing, const Shape& left, const Shape& right) {
  const bool isConvertible = ((left.kinds | right.kinds) & kCollections) == 0;
  return typing.refuse(
      {"these values are never of the same type: ", describe(left.kinds), ", and ",
       describe(right.kinds), ".",
       isConvertible ? " Convert one, as in timestamp(args.at) or string(args.id)." : ""});
}

/// Refuses a literal that `declared` does not list. It is in the operand at `position`.
bool listsAll(const Typing& typing, const Shape& declared, const Shape& literals,
              std::size_t position) {
  if (declared.origin < Origin::kRecord || declared.values.size() == 0 ||
      literals.origin != Origin::kLiteral) {
    return true;
  }
  for (std::size_t at = 0; at < literals.values.size(); ++at) {
    const Value& literal = literals.values.item(at);
    std::vector<std::string_view> names;
    bool isListed = false;
    for (std::size_t other = 0; other < declared.values.size() && !isListed; ++other) {
      const Value& value = declared.values.item(other);
      isListed = alike(value, literal, typing.memory);
      if (value.type() == Type::kString) {
        names.push_back(value.text());
      }
    }
    if (isListed) {
      continue;
    }
    const Node* place = &typing.node[position];
    for (const Node* item : place->operands()) {
      if (item->syntax == Syntax::kLiteral && equal(item->value, literal, typing.memory)) {
        place = item;
      }
    }
    typing.source.fail(place->range, {"the schema does not allow ", quote(literal), " here.",
                                      text::suggest(literal.text(), names)});
    return false;
  }
  return true;
}

const Shape* typeEquals(Typing& typing) {
  return typeEquality(typing, typing[0], typing[1]);
}

const Shape* typeOrder(Typing& typing) {
  return canMeet(typing[0], typing[1], kScalars) ? &plainShape(kBooleans, typing.memory)
                                                 : refuseKinds(typing, typing[0], typing[1]);
}

const Shape* typeIn(Typing& typing) {
  const Shape& collection = typing[1];
  if ((collection.kinds & kMaps) == 0) {
    return typeEquality(typing, typing[0], collection.content(Type::kList, typing.memory));
  }
  typing.isTolerant |= collection.isKnown();
  if ((collection.kinds & kLists) == 0) {
    if (!typing[0].mayBe(kKeys)) {
      return typing.refuse({"a map has no key that is ", describe(typing[0].kinds), "."}, 0);
    }
    if (typing.node[0].isText() && collection.origin >= Origin::kRecord) {
      fieldOf(collection, typing.node[0], typing.source, typing.memory);
    }
  }
  return &plainShape(kBooleans, typing.memory);
}

Value negation(const Call& call) {
  return Value::boolean(call[0].is(false));
}

constexpr Function ordering(const char* name, int signs) {
  return {name, Form::kOperator, "", {kScalars, kScalars}, 2, kBooleans, ordered, signs, typeOrder};
}

constexpr Function equality(const char* name, int signs) {
  return {name,      Form::kOperator, "",    {kAnyKind, kAnyKind}, 2,
          kBooleans, equals,          signs, typeEquals,           Trait::kMatching};
}

constexpr Function kFunctions[] = {
    equality("==", kSame),
    equality("!=", kBelow | kAbove),
    ordering("<", kBelow),
    ordering("<=", kBelow | kSame),
    ordering(">", kAbove),
    ordering(">=", kAbove | kSame),
    {"in",
     Form::kOperator,
     "",
     {kAnyKind, kCollections},
     2,
     kBooleans,
     isIn,
     0,
     typeIn,
     Trait::kMatching},
    {"!", Form::kOperator, "", {kBooleans}, 1, kBooleans, negation},
};

}  // namespace

Functions comparisonFunctions() {
  return kFunctions;
}

bool alike(const Value& left, const Value& right, Work& work) {
  if (!left.isCollection()) {
    return left.isNumeric() == right.isNumeric()
               ? equal(left, right, work)
               : equal(asNumber(left, work), asNumber(right, work), work);
  }
  bool isEqual =
      work.spend(kVisitCost) && left.type() == right.type() && left.size() == right.size();
  for (std::size_t at = 0; isEqual && at < left.size(); ++at) {
    const bool isMap = left.type() == Type::kMap;
    const Value* other = isMap ? right.find(left.item(at), work) : &right.item(at);
    isEqual = other != nullptr && alike(isMap ? left.content(at) : left.item(at), *other, work);
  }
  return isEqual;
}

Value order(const Value& left, const Value& right, Work& work) {
  const bool hasText = left.type() == Type::kString || right.type() == Type::kString;
  if (const auto sign = hasText ? compare(asNumber(left, work), asNumber(right, work), work)
                                : compare(left, right, work)) {
    return Value::integer(*sign);
  }
  if (left.type() == Type::kString && right.type() == Type::kString) {
    return Value::error("One text is a number and the other is not, so their order is ambiguous.");
  }
  if (asNumber(left, work).isNumeric() || asNumber(right, work).isNumeric()) {
    return notANumber(asNumber(left, work).isNumeric() ? right : left);
  }
  return refusal(left.isNull() || left.isError() ? left : right);
}

Value positionIn(const Value& list, const Value& sought, const Call& call) {
  Value result = Value::integer(-1);
  for (std::size_t at = 0; at < list.size() && !call.work.exhausted(); ++at) {
    const Value& item = list.item(at);
    if (alike(item, sought, call.work)) {
      return Value::integer(static_cast<std::int64_t>(at));
    }
    if (item.isError() || (!call.isTolerant && !areOfOneKind(item, sought))) {
      result = item.isError() ? item : neverEqual();
    }
  }
  return result;
}

const Shape* typeEquality(Typing& typing, const Shape& left, const Shape& right) {
  typing.isTolerant |= left.isMixed() || right.isMixed() || (left.isKnown() && right.isKnown());
  const Shape* one = &left;
  const Shape* other = &right;
  for (int depth = 0; depth <= kMaxItemDepth; ++depth) {
    if (!canMeet(*one, *other, kAnyKind & ~kNullKind)) {
      return refuseKinds(typing, *one, *other);
    }
    if (!listsAll(typing, *one, *other, 1) || !listsAll(typing, *other, *one, 0)) {
      return nullptr;
    }
    if (one->usable() != kLists || other->usable() != kLists) {
      break;
    }
    one = &one->content(Type::kList, typing.memory);
    other = &other->content(Type::kList, typing.memory);
  }
  return &plainShape(kBooleans, typing.memory);
}

}  // namespace callgate::rules
