// The first line names a format. The rest is a history if it is an array, and else a tool's schema.
#include "json/reader.hpp"
#include "json/writer.hpp"
#include "schema/schema.hpp"
#include "support.hpp"
#include "wire/history.hpp"

using namespace callgate;
using fuzz::require;

namespace {

void checkHistory(const wire::Format& format, const json::Value& history) {
  wire::userMessages(format, history, "Hello");
  wire::portableHistory(format, history);
  for (const json::Value& message : json::items(history)) {
    if (!format.forbiddenIn(message).empty()) {
      return;
    }
  }
  const wire::IdRule rule = format.idRule({.vendor = wire::Vendor::kMistral});
  const json::Value mended = wire::mendHistory(format, history, rule);
  for (const json::Value& message : json::items(mended)) {
    require(format.forbiddenIn(message).empty(),
            "mending lets in nothing that a page may not send");
  }
  require(json::write(wire::mendHistory(format, mended, rule)) == json::write(mended),
          "a mended history needs no mending");
}

void checkSchema(const wire::Format& format, const json::Value& source) {
  json::Problems problems;
  const auto loaded = schema::Schema::load(source, {}, problems);
  if (!loaded) {
    return;
  }
  const std::string hidden[] = {"phone"};
  for (const wire::Subset* subset : {format.loose, format.strict ? format.strict : format.loose}) {
    wire::Cost spent;
    const wire::SchemaCopy copy = wire::copySchema(*loaded, hidden, *subset, spent);
    if (copy.obstacles.empty()) {
      const json::Value& top = copy.schema;
      require(wire::textAt(top, "type") == "object", "the top is an object");
      require(!wire::has(top, "anyOf") && !wire::has(top, "oneOf") && !wire::has(top, "allOf"),
              "the top is flat");
      require(!wire::has(json::member(top, "properties"), hidden[0]),
              "a hidden property is absent");
    }
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::string_view text = fuzz::asText(data, size);
  const wire::Format* format = wire::findFormat(fuzz::takeLine(text));
  json::Problems problems;
  const auto value = json::read(text, problems);
  if (format == nullptr || !value) {
    return -1;
  }
  (value->is_array() ? checkHistory : checkSchema)(*format, *value);
  return 0;
}
