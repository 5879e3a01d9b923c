#include "manifest/declarations.hpp"

#include "manifest/shapes.hpp"

namespace callgate::manifest {
namespace {

using rules::Built;
using rules::Origin;
using rules::Value;

void addNames(std::vector<std::string_view>& names, const Clauses& lets) {
  for (const Clause& let : lets) {
    names.emplace_back(let.name);
  }
}

const rules::Shape& responseShape(rules::Work& memory) {
  auto& response = memory.make<Built>(rules::kMaps, rules::nothing());
  response.add(plainShape(rules::kNumbers, memory), memory, Value::view("status"));
  response.add(memory.make<Built>(rules::kMaps, plainShape(rules::kTexts, memory), true), memory,
               Value::view("headers"));
  response.add(rules::anything(), memory, Value::view("body"));
  return response;
}

}  // namespace

const rules::Shape& Declarations::shapeOf(rules::Variable variable, rules::Work& memory) {
  if (variable == rules::Variable::kUser) {
    return manifest::shapeOf(manifest_.user.get(), Origin::kRecord, memory);
  }
  if (tool_ == nullptr) {
    return rules::anything();
  }
  if (variable == rules::Variable::kArguments) {
    return manifest::shapeOf(tool_->schema.get(), Origin::kArgument, memory);
  }
  return subject == "response" ? responseShape(memory)
                               : manifest::shapeOf(tool_->output.get(), Origin::kRecord, memory);
}

Declarations::Shapes Declarations::shapesOf(std::string_view name, rules::Work& memory) {
  const Tool& tool = *manifest_.find(name);
  // An earlier call may have run under another manifest, so only the names are known.
  auto& values = memory.make<Built>(rules::kMaps, rules::nothing());
  for (const Clause& let : tool.policy.lets) {
    values.add(rules::anything(), memory, Value::view(let.name));
  }
  return {&manifest::shapeOf(tool.schema.get(), Origin::kArgument, memory),
          &manifest::shapeOf(tool.output.get(), Origin::kRecord, memory), &values};
}

bool Declarations::hasTool(std::string_view name) {
  return manifest_.find(name) != nullptr;
}

std::optional<Declarations::Let> Declarations::findLet(std::string_view name) {
  std::size_t position = 0;
  if (const Clause* let = manifest_.findLet(tool_, name, position)) {
    const bool isHidden = hidesOwnLets && position >= manifest_.lets.size();
    return Let{position, isHidden ? nullptr : let->program.get()};
  }
  return std::nullopt;
}

std::vector<std::string_view> Declarations::toolNames() {
  std::vector<std::string_view> names;
  names.reserve(manifest_.tools.size());
  for (const Tool& tool : manifest_.tools) {
    names.emplace_back(tool.name);
  }
  return names;
}

std::vector<std::string_view> Declarations::letNames() {
  std::vector<std::string_view> names;
  addNames(names, manifest_.lets);
  if (tool_ != nullptr) {
    addNames(names, tool_->policy.lets);
  }
  return names;
}

}  // namespace callgate::manifest
