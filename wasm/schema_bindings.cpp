// A schema on its own, for js/core/schema.ts.
#include <emscripten/bind.h>

#include "exchange.hpp"
#include "manifest/manifest.hpp"
#include "schema/schema.hpp"

namespace callgate::wasm {
namespace {

struct Validator {
  std::unique_ptr<schema::Schema> schema;
  json::Limits limits;
};

/// Replies with the limits, or with the problems and answers 0.
Address loadSchema() {
  json::Problems problems;
  auto source = manifest::readSource(input(0), problems);
  auto options = manifest::readSource(input(1), problems);
  auto validator = std::make_unique<Validator>();
  if (source && options) {
    const json::Value* formats = json::find(*options, "formats");
    validator->limits = manifest::loadLimits(json::find(*options, "limits"), "/limits", problems);
    validator->schema =
        schema::Schema::load(std::move(*source),
                             {.dialect = json::textOf(json::member(*options, "dialect")),
                              .formats = formats == nullptr || json::isTrue(*formats),
                              .resources = json::member(*options, "resources")},
                             problems);
  }
  if (!problems.empty()) {
    replyProblems(problems);
    return 0;
  }
  reply(manifest::describe(validator->limits));
  return addressOf(validator.release());
}

void deleteSchema(Address address) {
  delete &objectAt<Validator>(address);
}

void schemaWarnings(Address address) {
  replyProblems(objectAt<Validator>(address).schema->warnings());
}

void validate(Address address) {
  const auto& [schema, limits] = objectAt<Validator>(address);
  replyProblems(schema->validate(input(0), limits));
}

}  // namespace

EMSCRIPTEN_BINDINGS(schema) {
  emscripten::function("loadSchema", &loadSchema);
  emscripten::function("deleteSchema", &deleteSchema);
  emscripten::function("schemaWarnings", &schemaWarnings);
  emscripten::function("validate", &validate);
}

}  // namespace callgate::wasm
