#include <algorithm>

#include "gate/card.hpp"
#include "gate/money.hpp"
#include "json/writer.hpp"
#include "manifest/node.hpp"
#include "rules/data.hpp"
#include "text/digest.hpp"

namespace callgate::gate {
namespace {

using manifest::kItemKeys;
using rules::Type;
using rules::Value;

/// 128 bits.
constexpr std::size_t kIdLength = 32;

/// Whether it is HTTPS or may be the page's own: a path, or a machine's address for itself. Only
/// the page knows its origin, so it checks again.
bool isAddress(std::string_view text) {
  const bool isPlain = std::ranges::none_of(
      text, [](char c) { return c == '\\' || static_cast<unsigned char>(c) < ' '; });
  const std::string start = manifest::lowerCase(text.substr(0, 20));
  return isPlain && (start.starts_with("https://") || start.starts_with("http://localhost:") ||
                     start.starts_with("http://127.0.0.1:") ||
                     (start.starts_with('/') && !start.starts_with("//")));
}

/// Turns the values of one line into JSON. After an error, what it gives means nothing.
class LineWriter {
 public:
  LineWriter(std::string_view currency, rules::Work& work) : currency_(currency), work_(work) {}

  json::Value write(const Value& value) {
    if (value.type() != Type::kList) {
      return writeOne(value);
    }
    json::Value list = json::array();
    for (std::size_t position = 0; position < value.size() && error.isNull(); ++position) {
      json::push(list, writeOne(value.item(position)));
    }
    return list;
  }

  /// The first error, or null.
  Value error;
  bool hasTime = false;

 private:
  json::Value writeOne(const Value& value) {
    if (value.type() == Type::kMap) {
      return writeItem(value);
    }
    return currency_.empty() ? writeScalar(value) : take(amountOf(value, currency_, work_));
  }

  json::Value writeScalar(const Value& value) {
    hasTime |= value.type() == Type::kTimestamp;
    if (value.isError() || value.isNumeric() || value.type() == Type::kString ||
        value.type() == Type::kTimestamp) {
      return take(value.isDate() ? Value::string(rules::dateText(value), work_) : value);
    }
    return value.isNull() ? take(Value::absent())
                          : refuse("A line shows text, numbers, timestamps or items. Got ", value);
  }

  json::Value writeItem(const Value& item) {
    json::Value written = json::object();
    for (std::size_t position = 0; position < item.size(); ++position) {
      const std::string_view key = item.item(position).text();
      const Value& content = item.content(position);
      if (std::ranges::find(kItemKeys, key) == std::end(kItemKeys)) {
        // It may be a whole record, or a misspelt key.
        return refuse("An item has only text, detail, amount, url and image. Got the key ",
                      item.item(position));
      }
      if (json::Value member = writeMember(key, content); !member.is_null()) {
        json::set(written, key, std::move(member));
      }
    }
    return json::find(written, "text") != nullptr ? std::move(written)
                                                  : take(Value::error("An item needs a text."));
  }

  /// Null for a member that is left out.
  json::Value writeMember(std::string_view key, const Value& content) {
    if (content.isNull() || content.isError()) {
      return take(content);
    }
    if (key == "amount") {
      const Value amount =
          currency_.empty() ? rules::asNumber(content, work_) : amountOf(content, currency_, work_);
      return amount.isNumeric() || amount.isError() ? take(amount)
                                                    : refuse("An amount is a number. Got ", amount);
    }
    if (key == "url" || key == "image") {
      // A record's bad address must not keep a refund from being confirmed.
      return isAddress(content.text()) ? take(content) : json::Value();
    }
    if (content.type() == Type::kMap) {
      return isLabel(content) && content.size() > 0
                 ? take(content)
                 : refuse("Expected text, or text by language. Got ", content);
    }
    json::Value scalar = writeScalar(content);
    return content.isNumeric() ? json::string(json::write(scalar)) : scalar;
  }

  json::Value take(const Value& value) {
    if (!value.isError()) {
      return rules::toJson(value, work_);
    }
    error = error.isNull() ? value : error;
    return {};
  }

  json::Value refuse(std::string_view why, const Value& value) {
    return take(rules::fault({why, rules::quote(value), "."}, work_));
  }

  std::string_view currency_;
  rules::Work& work_;
};

}  // namespace

void addLine(Scope& scope, const manifest::Clause& line, json::Value& lines,
             json::Problems& problems) {
  rules::Work& work = scope.check.work;
  const Value value = scope.evaluate(*line.program);
  const bool isEmpty = value.isNull() || (value.type() == Type::kList && value.size() == 0);
  const Value currency = line.currency && !isEmpty ? scope.evaluate(*line.currency) : Value();
  scope.blame(*line.program);
  if (isEmpty || value.isPending() || currency.isPending()) {
    return;
  }

  const std::string code = currencyCode(currency);
  LineWriter writer(code, work);
  if (value.isError() || currency.isError()) {
    writer.error = value.isError() ? value : currency;
  } else if (line.currency && code.empty()) {
    writer.error =
        currency.isNull() ? Value::absent() : Value::error("A currency is a code such as EUR.");
  }
  json::Value written = writer.write(value);
  if (writer.error.isError()) {
    scope.report(problems, "",
                 "The details of this call could not be worked out, so it cannot run.",
                 writer.error);
    return;
  }

  json::Value& shown =
      json::push(lines, json::object({{"label", line.text}, {"value", std::move(written)}}));
  if (line.currency) {
    json::setText(shown, "currency", code);
  }
  if (writer.hasTime) {
    json::setText(shown, "type", "timestamp");
  }
}

json::Value previewOf(json::Value lines) {
  const std::string id = text::sha256(json::write(lines)).substr(0, kIdLength);
  return json::object({{"id", id}, {"lines", std::move(lines)}});
}

}  // namespace callgate::gate
