#include "rules/signatures.hpp"

#include <algorithm>
#include <array>

#include "json/strings.hpp"
#include "json/writer.hpp"
#include "text/nearest.hpp"

namespace callgate::rules {
namespace {

enum class Form : std::uint8_t { kFunction, kMethod, kEither };

struct Signature {
  const char* name;
  Operation operation;
  Form form;
  /// Operands, counting a method's receiver.
  std::uint8_t fewest;
  std::uint8_t most;
  /// What goes between the parentheses, for messages.
  const char* parameters;
};

constexpr Signature kSignatures[] = {
    {"has", Operation::kHas, Form::kFunction, 1, 1, "args.field"},
    {"size", Operation::kSize, Form::kEither, 1, 1, ""},
    {"lookup", Operation::kLookup, Form::kFunction, 1, 2, "'tool', {'name': value}"},

    {"sum", Operation::kSum, Form::kEither, 1, 1, ""},
    {"min", Operation::kMinimum, Form::kEither, 1, 1, ""},
    {"max", Operation::kMaximum, Form::kEither, 1, 1, ""},
    {"abs", Operation::kAbsolute, Form::kEither, 1, 1, ""},
    {"round", Operation::kRound, Form::kEither, 1, 2, "places"},
    {"floor", Operation::kFloor, Form::kEither, 1, 2, "places"},
    {"ceil", Operation::kCeiling, Form::kEither, 1, 2, "places"},

    {"all", Operation::kAll, Form::kMethod, 3, 3, "item, condition"},
    {"exists", Operation::kExists, Form::kMethod, 3, 3, "item, condition"},
    {"exists_one", Operation::kExistsOne, Form::kMethod, 3, 3, "item, condition"},
    {"filter", Operation::kFilter, Form::kMethod, 3, 3, "item, condition"},
    {"map", Operation::kTransform, Form::kMethod, 3, 4, "item, result"},

    {"bool", Operation::kToBoolean, Form::kFunction, 1, 1, "value"},
    {"int", Operation::kToInteger, Form::kFunction, 1, 1, "value"},
    {"double", Operation::kToNumber, Form::kFunction, 1, 1, "value"},
    {"string", Operation::kToString, Form::kFunction, 1, 1, "value"},
    {"timestamp", Operation::kToTimestamp, Form::kFunction, 1, 1, "text"},
    {"duration", Operation::kToDuration, Form::kFunction, 1, 1, "text"},
    {"dyn", Operation::kIdentity, Form::kFunction, 1, 1, "value"},

    {"contains", Operation::kContains, Form::kMethod, 2, 2, "text"},
    {"startsWith", Operation::kStartsWith, Form::kMethod, 2, 2, "text"},
    {"endsWith", Operation::kEndsWith, Form::kMethod, 2, 2, "text"},
    {"matches", Operation::kMatches, Form::kEither, 2, 2, "pattern"},
    {"lowerAscii", Operation::kLowerAscii, Form::kMethod, 1, 1, ""},
    {"upperAscii", Operation::kUpperAscii, Form::kMethod, 1, 1, ""},
    {"trim", Operation::kTrim, Form::kMethod, 1, 1, ""},
    {"substring", Operation::kSubstring, Form::kMethod, 2, 3, "start, end"},
    {"split", Operation::kSplit, Form::kMethod, 2, 2, "separator"},
    {"replace", Operation::kReplace, Form::kMethod, 3, 3, "old, new"},
    {"join", Operation::kJoin, Form::kMethod, 1, 2, "separator"},

    {"getFullYear", Operation::kGetFullYear, Form::kMethod, 1, 2, ""},
    {"getMonth", Operation::kGetMonth, Form::kMethod, 1, 2, ""},
    {"getDate", Operation::kGetDate, Form::kMethod, 1, 2, ""},
    {"getDayOfMonth", Operation::kGetDayOfMonth, Form::kMethod, 1, 2, ""},
    {"getDayOfWeek", Operation::kGetDayOfWeek, Form::kMethod, 1, 2, ""},
    {"getDayOfYear", Operation::kGetDayOfYear, Form::kMethod, 1, 2, ""},
    {"getHours", Operation::kGetHours, Form::kMethod, 1, 2, ""},
    {"getMinutes", Operation::kGetMinutes, Form::kMethod, 1, 2, ""},
    {"getSeconds", Operation::kGetSeconds, Form::kMethod, 1, 2, ""},
    {"getMilliseconds", Operation::kGetMilliseconds, Form::kMethod, 1, 2, ""},
};

/// JavaScript's names, and ours for the same thing.
constexpr const char* kHabits[][2] = {
    {"includes", "contains"},
    {"every", "all"},
    {"some", "exists"},
    {"toLowerCase", "lowerAscii"},
    {"toUpperCase", "upperAscii"},
    {"length", "size"},
    {"toFixed", "round"},
    {"getDay", "getDayOfWeek"},
};

bool fits(const Expression& call, const Signature& signature) {
  const auto& operands = call.operands;
  if (signature.form == (call.operation == Operation::kMethod ? Form::kFunction : Form::kMethod) ||
      operands.size() < signature.fewest || operands.size() > signature.most) {
    return false;
  }
  if (signature.operation == Operation::kHas) {
    return operands[0]->operation == Operation::kField;
  }
  if (signature.operation == Operation::kLookup) {
    return operands[0]->isText();
  }
  return !isMacro(signature.operation) || operands[1]->operation == Operation::kVariable;
}

std::string suggestionFor(std::string_view name) {
  for (const auto& [theirs, ours] : kHabits) {
    if (name == theirs) {
      return json::concat({" Did you mean \"", ours, "\"?"});
    }
  }
  std::array<std::string_view, std::size(kSignatures)> names;
  std::ranges::transform(kSignatures, names.begin(), &Signature::name);
  return text::didYouMean(name, names);
}

}  // namespace

void bindFunction(Expression& call, Source& source) {
  const std::string_view name = call.value.text();
  if ((name == "min" || name == "max") && call.operation == Operation::kFunction &&
      call.operands.size() > 1) {
    // `min(a, b)` is `min([a, b])`.
    auto list = std::make_unique<Expression>();
    list->operation = Operation::kList;
    list->operands.swap(call.operands);
    call.operands.push_back(std::move(list));
  }
  for (const Signature& signature : kSignatures) {
    if (name != signature.name) {
      continue;
    }
    if (fits(call, signature)) {
      call.operation = signature.operation;
    } else {
      source.fail(call.offset,
                  {"this is written ", signature.form == Form::kFunction ? "" : "value.", name, "(",
                   signature.parameters, ")."});
    }
    return;
  }
  source.fail(call.offset,
              {"there is no function ", json::quoteText(name), ".", suggestionFor(name)});
}

}  // namespace callgate::rules
