// What is known of a value before any call arrives. A shape gives the shapes within it only when it
// is asked, so a schema may be recursive, and costs only what the expressions read of it.
//
// Shapes are kept by a Work, which never destroys them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "rules/value.hpp"

namespace callgate::rules {

/// A set of types, one bit for each.
using Kinds = std::uint16_t;

constexpr Kinds bitOf(Type type) {
  return static_cast<Kinds>(1U << static_cast<unsigned>(type));
}

inline constexpr Kinds kNullKind = bitOf(Type::kNull);
inline constexpr Kinds kBooleans = bitOf(Type::kBoolean);
inline constexpr Kinds kNumbers = bitOf(Type::kInteger) | bitOf(Type::kNumber);
inline constexpr Kinds kTexts = bitOf(Type::kString);
inline constexpr Kinds kLists = bitOf(Type::kList);
inline constexpr Kinds kMaps = bitOf(Type::kMap);
inline constexpr Kinds kTimestamps = bitOf(Type::kTimestamp);
inline constexpr Kinds kDurations = bitOf(Type::kDuration);
inline constexpr Kinds kCollections = kLists | kMaps;
inline constexpr Kinds kTimes = kTimestamps | kDurations;
inline constexpr Kinds kKeys = kBooleans | kNumbers | kTexts;
/// What has an order, and a text.
inline constexpr Kinds kScalars = kBooleans | kNumbers | kTexts | kTimes;
inline constexpr Kinds kAnyKind = kNullKind | kScalars | kCollections;

/// Where a shape was declared. A choice between two shapes has whichever origin is listed later.
enum class Origin : std::uint8_t {
  /// Nowhere: it is part of a record that no schema describes.
  kUndeclared,
  kLiteral,
  kComputed,
  /// An `outputSchema` or the `userSchema`.
  kRecord,
  /// An `inputSchema`.
  kArgument,
};

class Shape {
 public:
  constexpr Shape(Kinds possible, Origin source) : kinds(possible), origin(source) {}

  /// Null if a map of this shape cannot have the field, or it would surely be a mistake to read it.
  virtual const Shape* field(std::string_view name, Work& memory) const;
  /// Any item of a list, or any value of a map.
  virtual const Shape& content(Type collection, Work& memory) const;
  /// Adds the fields that it is known to have, to suggest one.
  virtual void addNames(std::vector<std::string_view>& names) const;

  bool isKnown() const { return kinds != kAnyKind; }
  /// Whether it is known to be of several kinds, besides null.
  bool isMixed() const;
  /// Its kinds but null, and numbers too if it may be decimal text.
  Kinds usable() const;
  /// Whether some value of it is of these kinds. Null alone is absent anywhere, and so no mistake.
  bool mayBe(Kinds wanted) const;

  Kinds kinds;
  Origin origin;
  /// If it is text, that is never decimal, so it cannot stand for a number.
  bool isWording = false;
  /// How many shapes are asked in order to answer for this one.
  std::uint16_t weight = 1;
  /// A list of all that it can be but null, if that is known.
  Value values;

 protected:
  ~Shape() = default;
};

/// A list or map that an expression builds, or the core provides.
class Built final : public Shape {
 public:
  /// `inner` is any item or value. With `hasOthers`, a map may have any field besides those added.
  Built(Kinds collection, const Shape& inner, bool hasOthers = false)
      : Shape(collection, Origin::kComputed), inner_(&inner), hasOthers_(hasOthers) {}

  /// Adds an item, a value under a computed key, or with a `name` a field.
  void add(const Shape& shape, Work& memory, const Value& name = {});

  const Shape* field(std::string_view name, Work& memory) const override;
  const Shape& content(Type collection, Work& memory) const override;
  void addNames(std::vector<std::string_view>& names) const override;

 private:
  struct Field {
    std::string_view name;
    const Shape* shape;
    const Field* previous;
  };

  const Shape* inner_;
  const Field* last_ = nullptr;
  bool hasOthers_;
};

/// A shape that says nothing of what is within it.
Shape& plainShape(Kinds kinds, Work& memory, Origin origin = Origin::kComputed);

/// The shape of a value of which nothing is known, and that of no value, such as an item of `[]`.
const Shape& anything();
const Shape& nothing();

/// What is left of a value once fields are taken out. It has no field that `whole` lacks, and no
/// schema promises the others, so reading one that was taken out is a fault and not an absence.
const Shape& trimmed(const Shape& whole, Work& memory);

const Shape& either(const Shape& one, const Shape& other, Work& memory);

/// "a number", "text or a list".
std::string describe(Kinds kinds);

}  // namespace callgate::rules
