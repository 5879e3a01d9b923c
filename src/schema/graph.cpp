#include "schema/graph.hpp"

#include "json/pointer.hpp"
#include "json/strings.hpp"

namespace callgate::schema {
namespace {

/// If `target` is within `value`, puts the pointer to it before `path`.
bool locate(const json::Value& value, const json::Value& target, std::string& path) {
  for (const auto& [key, child] : json::members(value)) {
    if (locate(child, target, path)) {
      path.insert(0, json::childPointer("", key));
      return true;
    }
  }
  const auto items = json::items(value);
  for (std::size_t index = 0; index < items.size(); ++index) {
    if (locate(items[index], target, path)) {
      path.insert(0, json::childPointer("", index));
      return true;
    }
  }
  return &value == &target;
}

}  // namespace

std::span<const json::Member> Node::declaredProperties() const {
  return declared == nullptr ? std::span<const json::Member>() : json::members(*declared);
}

const Node* Node::property(std::string_view name) const {
  if (declared == nullptr) {
    return nullptr;
  }
  const std::size_t position = declared->get_ptr<const json::Value::object_t*>()->position(name);
  return position < properties.size() ? properties[position] : nullptr;
}

Nodes Node::appliedInPlace() const {
  Nodes applied;
  for (const Nodes* list : {&allOf, &anyOf, &oneOf}) {
    for (const Node* node : *list) {
      applied.push_back(node);
    }
  }
  for (const Node* node : {negation, condition, dynamicRef.schema}) {
    if (node != nullptr) {
      applied.push_back(node);
    }
  }
  for (const Node* node : {then, otherwise}) {
    if (node != nullptr && condition != nullptr) {
      applied.push_back(node);
    }
  }
  for (const Dependency& dependency : dependencies) {
    if (dependency.schema != nullptr) {
      applied.push_back(dependency.schema);
    }
  }
  return applied;
}

std::string Graph::pathTo(const json::Value& value) const {
  std::string path;
  if (!locate(source, value, path)) {
    locate(externals, value, path);
  }
  return json::concat({place, path});
}

Types typesOf(const json::Value& value) {
  const json::Kind kind = json::kindOf(value);
  const bool fraction = kind == json::Kind::kNumber && !value.is_number_integer() &&
                        !json::Decimal(json::numberText(value)).isInteger();
  return bitOf(kind) | (fraction ? kFractions : 0);
}

}  // namespace callgate::schema
