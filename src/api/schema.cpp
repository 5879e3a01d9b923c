// A schema on its own.
#include "schema/schema.hpp"

#include "api/api.hpp"
#include "api/texts.hpp"
#include "json/writer.hpp"
#include "manifest/manifest.hpp"

namespace callgate::api {

struct Schema::Validator {
  std::unique_ptr<schema::Schema> schema;
  json::Limits limits;
};

Schema::Schema(std::string_view source, std::string_view options)
    : validator_(std::make_unique<Validator>()) {
  auto& [schema, limits] = *validator_;
  json::Problems problems;
  auto value = manifest::readSource(source, problems);
  auto given = manifest::readSource(options, problems);
  if (value && given) {
    const json::Value* formats = json::find(*given, "formats");
    limits = manifest::loadLimits(json::find(*given, "limits"), "/limits", problems);
    schema = schema::Schema::load(std::move(*value),
                                  {.dialect = json::textAt(*given, "dialect"),
                                   .formats = formats == nullptr || json::isTrue(*formats),
                                   .resources = json::member(*given, "resources")},
                                  problems);
  }
  loaded_ = problems.empty() ? json::write(manifest::describe(limits)) : textOf(problems);
}

Schema::~Schema() = default;

std::string Schema::warnings() const {
  return textOf(validator_->schema->warnings());
}

std::string Schema::validate(std::string_view text) const {
  const json::Problems problems = validator_->schema->validate(text, validator_->limits);
  return problems.empty() ? std::string() : textOf(problems);
}

std::string outline(std::string_view source) {
  json::Problems problems;
  const auto schema = schema::Schema::load(valueOf(source), {}, problems);
  return schema ? json::write(schema->table()) : "[]";
}

}  // namespace callgate::api
