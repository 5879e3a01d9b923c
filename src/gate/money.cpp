#include "gate/money.hpp"

#include "json/strings.hpp"
#include "rules/data.hpp"

namespace callgate::gate {
namespace {

using rules::Value;

/// The currencies of ISO 4217 whose smallest unit is not a hundredth.
constexpr std::pair<std::string_view, int> kMinorUnits[] = {
    {"BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF", 0},
    {"BHD IQD JOD KWD LYD OMR TND", 3},
    {"CLF UYW", 4},
};

/// Any other currency is shown by its code.
constexpr const char* kSymbols[][2] = {{"EUR", "€"}, {"USD", "$"}, {"GBP", "£"}};

constexpr std::string_view kNoBreakSpace = "\u00A0";

int placesOf(std::string_view currency) {
  for (const auto& [codes, places] : kMinorUnits) {
    if (codes.find(currency) != std::string_view::npos) {
      return places;
    }
  }
  return 2;
}

}  // namespace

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

Value amountOf(const Value& value, std::string_view currency, rules::Work& work) {
  const Value number = rules::asNumber(value, work);
  if (number.isError() || number.isNull()) {
    return number.isNull() ? Value::absent() : number;
  }
  const int places = placesOf(currency);
  if (number.isNumeric() && number.number().shifted(places).toInteger(work)) {
    return number;
  }
  return rules::fault(
      {rules::quote(value), " is not an amount of ", currency,
       number.isNumeric() ? json::concat({". Use round(value, ", json::digits(places), ")."})
                          : ", which is a number or decimal text."},
      work);
}

std::string amountText(const Value& amount, std::string_view currency, std::string_view language,
                       rules::Work& work) {
  const bool isEnglish = language.empty() || language.substr(0, language.find('-')) == "en";
  const int places = placesOf(currency);
  std::string text = amount.number().shifted(places).text(work);
  const std::string_view sign = text[0] == '-' ? "-" : "";
  text.erase(0, sign.size());
  while (std::ssize(text) <= places) {
    text.insert(0, "0");
  }
  const auto whole = std::ssize(text) - places;
  text.insert(static_cast<std::size_t>(whole), places == 0 ? "" : isEnglish ? "." : ",");
  for (auto at = whole - 3; at > 0; at -= 3) {
    text.insert(static_cast<std::size_t>(at), isEnglish ? "," : kNoBreakSpace.data());
  }

  std::string_view symbol = currency;
  for (const auto& [code, own] : kSymbols) {
    symbol = currency == code ? own : symbol;
  }
  return isEnglish ? json::concat({sign, symbol, symbol == currency ? kNoBreakSpace : "", text})
                   : json::concat({sign, text, kNoBreakSpace, symbol});
}

}  // namespace callgate::gate
