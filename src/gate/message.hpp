// A rule's message, with its placeholders filled.
#pragma once

#include "gate/scope.hpp"

namespace callgate::gate {

/// `text` is text, or text by language. Starts the problem's message with it, and sets `messages`
/// for several languages.
void wordProblem(Scope& scope, const json::Value& text, json::Problem& problem);

}  // namespace callgate::gate
