#include "manifest/shapes.hpp"

#include "json/writer.hpp"
#include "rules/data.hpp"
#include "schema/graph.hpp"

namespace callgate::manifest {
namespace {

using json::Kind;
using rules::Origin;
using rules::Shape;
using rules::Value;
using rules::Work;

constexpr std::string_view kAnyItem = "*";
/// Stands for the names that a schema does not declare.
constexpr std::string_view kOtherName = "\x01";
/// `x[key]` may have the type of any property of `x`. With more properties than this, it is
/// untyped.
constexpr std::size_t kMaxJoinedFields = 64;

constexpr std::pair<Kind, rules::Kinds> kKinds[] = {
    {Kind::kNull, rules::kNullKind},  {Kind::kBoolean, rules::kBooleans},
    {Kind::kNumber, rules::kNumbers}, {Kind::kString, rules::kTexts},
    {Kind::kArray, rules::kLists},    {Kind::kObject, rules::kMaps}};

rules::Kinds kindsOf(const schema::Outline& outline) {
  rules::Kinds kinds = 0;
  for (const auto& [kind, own] : kKinds) {
    kinds |= (outline.kinds & schema::bitOf(kind)) != 0 ? own : 0;
  }
  return (kinds | rules::kTimes) == rules::kAnyKind ? rules::kAnyKind : kinds;
}

/// What `enum` and `const` allow but null, or null if some alternative has neither.
Value listedValues(const schema::Outline& outline, Work& memory) {
  Value values = Value::collection(rules::Type::kList);
  for (const schema::Node* node : outline.schemas) {
    const auto listed = node->listedValues();
    if (listed.empty() && node->allOf.empty() && node->anyOf.empty() && node->oneOf.empty() &&
        node->possible != schema::bitOf(Kind::kNull)) {
      return {};
    }
    for (const json::Value& value : listed) {
      if (value.is_string()) {
        values.push(Value::view(json::textOf(value)), memory);
      } else if (!value.is_null()) {
        values.push(rules::read(Value::string(json::write(value), memory).text(), memory), memory);
      }
    }
  }
  return values;
}

/// One place in a schema.
class Place final : public Shape {
 public:
  /// `parent` is null at the top.
  Place(const schema::Schema& schema, Origin source, const Place* parent, std::string_view step,
        Work& memory)
      : Shape(0, source), schema_(&schema), parent_(parent), step_(step) {
    const schema::Outline own = outline();
    kinds = kindsOf(own);
    values = isKnown() ? listedValues(own, memory) : Value();
    isWording = own.schemas.size() == 1 && own.schemas[0]->format != nullptr;
  }

  const Shape* field(std::string_view name, Work& memory) const override {
    const schema::Outline own = outline();
    const bool isDeclared = own.declares(name);
    // An object that declares no field at all is free-form, unless it also forbids them.
    if (!isDeclared && !own.isOpen) {
      return nullptr;
    }
    const Place& found = child(name == kAnyItem ? kOtherName : name, memory);
    if (isDeclared || (found.kinds != 0 && (found.isKnown() || origin == Origin::kArgument))) {
      return &found;
    }
    return found.kinds != 0 ? &rules::anything() : nullptr;
  }

  const Shape& content(rules::Type collection, Work& memory) const override {
    if (collection == rules::Type::kList) {
      return child(kAnyItem, memory);
    }
    const schema::Outline own = outline();
    const std::vector<std::string_view> names = own.properties();
    if (names.size() > kMaxJoinedFields) {
      return rules::anything();
    }
    const Shape* found = own.isOpen ? &child(kOtherName, memory) : &rules::nothing();
    for (const std::string_view name : names) {
      found = &either(*found, child(name, memory), memory);
    }
    return *found;
  }

  void addNames(std::vector<std::string_view>& names) const override {
    for (const std::string_view name : outline().properties()) {
      names.push_back(name);
    }
  }

 private:
  const Place& child(std::string_view step, Work& memory) const {
    return memory.make<Place>(*schema_, origin, this, step, memory);
  }

  void addPath(std::vector<std::string>& path) const {
    if (parent_ != nullptr) {
      parent_->addPath(path);
      path.emplace_back(step_);
    }
  }

  schema::Outline outline() const {
    std::vector<std::string> path;
    addPath(path);
    return schema_->outline(path);
  }

  const schema::Schema* schema_;
  const Place* parent_;
  std::string_view step_;
};

}  // namespace

const Shape& shapeOf(const schema::Schema* schema, Origin origin, Work& memory) {
  if (schema == nullptr) {
    return rules::anything();
  }
  return memory.make<Place>(*schema, origin, nullptr, "", memory);
}

}  // namespace callgate::manifest
