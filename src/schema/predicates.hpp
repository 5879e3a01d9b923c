// The tests on single strings and numbers. The judge and the scanner both call these, and so cannot
// disagree on them. Each answers false once the budget is exhausted.
#pragma once

#include "schema/graph.hpp"

namespace callgate::schema {

/// One of minimum, maximum, their exclusive forms, and multipleOf.
bool meetsBound(const Bound& bound, const json::Decimal& number, json::Budget& budget);

/// One of minLength, maxLength, pattern and format, which the node must have.
bool meetsStringKeyword(const Node& node, Keyword keyword, std::string_view text,
                        json::Budget& budget);

/// The fewest bytes of UTF-8 that are sure to hold so many code points.
std::size_t bytesEnoughFor(std::size_t codePoints);

}  // namespace callgate::schema
