// The keywords that valijson lacks, or does not check exactly enough. judge.cpp says why.
#pragma once

#include "schema/judge/subject.hpp"

namespace callgate::schema {

/// Checks one keyword, and explains a failure if the subject wants problems.
bool check(const Node& node, Keyword keyword, const Subject& subject);

/// How many of `branches` the subject matches. It tries them all, and lists no problem.
std::size_t countMatches(const Nodes& branches, const Subject& subject);

/// Whether one of valijson's constraints, just run, could still be met by deferred properties.
/// `guesses` is the evaluation's count from before it ran.
bool mayHoldLater(const Node& node, Keyword keyword, const Subject& subject, std::size_t guesses);

}  // namespace callgate::schema
