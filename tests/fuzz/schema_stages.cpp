// The loader on any schema, then the scanner against the judge, whole and streamed.
// Input: a line of flags, a line with the schema, then the value.
#include "json/reader.hpp"
#include "schema/schema.hpp"
#include "schema/stream.hpp"
#include "support.hpp"

using namespace callgate;

namespace {

constexpr json::Limits kLimits = {.work = 100'000};

/// Whether the judge allows `text`, as it is or once repaired.
bool isAllowed(const schema::Schema& loaded, std::string_view text, schema::Leniency leniency,
               json::Problems& problems) {
  auto value = json::read(text, problems, {.depth = kLimits.depth});
  if (!value) {
    return false;
  }
  json::Budget budget(kLimits.work);
  json::Problems repairs;
  loaded.repair(*value, leniency, kLimits, budget, repairs);
  const bool valid = loaded.judge(*value, budget, problems);
  fuzz::require(valid == problems.empty(), "a refusal, and only a refusal, has problems");
  fuzz::require(valid || problems[0].code != "schema", "a keyword is blamed");
  return valid;
}

bool isRefusedEarly(const schema::Schema& loaded, std::string_view text, schema::Leniency leniency,
                    std::size_t step) {
  schema::Stream stream(loaded, {.limits = kLimits, .leniency = leniency});
  std::vector<schema::Progress> progress;
  for (std::size_t size = step; size < text.size() + step; size += step) {
    stream.advance(text.substr(0, size), progress);
  }
  return stream.problem() != nullptr;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::string_view text = fuzz::asText(data, size);
  const std::string_view flags = fuzz::takeLine(text);
  const auto has = [&](char flag) { return flags.find(flag) != std::string_view::npos; };
  json::Problems problems;
  auto source = json::read(fuzz::takeLine(text), problems);
  if (!source) {
    return 0;
  }
  const auto loaded =
      schema::Schema::load(std::move(*source), {.dialect = has('4') ? "draft-04" : ""}, problems);
  fuzz::require((loaded != nullptr) == problems.empty(), "a schema loads or has problems");
  if (!loaded) {
    return 0;
  }
  loaded->warnings();

  if (!isAllowed(*loaded, text, {}, problems) && problems.back().code != "too_large") {
    fuzz::require(!loaded->accepts(text, kLimits), "the scanner accepts only what the judge does");
  }
  problems.clear();
  const schema::Leniency leniency = {.coerce = has('c'), .dropNulls = has('n')};
  const bool refused = isRefusedEarly(*loaded, text, leniency, 1 + flags.size());
  fuzz::require(!isAllowed(*loaded, text, leniency, problems) || !refused,
                "a stream is refused only if the call will be");
  return 0;
}
