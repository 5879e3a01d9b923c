// The tables are run lengths, read from start to end when a pattern names a property.
// tests/node/core/patterns.test.js compares them with Node's RegExp.
#include "text/pattern/unicode.hpp"

#include "text/ascii.hpp"

namespace callgate::text {
namespace {

enum class Kind : std::uint8_t { kCategory, kBinary, kScript };

struct Property {
  Kind kind;
  /// Separated by spaces.
  const char* names;
  /// A bit for each general category that it holds whole.
  std::uint32_t categories;
  /// Its other members: the length of a gap, then of a run, and so on.
  const char* runs;
};

// Defines kProperties, and the runs of code points that share a general category: kRunCategories
// has the category of each, and kRunLengths its length. They compress better apart.
#include "text/pattern/unicode_tables.inc"

/// Reads digits in base 16 from "A", then a last digit in base 32 from "^".
std::uint32_t takeNumber(std::string_view& text) {
  std::uint32_t value = 0;
  for (; peek(text) < '^'; text.remove_prefix(1)) {
    value = (value * 16) + (peek(text) - 'A');
  }
  return (value * 32) + (peek(takeFirst(text, 1)) - '^');
}

bool isNamed(const Property& property, std::string_view name) {
  std::string_view names = property.names;
  do {
    if (takeUntil(names, " ") == name) {
      return true;
    }
  } while (take(names, ' '));
  return false;
}

void addMembers(CodeSet& set, const Property& property) {
  std::uint32_t start = 0;
  std::string_view categories = property.categories != 0 ? kRunCategories : "";
  for (std::string_view lengths = kRunLengths; !categories.empty();) {
    const std::uint32_t category = takeNumber(categories);
    const std::uint32_t length = takeNumber(lengths);
    if (((property.categories >> category) & 1U) != 0) {
      set.add(start, start + length - 1);
    }
    start += length;
  }
  start = 0;
  for (std::string_view runs = property.runs; !runs.empty();) {
    start += takeNumber(runs);
    const std::uint32_t length = takeNumber(runs);
    set.add(start, start + length - 1);
    start += length;
  }
}

}  // namespace

bool addProperty(CodeSet& set, std::string_view name) {
  const bool script = take(name, "Script=") || take(name, "sc=");
  const bool category = !script && (take(name, "General_Category=") || take(name, "gc="));
  for (const Property& property : kProperties) {
    if ((property.kind == Kind::kScript) == script &&
        (property.kind == Kind::kCategory || !category) && isNamed(property, name)) {
      addMembers(set, property);
      return true;
    }
  }
  return false;
}

}  // namespace callgate::text
