#include "schema/scan/plan.hpp"

#include <algorithm>

#include "json/writer.hpp"
#include "schema/predicates.hpp"

namespace callgate::schema {
namespace {

using enum Keyword;
using json::Kind;

/// Schemas flattened into one plan. Past this, the judge decides.
constexpr std::size_t kMaxParts = 32;

constexpr Range kNoBytes = {.min = 1, .max = 0};

constexpr std::uint64_t kChoices = Node::mask(kConst, kEnum);
constexpr std::uint64_t kFlattened = Node::mask(kAllOf, kAnyOf, kOneOf);
constexpr std::uint64_t kNeverCovered = Node::mask(kDynamicRef, kNot, kIf);

/// The keywords, besides those above, that say something of each kind.
std::uint64_t keywordsFor(Kind kind) {
  switch (kind) {
    case Kind::kNumber:
      return Node::mask(kMinimum, kExclusiveMinimum, kMaximum, kExclusiveMaximum, kMultipleOf);
    case Kind::kString:
      return Node::mask(kMinLength, kMaxLength, kPattern, kFormat);
    case Kind::kArray:
      return Node::mask(kMinItems, kMaxItems, kItems, kContains, kUniqueItems, kUnevaluatedItems);
    case Kind::kObject:
      return Node::mask(kMinProperties, kMaxProperties, kRequired, kDependencies, kPropertyNames,
                        kProperties, kUnevaluatedProperties);
    default:
      return 0;
  }
}

class Planner {
 public:
  Planner(Plan& plan, Kind kind, const Node& anything)
      : plan_(plan), kind_(kind), anything_(anything) {}

  void run(const Node& node) {
    plan_.refused = (node.possible & bitOf(kind_)) == 0;
    plan_.integersOnly = (node.possible & kFractions) == 0;
    plan_.structure = &anything_;
    plan_.others = &anything_;
    if (plan_.refused) {
      plan_.safeBytes = kNoBytes;
      return;
    }
    add(node);
    if (kind_ == Kind::kObject) {
      planFields();
    }
    const bool isOpen = !plan_.refused && !plan_.partial && plan_.alternatives.empty();
    plan_.takesAny = isOpen && plan_.constraints.empty();
    plan_.safeBytes = isOpen ? safeBytes() : kNoBytes;
  }

 private:
  bool isContainer() const { return kind_ == Kind::kArray || kind_ == Kind::kObject; }

  Range safeBytes() const {
    Range bytes = {.max = plan_.maxLength};
    for (const Node* node : plan_.constraints) {
      if ((node->present & (kChoices | Node::mask(kPattern, kFormat))) != 0) {
        return kNoBytes;
      }
      bytes.min = std::max(bytes.min, bytesEnoughFor(node->length.min));
    }
    return bytes;
  }

  void add(const Node& node) {
    if (parts_.size() == kMaxParts) {
      plan_.partial = true;
      return;
    }
    parts_.push_back(&node);
    plan_.partial = plan_.partial || (node.present & kNeverCovered) != 0;
    plan_.integersOnly = plan_.integersOnly || (node.possible & kFractions) == 0;
    if (isContainer()) {
      addContainer(node);
    } else if ((node.present & (kChoices | keywordsFor(kind_))) != 0) {
      plan_.constraints.push_back(&node);
      plan_.maxLength = std::min(plan_.maxLength, node.length.max);
    }
    for (const Node* part : node.allOf) {
      add(*part);
    }
    addUnion(node.anyOf, false);
    addUnion(node.oneOf, true);
  }

  void addContainer(const Node& node) {
    const Range& count = kind_ == Kind::kArray ? node.itemCount : node.propertyCount;
    plan_.count = {std::max(plan_.count.min, count.min), std::min(plan_.count.max, count.max)};

    std::uint64_t uncovered =
        node.present & (kChoices | keywordsFor(kind_)) &
        ~Node::mask(kMinItems, kMaxItems, kMinProperties, kMaxProperties, kRequired, kDependencies);
    const Keyword structural = kind_ == Kind::kArray ? kItems : kProperties;
    if (node.has(structural) && plan_.structure == &anything_) {
      plan_.structure = &node;
      uncovered &= ~Node::mask(structural);
    }
    // zod gives every record `propertyNames: {type: "string"}`.
    const Node* names = node.propertyNames;
    if (names != nullptr && (names->present & ~Node::mask(kType)) == 0 &&
        (names->types & bitOf(Kind::kString)) != 0) {
      uncovered &= ~Node::mask(kPropertyNames);
    }
    plan_.partial = plan_.partial || uncovered != 0;
  }

  void addUnion(const Nodes& branches, bool exactlyOne) {
    Nodes candidates;
    bool simple = kind_ != Kind::kArray && plan_.alternatives.empty();
    const std::uint64_t covered =
        kind_ == Kind::kObject ? Node::mask(kRequired) : kChoices | keywordsFor(kind_);
    const std::uint64_t relevant = kChoices | kFlattened | kNeverCovered | keywordsFor(kind_);
    for (const Node* branch : branches) {
      if ((branch->possible & bitOf(kind_)) != 0) {
        candidates.push_back(branch);
        simple = simple && (branch->present & relevant & ~covered) == 0;
      }
    }
    if (candidates.size() == 1) {
      add(*candidates.front());
    } else if (candidates.empty()) {
      plan_.refused = plan_.refused || !branches.empty();
    } else if (simple) {
      plan_.alternatives = std::move(candidates);
      plan_.exactlyOne = exactlyOne;
    } else {
      plan_.partial = true;
    }
  }

  void planFields() {
    const Node& structure = *plan_.structure;
    if (!structure.patternProperties.empty()) {
      plan_.partial = true;
    } else if (structure.additionalProperties != nullptr) {
      plan_.others = structure.additionalProperties;
    }
    const auto declared = structure.declaredProperties();
    for (std::size_t index = 0; index < declared.size() && index <= Plan::kMaxFields; ++index) {
      addField(declared[index].first, structure.properties[index]);
    }
    for (const Node* part : parts_) {
      plan_.mayRemoveOthers |= part->declared != nullptr && plan_.others == &anything_;
      plan_.required |= maskOf(part->required);
      for (const Dependency& dependency : part->dependencies) {
        plan_.withDependencies |= maskOf(dependency.property);
      }
    }
    for (const Node* alternative : plan_.alternatives) {
      plan_.alternativeFields.push_back(maskOf(alternative->required));
    }
    if (plan_.fields.size() > Plan::kMaxFields) {
      plan_ = {.partial = true, .structure = &anything_, .others = &anything_};
    }
  }

  void addField(std::string_view name, const Node* schema) {
    std::string opening;
    json::appendString(opening, name);
    opening += ':';
    plan_.fields.push_back({name, schema, std::move(opening)});
  }

  /// The bit of `name`, which becomes a field if it is not one yet and there is room.
  std::uint64_t maskOf(std::string_view name) {
    const auto found = std::ranges::find(plan_.fields, name, &Plan::Field::name);
    const auto position = static_cast<std::size_t>(found - plan_.fields.begin());
    if (found == plan_.fields.end() && position <= Plan::kMaxFields) {
      addField(name, plan_.others);
    }
    return position < Plan::kMaxFields ? std::uint64_t{1} << position : 0;
  }

  std::uint64_t maskOf(std::span<const json::Value> names) {
    std::uint64_t mask = 0;
    for (const json::Value& name : names) {
      mask |= maskOf(json::textOf(name));
    }
    return mask;
  }

  Plan& plan_;
  Kind kind_;
  const Node& anything_;
  Nodes parts_;
};

}  // namespace

void Plans::build(std::unique_ptr<Plan>& plan, const Node& node, Kind kind) const {
  plan = std::make_unique<Plan>();
  Planner(*plan, kind, graph_.anything()).run(node);
}

}  // namespace callgate::schema
