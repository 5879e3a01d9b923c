// Amounts, as a preview or a message shows them.
#pragma once

#include <string>
#include <string_view>

#include "rules/value.hpp"

namespace callgate::gate {

/// In capitals, or "" if it is not three letters.
std::string currencyCode(const rules::Value& value);

/// The number that `value` stands for, if that is a whole number of the currency's smallest unit.
/// Otherwise a fault that quotes it, or an absence for null.
rules::Value amountOf(const rules::Value& value, std::string_view currency, rules::Work& work);

/// "€49.90" in English, and "49,90 €" in other languages. `amount` is from amountOf().
std::string amountText(const rules::Value& amount, std::string_view currency,
                       std::string_view language, rules::Work& work);

}  // namespace callgate::gate
