#include "gate/card.hpp"
#include "json/writer.hpp"
#include "rules/data.hpp"
#include "text/digest.hpp"

namespace callgate::gate {
namespace {

using rules::Type;
using rules::Value;

/// 128 bits.
constexpr std::size_t kIdLength = 32;

/// The currencies of ISO 4217 whose smallest unit is not a hundredth.
constexpr std::pair<std::string_view, int> kMinorUnits[] = {
    {"BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF", 0},
    {"BHD IQD JOD KWD LYD OMR TND", 3},
    {"CLF UYW", 4},
};

/// In capitals, or "" if it is not three letters.
std::string currencyCode(const Value& value) {
  std::string code(value.isError() ? "" : value.text());
  for (char& c : code) {
    c = static_cast<char>(c & ~0x20);
    if (c < 'A' || c > 'Z') {
      return "";
    }
  }
  return code.size() == 3 ? code : "";
}

bool isAmount(const Value& value, std::string_view currency, json::Budget& budget) {
  int places = 2;
  for (const auto& [codes, digits] : kMinorUnits) {
    places = codes.find(currency) != std::string_view::npos ? digits : places;
  }
  return value.isNumeric() && value.number().shifted(places).toInteger(budget).has_value();
}

/// Why one value, or one item of a list, cannot be shown; or null.
Value faultOf(const Value& value, std::string_view currency, json::Budget& budget) {
  if (value.isError()) {
    return value;
  }
  if (!currency.empty() && !isAmount(value, currency, budget)) {
    return Value::error("An amount is a whole number of its currency's smallest unit. Use round.");
  }
  if (!value.isNumeric() && value.type() != Type::kString && value.type() != Type::kTimestamp) {
    return Value::error("A preview shows text, a number, a timestamp or a list of them.");
  }
  return {};
}

}  // namespace

void addLine(Scope& scope, const manifest::Clause& line, json::Value& lines,
             json::Problems& problems) {
  rules::Work& work = scope.check.work;
  const Value value = scope.evaluate(*line.program);
  const Value currency =
      line.currency && !value.isNull() ? scope.evaluate(*line.currency) : Value();
  if (value.isNull() || value.isPending() || currency.isPending()) {
    return;
  }

  const std::string code = currencyCode(currency);
  Value fault =
      line.currency && code.empty() ? Value::error("A currency is a code such as EUR.") : Value();
  const bool isList = value.type() == Type::kList;
  const std::size_t count = isList ? value.size() : 1;
  bool isTime = count > 0;
  for (std::size_t position = 0; position < count && fault.isNull(); ++position) {
    const Value& item = isList ? value.item(position) : value;
    fault = faultOf(item, code, work);
    isTime = isTime && item.type() == Type::kTimestamp;
  }
  if (fault.isError()) {
    scope.report(problems, "",
                 "The details of this call could not be worked out, so it cannot run.", fault);
    return;
  }

  json::Value& shown = json::push(
      lines, json::object({{"label", line.text}, {"value", rules::toJson(value, work)}}));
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
