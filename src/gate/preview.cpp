#include "gate/card.hpp"
#include "gate/money.hpp"
#include "json/writer.hpp"
#include "rules/data.hpp"
#include "text/digest.hpp"

namespace callgate::gate {
namespace {

using rules::Type;
using rules::Value;

/// 128 bits.
constexpr std::size_t kIdLength = 32;

/// One value, or one item of a list, as it is shown; or why it cannot be.
Value shownAs(const Value& value, std::string_view currency, rules::Work& work) {
  if (!currency.empty()) {
    return amountOf(value, currency, work);
  }
  if (value.isError() || value.isNumeric() || value.type() == Type::kString ||
      value.type() == Type::kTimestamp) {
    return value.isDate() ? Value::string(rules::dateText(value), work) : value;
  }
  return value.isNull() ? Value::absent()
                        : rules::fault({"A preview shows text, a number, a timestamp or a list of "
                                        "them. Got ",
                                        rules::quote(value), "."},
                                       work);
}

}  // namespace

void addLine(Scope& scope, const manifest::Clause& line, json::Value& lines,
             json::Problems& problems) {
  rules::Work& work = scope.check.work;
  const Value value = scope.evaluate(*line.program);
  const Value currency =
      line.currency && !value.isNull() ? scope.evaluate(*line.currency) : Value();
  scope.blame(*line.program);
  if (value.isNull() || value.isPending() || currency.isPending()) {
    return;
  }

  const std::string code = currencyCode(currency);
  Value fault;
  if (value.isError() || currency.isError()) {
    fault = value.isError() ? value : currency;
  } else if (line.currency && code.empty()) {
    fault = currency.isNull() ? Value::absent() : Value::error("A currency is a code such as EUR.");
  }
  const bool isList = value.type() == Type::kList;
  const std::size_t count = isList ? value.size() : 1;
  bool isTime = count > 0;
  json::Value items = json::array();
  for (std::size_t position = 0; position < count && fault.isNull(); ++position) {
    const Value& item = isList ? value.item(position) : value;
    const Value one = shownAs(item, code, work);
    fault = one.isError() ? one : fault;
    json::push(items, rules::toJson(one, work));
    isTime = isTime && item.type() == Type::kTimestamp;
  }
  if (fault.isError()) {
    scope.report(problems, "",
                 "The details of this call could not be worked out, so it cannot run.", fault);
    return;
  }

  json::Value& shown = json::push(
      lines, json::object({{"label", line.text},
                           {"value", std::move(isList ? items : json::editItems(items)[0])}}));
  if (line.currency) {
    json::set(shown, "currency", json::string(code));
  } else if (isTime) {
    json::set(shown, "type", json::string("timestamp"));
  }
}

json::Value previewOf(json::Value lines) {
  const std::string id = text::sha256(json::write(lines)).substr(0, kIdLength);
  return json::object({{"id", id}, {"lines", std::move(lines)}});
}

}  // namespace callgate::gate
