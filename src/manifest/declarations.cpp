#include "manifest/declarations.hpp"

#include <algorithm>

namespace callgate::manifest {
namespace {

constexpr std::string_view kHistoryFields[] = {"args", "values", "result", "at", "status"};

/// The lengths of the paths `history.tool` and `history.tool[0]`.
constexpr std::size_t kHistoryList = 2;
constexpr std::size_t kHistoryEntry = 3;

bool isInHistory(const rules::Path& place, std::string_view field) {
  return place[0] == "history" && place.size() > kHistoryEntry && place[kHistoryEntry] == field;
}

void addNames(std::vector<std::string_view>& names, const Clauses& lets) {
  for (const Clause& let : lets) {
    names.emplace_back(let.name);
  }
}

}  // namespace

const schema::Schema* Declarations::schemaOf(const rules::Path& place,
                                             std::span<const std::string>& inner) const {
  std::size_t start = 1;
  const Tool* owner = place[0] == "args" ? tool_ : nullptr;
  if (place.size() > 1 && (place[0] == "lookup" || isInHistory(place, "args"))) {
    start = place[0] == "lookup" ? 2 : kHistoryEntry + 1;
    owner = manifest_.find(place[1]);
  }
  inner = std::span(place).subspan(start);
  return owner != nullptr ? owner->schema.get() : nullptr;
}

rules::Kinds Declarations::kindsAt(const rules::Path& place) {
  std::span<const std::string> inner;
  if (const schema::Schema* schema = schemaOf(place, inner)) {
    return schema->outline(inner).kinds;
  }
  const bool isList = place[0] == "history" && place.size() == kHistoryList;
  return isList ? rules::bitOf(json::Kind::kArray) : rules::kAnyKind;
}

bool Declarations::hasField(const rules::Path& owner, std::string_view name) {
  std::span<const std::string> inner;
  if (const schema::Schema* schema = schemaOf(owner, inner)) {
    const schema::Outline outline = schema->outline(inner);
    rules::Path field(inner.begin(), inner.end());
    field.emplace_back(name);
    // An object that declares no field at all is free-form, unless it also forbids them.
    return outline.declares(name) || (outline.isOpen && schema->outline(field).kinds != 0);
  }
  if (owner.size() == 1) {
    return owner[0] == "args" || manifest_.find(name) != nullptr;
  }
  const bool isValues = isInHistory(owner, "values") && owner.size() == kHistoryEntry + 1;
  if (owner[0] != "history" || (owner.size() > kHistoryEntry && !isValues)) {
    return true;
  }
  const std::vector<std::string_view> fields = fieldsAt(owner);
  return std::ranges::find(fields, name) != fields.end();
}

std::vector<std::string_view> Declarations::fieldsAt(const rules::Path& owner) {
  std::span<const std::string> inner;
  if (const schema::Schema* schema = schemaOf(owner, inner)) {
    return schema->outline(inner).properties();
  }
  std::vector<std::string_view> names;
  if (owner[0] == "let") {
    addNames(names, manifest_.lets);
    if (tool_ != nullptr) {
      addNames(names, tool_->policy.lets);
    }
  } else if (owner.size() == 1) {
    for (const Tool& tool : manifest_.tools) {
      names.emplace_back(tool.name);
    }
  } else if (isInHistory(owner, "values")) {
    addNames(names, manifest_.find(owner[1])->policy.lets);
  } else if (owner.size() == kHistoryEntry) {
    for (const std::string_view field : kHistoryFields) {
      names.push_back(field);
    }
  }
  return names;
}

std::optional<Declarations::Let> Declarations::findLet(std::string_view name) {
  std::size_t position = 0;
  if (const Clause* let = manifest_.findLet(tool_, name, position)) {
    return Let{position, let->program.get()};
  }
  return std::nullopt;
}

}  // namespace callgate::manifest
