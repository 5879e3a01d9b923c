// JSON text from values. The output is compact and always well-formed Unicode.
#pragma once

#include <string>
#include <string_view>

#include "json/value.hpp"

namespace callgate::json {

std::string write(const Value& value);

void append(std::string& out, const Value& value);

/// Appends `text` as a JSON string. What is not UTF-8 becomes U+FFFD.
void appendString(std::string& out, std::string_view text);

/// A value or a text as JSON, shortened for a message. The time does not depend on its size.
std::string quote(const Value& value);
std::string quoteText(std::string_view text);

}  // namespace callgate::json
