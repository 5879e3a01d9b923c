// Finds email addresses and phone numbers by their shape, in text that no pointer names: a
// visitor's question, or the record that a read gave.
#pragma once

#include <string>
#include <string_view>

#include "json/value.hpp"

namespace callgate::privacy {

/// A phone number counts if it starts with "+", or with 0 and is written in groups, or has a common
/// national shape. Other bare digits are left, since they are more likely an order's number.
std::string hideContacts(std::string_view text);

/// The same in every string and key. Answers whether there was any.
bool hideContactsIn(json::Value& value);

}  // namespace callgate::privacy
