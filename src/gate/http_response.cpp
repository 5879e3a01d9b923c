#include "gate/http_response.hpp"

#include <algorithm>

#include "gate/scope.hpp"
#include "json/strings.hpp"
#include "json/writer.hpp"
#include "manifest/node.hpp"
#include "manifest/places.hpp"
#include "manifest/result_pointers.hpp"
#include "privacy/trim.hpp"
#include "rules/data.hpp"
#include "text/ascii.hpp"

namespace callgate::gate {
namespace {

using rules::member;
using rules::Type;
using rules::Value;

/// Beside a 4xx, only these say that nothing was done. A 302 or 303 often follows a write, and a
/// service or its gateway can fail after one.
constexpr std::int64_t kUntouched[] = {301, 307, 308, 501};

/// The members by which services say that a list goes on: a flag at any depth, or at the top the
/// address or token of its next page.
constexpr std::string_view kMoreFlags[] = {"has_more", "hasMore", "hasNextPage"};
constexpr std::string_view kNextTokens[] = {"nextPageToken", "next_page_token", "next_cursor",
                                            "next_page", "@odata.nextLink"};

bool isFilled(const Value& value) {
  if (value.isNumeric()) {
    return !value.isFixed() || value.fixed().units != 0;
  }
  return value.is(true) || value.size() > 0 || !value.text().empty();
}

/// Where and why an expression gave an error, or "" if it gave none.
std::string reasonOf(const Value& value) {
  if (const rules::Cause* cause = value.cause()) {
    const json::Value place = manifest::describePlace(*cause->program, *cause->node);
    const std::string_view part = json::textAt(place, "text");
    return json::concat({json::shorten(part, json::kMaxQuoteBytes), ": ", rules::explain(*cause)});
  }
  return std::string(value.isError() ? value.text() : "");
}

/// Whether the way to the value itself ends early, as at the first of no items. What is absent
/// within a list or map that `program` builds is a fault instead, or one empty field would make a
/// whole record vanish.
bool isMissing(const Value& value, const rules::Program& program) {
  const rules::Cause* cause = value.cause();
  return value.isAbsent() && cause != nullptr && cause->program == &program &&
         cause->node->range.start == program.tree.root->range.start;
}

/// The member at the top of a body that says the request failed, or "".
std::string_view complaintIn(const Value& body) {
  for (const std::string_view key : {"errors", "error"}) {
    if (isFilled(member(body, key))) {
      return key;
    }
  }
  for (const std::string_view key : {"ok", "success"}) {
    if (member(body, key).is(false)) {
      return key;
    }
  }
  return {};
}

/// Whether a `Link` header has the relation `next`, alone or among others.
bool linksToNext(std::string_view header) {
  const std::string lower = manifest::lowerCase(header);
  for (std::string_view rest = lower; !rest.empty();) {
    text::takeUntil(rest, ">");
    std::string_view parameters = text::takeUntil(rest, "<");
    bool isRelation = false;
    while (!parameters.empty()) {
      const std::string_view word = text::takeUntil(parameters, ";,=\" ");
      if (isRelation && word == "next") {
        return true;
      }
      isRelation = word == "rel" || isRelation;
      isRelation &= text::takeFirst(parameters, 1) != ";";
    }
  }
  return false;
}

/// The member, at any depth, which says that a list has more items than came; or "".
std::string_view moreIn(const Value& value, json::Budget& budget) {
  for (std::size_t at = 0; at < value.size(); ++at) {
    const bool isMap = value.type() == Type::kMap;
    const std::string_view key = isMap ? value.item(at).text() : "";
    const Value& inner = isMap ? value.content(at) : value.item(at);
    if (inner.is(true) && std::ranges::find(kMoreFlags, key) != std::end(kMoreFlags)) {
      return key;
    }
    if (key == "totalItems" && inner.isNumeric()) {
      const Value items = member(value, "items");
      if (items.isCollection() && inner.toInteger(budget) > std::int64_t(items.size())) {
        return key;
      }
    }
    if (const std::string_view found = moreIn(inner, budget); !found.empty()) {
      return found;
    }
  }
  return {};
}

class Reading {
 public:
  Reading(const Check& check, const Exchange& exchange)
      : check_(check),
        tool_(check.tool),
        http_(json::member(json::member(tool_.resolved, "run"), "http")),
        exchange_(exchange),
        scope_(check, check.context.now) {
    const Value details = rules::read(exchange.details, check.work);
    status_ = member(details, "status").toInteger(check.work).value_or(0);
    headers_ = member(details, "headers");
    isLookup_ = member(details, "isLookup").is(true);
    if (exchange.body.find_first_not_of(" \t\r\n") != std::string_view::npos) {
      json_ = exchange.body;
    }
    body_ = rules::read(json_, check.work);
    if (body_.isError()) {
      body_ = Value::view(exchange.body);
      json_ = {};
    }

    scope_.recall(member(details, "values"));
    scope_.subject = Value::collection(Type::kMap);
    for (const Value& part : {Value::view("status"), Value::integer(status_),
                              Value::view("headers"), headers_, Value::view("body"), body_}) {
      scope_.subject.push(part, check.work);
    }
  }

  Meaning read() {
    if (const auto& failedIf = tool_.response.failedIf;
        failedIf && scope_.evaluate(*failedIf).is(true)) {
      refuse(R"(, and "failedIf" holds)");
    } else if (status_ >= 200 && status_ < 300) {
      readSuccess();
    } else if (status_ == 404 && isLookup_ && !isGraphql()) {
      end("done");
    } else if (status_ == 401 || status_ == 407) {
      // The site's own credentials are wrong, which neither model nor visitor can put right.
      end("failed");
      blame(".");
    } else if (status_ >= 400 && status_ < 500) {
      refuse("");
    } else {
      const bool isUntouched = std::ranges::find(kUntouched, status_) != std::end(kUntouched);
      end(isUntouched ? "failed" : unseen());
      blame(status_ >= 300 && status_ < 400 ? ". Redirects are not followed." : ".");
    }
    return std::move(meaning_);
  }

 private:
  bool isRead() const { return tool_.effect == Effect::kRead; }
  bool isGraphql() const { return json::find(http_, "graphql") != nullptr; }

  /// The status of a call whose response shows neither success nor a refusal.
  std::string_view unseen() const { return isRead() ? "failed" : "unknown"; }

  void end(std::string_view status) { meaning_.status = status; }

  std::string answered(std::initializer_list<std::string_view> rest) const {
    return json::concat({"The service answered ", json::digits(status_), json::concat(rest)});
  }

  /// Tells the owner. `why` goes on from "The service answered 200".
  void blame(std::string_view why, std::string_view cause = {}) {
    meaning_.fault = answered({why, cause.empty() ? "" : " ", cause});
  }

  /// The message of the body's first error, quoted; or "". Nothing else says why a query failed.
  std::string firstError() const {
    Value error = member(body_, complaintIn(body_));
    error = error.type() == Type::kList ? error.item(0) : error;
    const std::string_view text = (error.isCollection() ? member(error, "message") : error).text();
    return text.empty() ? ""
                        : json::write(json::string(json::shorten(text, json::kMaxMessageBytes)));
  }

  /// A refusal such as "that slot is taken" helps the model, as far as `result.model` shows it.
  /// The owner hears of one that a visitor is unlikely to have caused.
  void refuse(std::string_view reason) {
    end("failed");
    const bool isUsual = status_ < 300 || (status_ >= 400 && status_ < 500);
    const bool isBadQuery = isGraphql() && (status_ >= 400 || complaintIn(body_) == "errors");
    if (isLookup_ || !isUsual || isBadQuery || status_ == 401 || status_ == 403) {
      blame(json::concat({reason, "."}), isBadQuery ? firstError() : "");
    }
    if (isLookup_) {
      return;
    }
    // With a `value`, the pointers of `result` are into that, and the rest of the body is unlisted.
    std::string whole(json_.empty() ? "null" : json_);
    if (tool_.response.value) {
      const Value value = scope_.evaluate(*tool_.response.value);
      whole = rules::write(value.isError() ? Value() : value, check_.work);
    }
    const std::string listed = privacy::trim(tool_, whole, exchange_.arguments).result;
    const bool isEmpty = listed == "{}" || listed == "[]" || listed == "null";
    meaning_.refusal = isEmpty ? answered({"."}) : answered({": ", listed});
  }

  void readSuccess() {
    end(unseen());
    if (const auto& doneIf = tool_.response.doneIf) {
      if (const Value holds = scope_.evaluate(*doneIf); !holds.is(true)) {
        const std::string said = firstError();
        blame(R"(, and "doneIf" does not hold.)", said.empty() ? reasonOf(holds) : said);
        return;
      }
    } else if (const std::string_view key = complaintIn(body_); !key.empty()) {
      blame(json::concat({", but its \"", key, "\" says that the request failed."}), firstError());
      return;
    } else if (!isRead() && isWebPage()) {
      blame(" with HTML, as a sign-in page, a wrong address or a PHP error would.",
            R"(If that is how it says yes, add "doneIf".)");
      return;
    }
    if (const std::string_view sign = nextPage(); !sign.empty()) {
      blame(json::concat({" with only a part of a list, as its \"", sign, "\" says."}),
            R"(Ask for larger pages, or set "partial: true" if rules may do with the first.)");
      return;
    }
    // A write has happened even if its result cannot be had, and a failure would invite a repeat.
    if (takeValue() || !isRead()) {
      end("done");
    }
  }

  bool hasType(std::string_view word) const {
    return manifest::lowerCase(member(headers_, "content-type").text()).find(word) !=
           std::string::npos;
  }

  /// PHP calls any text HTML, and prints its errors as HTML even after it has promised JSON.
  bool isWebPage() const {
    return json_.empty() && exchange_.body[exchange_.body.find_first_not_of(" \t\r\n")] == '<' &&
           (hasType("html") || hasType("json"));
  }

  /// What says that a look-up's answer has more than rules would see, or "".
  std::string_view nextPage() const {
    if (!isLookup_ || json::flagAt(http_, "partial")) {
      return {};
    }
    if (linksToNext(member(headers_, "link").text())) {
      return "Link";
    }
    for (const std::string_view key : kNextTokens) {
      if (isFilled(member(body_, key))) {
        return key;
      }
    }
    // "next" alone could be any field of a record, so it counts only beside a page's list.
    if ((isFilled(member(body_, "next")) && member(body_, "results").type() == Type::kList) ||
        (isFilled(member(member(body_, "links"), "next")) &&
         member(body_, "data").type() == Type::kList)) {
      return "next";
    }
    return moreIn(body_, check_.work);
  }

  /// False if the response gives no result.
  bool takeValue() {
    if (tool_.response.value) {
      const Value value = scope_.evaluate(*tool_.response.value);
      const std::string_view written = rules::write(value, check_.work);
      if (check_.work.exhausted()) {
        blame(R"(, and "value" takes more work than "limits.work" allows.)");
      } else if (value.isError() && !isMissing(value, *tool_.response.value)) {
        blame(R"(, and "value" could not be read.)", reasonOf(value));
      } else if (!value.isError()) {
        meaning_.value = written;
      }
    } else if (!json_.empty()) {
      meaning_.value = json_;
    } else if (takesText()) {
      meaning_.value = json::write(json::string(exchange_.body));
    } else if (isRead()) {
      blame(" with a body that is not JSON.");
    }
    return meaning_.fault.empty();
  }

  /// Whether the tool shows a whole body or declares text, and this one is not broken JSON.
  bool takesText() const {
    const auto listsAll = [&](std::string_view side) {
      return std::ranges::any_of(
          json::itemsAt(json::member(tool_.resolved, "result"), side),
          [](const json::Value& pointer) { return json::textOf(pointer).empty(); });
    };
    const bool isDeclared =
        (manifest::declaredKinds(tool_, {}) & schema::bitOf(json::Kind::kString)) != 0;
    return (isDeclared || listsAll("model") || listsAll("page")) && !hasType("json");
  }

  const Check& check_;
  const Tool& tool_;
  const json::Value& http_;
  const Exchange& exchange_;
  Scope scope_;
  std::int64_t status_ = 0;
  Value headers_;
  Value body_;
  /// The body, or empty if that is not JSON.
  std::string_view json_ = "null";
  bool isLookup_ = false;
  Meaning meaning_;
};

}  // namespace

Meaning readResponse(const Gate& gate, const Tool& tool, const Context& context,
                     const Exchange& exchange) {
  rules::Work work(gate.limits().work);
  Records records(gate.manifest(), context, work);
  const Check check{gate, tool, context, rules::read(exchange.arguments, work), work, records};
  return Reading(check, exchange).read();
}

}  // namespace callgate::gate
