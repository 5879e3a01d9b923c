// The reader against nlohmann's own parser, and against itself through the writer.
#include "json/reader.hpp"
#include "json/writer.hpp"
#include "support.hpp"

using namespace callgate;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text = fuzz::asText(data, size);
  json::Problems problems;
  const auto value = json::read(text, problems);
  fuzz::require(value.has_value() == problems.empty(), "a refusal has a problem");
  if (value) {
    const auto again = json::read(json::write(*value), problems);
    fuzz::require(again && json::equal(*value, *again), "what is written reads back the same");
    fuzz::require(json::canonical(*value) == json::canonical(*again), "one canonical form");
  } else if (problems[0].code != "too_large" && !problems[0].message.starts_with("Duplicate")) {
    // nlohmann skips a byte order mark and stops at a NUL.
    const bool quirk = text.starts_with("\xEF") || text.find('\0') != std::string_view::npos;
    fuzz::require(quirk || !nlohmann::json::accept(text), "nlohmann refuses it too");
  }
  if (const auto lenient = json::read(text, problems, {.reading = json::Reading::kLenient})) {
    const auto again =
        json::read(json::write(*lenient), problems, {.reading = json::Reading::kLenient});
    fuzz::require(again.has_value(), "lenient values are written as JSON");
  }
  return 0;
}
