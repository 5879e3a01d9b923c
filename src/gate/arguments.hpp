// From the text that a model wrote to an object that its tool's schema allows.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "gate/verdict.hpp"

namespace callgate::gate {

/// The properties that the visitor has yet to type.
std::span<const std::string> deferredProperties(const Tool& tool, Stage stage);

/// The fast stage: true if `text` needs no repair and its schema has no problem with it. False only
/// means that judgeArguments() must decide.
bool acceptsAsWritten(const Tool& tool, std::string_view text, const json::Limits& limits,
                      Stage stage);

/// Reads, repairs and judges `verdict.arguments`, and leaves there the text that was judged.
/// Answers its value, or nothing and at least one problem.
std::optional<json::Value> judgeArguments(Verdict& verdict, const json::Limits& limits,
                                          const Context& context, json::Budget& budget);

}  // namespace callgate::gate
