// Looking into lists and maps, and the functions that rearrange a list.
#include <algorithm>

#include "json/strings.hpp"
#include "rules/functions.hpp"

namespace callgate::rules {
namespace {

constexpr std::size_t kItemCost = 8;

Value pick(const Call& call) {
  const Value& collection = call[0];
  if (collection.type() == Type::kMap) {
    const Value* found = findKey(collection, call[1], call.work);
    return found != nullptr ? *found : Value::absent();
  }
  const Value key = asNumber(call[1], call.work);
  if (!key.isNumeric()) {
    return notANumber(key);
  }
  const auto position = static_cast<std::uint64_t>(key.toInteger(call.work).value_or(-1));
  return position < collection.size() ? collection.item(static_cast<std::size_t>(position))
                                      : Value::absent();
}

const Shape* typePick(Typing& typing) {
  const Shape& collection = typing[0];
  const bool isPosition = (typing[1].kinds & ~kNullKind) == kNumbers;
  const Shape* found = &nothing();
  for (const Type type : {Type::kList, Type::kMap}) {
    // Where a schema gives no `type`, the key tells which it describes.
    if (collection.isKnown() ? (collection.kinds & bitOf(type)) != 0
                             : isPosition == (type == Type::kList)) {
      found = &either(*found, collection.content(type, typing.memory), typing.memory);
    }
  }
  if (collection.usable() == kLists && !typing[1].mayBe(kNumbers)) {
    return typing.refuse({"a position is a number, but this is ", describe(typing[1].kinds), "."},
                         1);
  }
  return found;
}

Value size(const Call& call) {
  const Value& value = call[0];
  call.work.spend(value.text().size() / 4);
  return Value::integer(static_cast<std::int64_t>(
      value.isCollection() ? value.size() : json::countCodePoints(value.text())));
}

Value end(const Call& call) {
  const std::size_t count = call[0].size();
  return count == 0 ? Value::absent() : call[0].item(call.variant == 0 ? 0 : count - 1);
}

const Shape* typeItem(Typing& typing) {
  return &typing[0].content(Type::kList, typing.memory);
}

const Shape* typeSameItems(Typing& typing) {
  return &typing.memory.make<Built>(kLists, *typeItem(typing));
}

Value distinct(const Call& call) {
  const Value& list = call[0];
  Work& work = call.work;
  Value kept = Value::collection(Type::kList);
  // Texts and numbers are found by their text, so that a long list of ids takes no longer than to
  // sort it.
  json::Value seen;
  for (std::size_t at = 0; at < list.size() && work.spend(kItemCost); ++at) {
    const Value& item = list.item(at);
    bool isNew = true;
    if (item.isNumeric() || item.type() == Type::kString) {
      const std::size_t before = json::members(seen).size();
      json::set(seen, textOf(item, work).value_or(""), {});
      isNew = json::members(seen).size() > before;
    } else {
      for (std::size_t other = 0; isNew && other < kept.size(); ++other) {
        isNew = !alike(kept.item(other), item, work);
      }
    }
    if (isNew && !kept.append(item, work)) {
      break;
    }
  }
  return kept;
}

void addFlattened(Value& flat, const Value& list, std::int64_t depth, Work& work) {
  for (std::size_t at = 0; at < list.size() && !flat.isError() && work.spend(kItemCost); ++at) {
    const Value& item = list.item(at);
    if (item.type() == Type::kList && depth > 0) {
      addFlattened(flat, item, depth - 1, work);
    } else {
      flat.append(item, work);
    }
  }
}

Value flatten(const Call& call) {
  const std::int64_t depth = call.count > 1 ? call[1].toInteger(call.work).value_or(-1) : 1;
  if (depth < 0) {
    return Value::error("The depth is not a whole number from 0.");
  }
  Value flat = Value::collection(Type::kList);
  addFlattened(flat, call[0], depth, call.work);
  return flat;
}

const Shape* typeFlatten(Typing& typing) {
  const Shape* item = typeItem(typing);
  if (typing.node.count > 1 || !item->isKnown()) {
    item = &anything();
  } else if ((item->kinds & kLists) != 0) {
    const Shape& inner = item->content(Type::kList, typing.memory);
    item = item->usable() == kLists ? &inner : &either(*item, inner, typing.memory);
  }
  return &typing.memory.make<Built>(kLists, *item);
}

constexpr Function kFunctions[] = {
    {"[]",
     Form::kOperator,
     "",
     {kCollections, kKeys},
     2,
     kAnyKind,
     pick,
     0,
     typePick,
     Trait::kMatching},
    {"size", Form::kEither, "", {kCollections | kTexts}, 1, kNumbers, size},
    {"first", Form::kMethod, "", {kLists}, 1, kAnyKind, end, 0, typeItem},
    {"last", Form::kMethod, "", {kLists}, 1, kAnyKind, end, -1, typeItem},
    {"distinct", Form::kMethod, "", {kLists}, 1, kLists, distinct, 0, typeSameItems},
    {"flatten", Form::kMethod, "", {kLists, kNumbers}, 1, kLists, flatten, 0, typeFlatten},
};

}  // namespace

Functions collectionFunctions() {
  return kFunctions;
}

const Value* findKey(const Value& map, const Value& key, Work& work) {
  const Value* found = map.find(key, work);
  if (found == nullptr && key.isNumeric()) {
    return map.find(Value::view(textOf(key, work).value_or("")), work);
  }
  // Only a map that an expression builds has numbers for keys.
  const bool hasNumbers = map.size() > 0 && map.item(0).isNumeric();
  return found == nullptr && hasNumbers ? map.find(asNumber(key, work), work) : found;
}

bool hasPositionsForKeys(const Value& map, std::size_t digits, Work& work) {
  bool isPosition = map.type() == Type::kMap && map.size() > 0;
  for (std::size_t at = 0; isPosition && at < map.size() && work.spend(kItemCost); ++at) {
    const std::string_view key = map.item(at).text();
    isPosition = key.size() <= digits && isDecimal(map.item(at)) &&
                 key.find_first_of("-.") == std::string_view::npos;
  }
  return isPosition;
}

// A merge sort of the positions, from the bottom up.
Value sorted(const Value& list, const Value& keys, Work& work) {
  const std::size_t count = list.size();
  auto* from = work.allocate<std::size_t>(count);
  auto* to = work.allocate<std::size_t>(count);
  for (std::size_t at = 0; at < count; ++at) {
    from[at] = at;
  }
  for (std::size_t width = 1; width < count && work.spend(kItemCost * count); width *= 2) {
    for (std::size_t start = 0; start < count; start += 2 * width) {
      const std::size_t middle = std::min(start + width, count);
      const std::size_t stop = std::min(middle + width, count);
      for (std::size_t at = start, left = start, right = middle; at < stop; ++at) {
        Value sign = Value::integer(left < middle ? 0 : 1);
        if (left < middle && right < stop) {
          sign = order(keys.item(from[left]), keys.item(from[right]), work);
        }
        if (sign.isError()) {
          return sign;
        }
        to[at] = from[sign.fixed().units > 0 ? right++ : left++];
      }
    }
    std::swap(from, to);
  }
  Value result = Value::collection(Type::kList);
  for (std::size_t at = 0; at < count && !result.isError(); ++at) {
    result.append(list.item(from[at]), work);
  }
  return result;
}

}  // namespace callgate::rules
