#include "rules/shape.hpp"

#include <algorithm>
#include <bit>

#include "rules/data.hpp"

namespace callgate::rules {
namespace {

/// Past these, less is known of a choice between shapes, so that checking stays linear.
constexpr std::size_t kMaxWeight = 256;
constexpr std::size_t kMaxValues = 64;

class Plain final : public Shape {
 public:
  using Shape::Shape;
};

class Either final : public Shape {
 public:
  Either(const Shape& one, const Shape& other)
      : Shape(one.kinds | other.kinds, std::max(one.origin, other.origin)), sides_{&one, &other} {}

  const Shape* field(std::string_view name, Work& memory) const override {
    const Shape* found = nullptr;
    for (const Shape* side : sides_) {
      if (const Shape* own = (side->kinds & kMaps) != 0 ? side->field(name, memory) : nullptr) {
        found = found != nullptr ? &either(*found, *own, memory) : own;
      }
    }
    return found;
  }

  const Shape& content(Type collection, Work& memory) const override {
    const Shape* found = &nothing();
    for (const Shape* side : sides_) {
      if ((side->kinds & bitOf(collection)) != 0) {
        found = &either(*found, side->content(collection, memory), memory);
      }
    }
    return *found;
  }

  void addNames(std::vector<std::string_view>& names) const override {
    for (const Shape* side : sides_) {
      if ((side->kinds & kMaps) != 0) {
        side->addNames(names);
      }
    }
  }

 private:
  const Shape* sides_[2];
};

class Trimmed final : public Shape {
 public:
  explicit Trimmed(const Shape& whole) : Shape(kAnyKind, Origin::kUndeclared), whole_(&whole) {}

  const Shape* field(std::string_view name, Work& memory) const override {
    const Shape* found = (whole_->kinds & kMaps) != 0 ? whole_->field(name, memory) : nullptr;
    return found != nullptr ? &trimmed(*found, memory) : nullptr;
  }

  const Shape& content(Type collection, Work& memory) const override {
    return (whole_->kinds & kCollections) == bitOf(collection)
               ? trimmed(whole_->content(collection, memory), memory)
               : anything();
  }

  void addNames(std::vector<std::string_view>& names) const override { whole_->addNames(names); }

 private:
  const Shape* whole_;
};

constexpr Plain kAnything(kAnyKind, Origin::kUndeclared);
constexpr Plain kNothing(0, Origin::kLiteral);

}  // namespace

const Shape* Shape::field(std::string_view /*name*/, Work& memory) const {
  return &content(Type::kMap, memory);
}

const Shape& Shape::content(Type /*collection*/, Work& /*memory*/) const {
  return (kinds & kCollections) != 0 ? kAnything : kNothing;
}

void Shape::addNames(std::vector<std::string_view>& /*names*/) const {}

bool Shape::isMixed() const {
  return isKnown() && std::popcount(kinds & ~(kNullKind | bitOf(Type::kInteger)) & 0xFFFFU) > 1;
}

Kinds Shape::usable() const {
  bool mayBeDecimal = values.isNull();
  for (std::size_t at = 0; at < values.size(); ++at) {
    mayBeDecimal |= isDecimal(values.item(at));
  }
  return (kinds & ~kNullKind) |
         (mayBeDecimal && !isWording && (kinds & kTexts) != 0 ? kNumbers : 0);
}

bool Shape::mayBe(Kinds wanted) const {
  return usable() == 0 || (usable() & wanted) != 0;
}

void Built::add(const Shape& shape, Work& memory, const Value& name) {
  inner_ = &either(*inner_, shape, memory);
  if (name.isNull()) {
    hasOthers_ = true;
  } else {
    last_ = &memory.make<Field>(Field{name.text(), &shape, last_});
  }
}

const Shape* Built::field(std::string_view name, Work& /*memory*/) const {
  for (const Field* known = last_; known != nullptr; known = known->previous) {
    if (known->name == name) {
      return known->shape;
    }
  }
  return hasOthers_ ? inner_ : nullptr;
}

const Shape& Built::content(Type /*collection*/, Work& /*memory*/) const {
  return *inner_;
}

void Built::addNames(std::vector<std::string_view>& names) const {
  for (const Field* known = last_; known != nullptr; known = known->previous) {
    names.push_back(known->name);
  }
}

Shape& plainShape(Kinds kinds, Work& memory, Origin origin) {
  return memory.make<Plain>(kinds, origin);
}

const Shape& anything() {
  return kAnything;
}

const Shape& nothing() {
  return kNothing;
}

const Shape& trimmed(const Shape& whole, Work& memory) {
  return memory.make<Trimmed>(whole);
}

const Shape& either(const Shape& one, const Shape& other, Work& memory) {
  if (one.kinds == 0 || other.kinds == 0 || &one == &other) {
    // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): a shape is never a temporary
    return one.kinds == 0 ? other : one;
  }
  std::size_t weight = 1;
  for (const Shape* side : {&one, &other}) {
    weight += (side->kinds & kCollections) != 0 ? side->weight : 0;
    if (weight > kMaxWeight || (!side->isKnown() && side->origin == Origin::kUndeclared)) {
      return kAnything;
    }
  }
  Shape& both = memory.make<Either>(one, other);
  both.weight = static_cast<std::uint16_t>(weight);
  both.isWording = true;
  both.values = Value::collection(Type::kList);
  bool isListed = one.values.size() + other.values.size() <= kMaxValues;
  for (const Shape* side : {&one, &other}) {
    both.isWording &= (side->kinds & kTexts) == 0 || (side->usable() & kNumbers) == 0;
    isListed &= !side->values.isNull() || side->kinds == kNullKind;
    for (std::size_t at = 0; isListed && at < side->values.size(); ++at) {
      both.values.push(side->values.item(at), memory);
    }
  }
  both.values = isListed ? both.values : Value();
  return both;
}

std::string describe(Kinds kinds) {
  static constexpr std::pair<Kinds, const char*> kNames[] = {
      {kBooleans, "true or false"}, {kNumbers, "a number"}, {kTexts, "text"},
      {kLists, "a list"},           {kMaps, "a map"},       {kTimestamps, "a timestamp"},
      {kDurations, "a duration"}};
  std::string text;
  for (const auto& [some, name] : kNames) {
    if ((kinds & some) != 0) {
      text += text.empty() ? "" : " or ";
      text += name;
    }
  }
  return text.empty() ? "null" : text;
}

}  // namespace callgate::rules
