// The wording of schema problems: what was expected, where, and what came. Each function does
// nothing unless the subject wants problems.
#pragma once

#include "schema/judge/subject.hpp"

namespace callgate::schema {

/// A keyword that looks at the subject as a whole has failed.
void explain(const Node& node, Keyword keyword, const Subject& subject);

/// The schema is `false`.
void explainForbidden(const Subject& subject);

/// `keyword` of `owner` allows no member or item at `position`.
void explainSurplus(const Node& owner, Keyword keyword, const Subject& parent,
                    std::size_t position);

/// `cause` is what made the property necessary, unless `required` did.
void explainMissing(std::string_view name, const Dependency* cause, const Subject& subject);

void explainContains(const Node& node, std::size_t matches, const Subject& subject);

void explainRepeat(std::size_t first, std::size_t second, const Subject& subject);

/// Rewords the problems from `first` on as being about a property's name rather than its value.
void blameName(const Subject& subject, std::size_t first);

/// No branch of anyOf or oneOf matches, or several of oneOf do. In unions.cpp.
void explainUnion(const Nodes& branches, Keyword keyword, const Subject& subject);

// Phrases that unions.cpp and undeclared.cpp share.

std::string pathOf(const Subject& subject);

/// "The property <name> is not allowed at <container>."
std::string notAllowed(std::string_view name, std::string_view container);

/// Reports "Expected <what> at <path>, got <value>." under the keyword's name.
json::Problem& reportExpected(Keyword keyword, std::string_view what, const Subject& subject);

/// "a string or null".
std::string describeTypes(Types types);

/// Reports that the subject is none of `values`, with the nearest if it is a misspelt string.
void reportChoices(Keyword keyword, std::span<const json::Value> values, const Subject& subject);

/// `"a", "b" and 3 more`.
std::string listValues(std::span<const json::Value> values);

}  // namespace callgate::schema
