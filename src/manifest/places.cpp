#include "manifest/places.hpp"

namespace callgate::manifest {
namespace {

int unitsBefore(std::string_view text, std::size_t offset) {
  int units = 0;
  for (const char c : text.substr(0, offset)) {
    // A byte that continues a character adds none, and a character of four bytes takes two.
    const auto byte = static_cast<unsigned char>(c);
    units += byte >= 0xF0 ? 2 : static_cast<int>((byte & 0xC0U) != 0x80);
  }
  return units;
}

}  // namespace

void pointAt(json::Problem& problem, std::string_view text, rules::Range range) {
  problem.start = unitsBefore(text, range.start);
  problem.end = unitsBefore(text, range.end);
}

json::Value describePlace(const rules::Program& program, const rules::Node& node) {
  const auto [start, end] = node.range;
  return json::object({{"path", program.path},
                       {"start", unitsBefore(program.text, start)},
                       {"end", unitsBefore(program.text, end)},
                       {"text", program.text.substr(start, end - start)}});
}

json::Value describeConditions(const Manifest& manifest) {
  json::Value places = json::array();
  for (const rules::Program* program : manifest.programs) {
    for (const rules::Node* condition : program->conditions) {
      json::push(places, describePlace(*program, *condition));
    }
  }
  return places;
}

}  // namespace callgate::manifest
