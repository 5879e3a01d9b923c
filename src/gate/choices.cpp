#include "gate/card.hpp"
#include "json/pointer.hpp"
#include "json/strings.hpp"
#include "json/writer.hpp"
#include "rules/data.hpp"

namespace callgate::gate {
namespace {

using rules::Type;
using rules::Value;

Value valueOf(const Value& choice) {
  return choice.type() == Type::kMap ? rules::member(choice, "value") : choice;
}

/// A choice may be a map with other keys, which are left behind. Null if the list is not usable.
json::Value describe(const Value& list, json::Budget& budget) {
  if (list.type() != Type::kList || list.size() > json::kMaxChoices) {
    return {};
  }
  json::Value offered = json::array();
  for (std::size_t position = 0; position < list.size(); ++position) {
    const Value value = valueOf(list.item(position));
    const Value label = rules::member(list.item(position), "label");
    if (value.isCollection() || value.isNull() || value.isError() || !isLabel(label)) {
      return {};
    }
    json::Value& choice =
        json::push(offered, json::object({{"value", rules::toJson(value, budget)}}));
    if (const auto text = rules::textOf(label, budget)) {
      json::setText(choice, "label", *text);
    } else if (label.size() > 0) {
      json::set(choice, "label", rules::toJson(label, budget));
    }
  }
  return offered;
}

/// Finds the first argument that a pointer selects and that is not among the choices.
class Search {
 public:
  Search(const Value& choices, rules::Work& work) : choices_(choices), work_(work) {}

  /// Leaves its pointer in `path`. Where the pointer ends on a list, each item is a choice.
  bool findOther(const Value& value, std::span<const std::string> tokens, std::string& path) {
    if (tokens.empty() && value.type() != Type::kList) {
      return !isOffered(value);
    }
    const std::size_t length = path.size();
    const bool isMap = value.type() == Type::kMap;
    for (std::size_t at = 0; at < value.size() && work_.spend(kStepCost); ++at) {
      const std::string token = isMap ? std::string(value.item(at).text()) : json::count(at);
      if (tokens.empty() || tokens[0] == "*" || tokens[0] == token) {
        json::appendToken(path, token);
        if (findOther(isMap ? value.content(at) : value.item(at),
                      tokens.subspan(tokens.empty() ? 0 : 1), path)) {
          return true;
        }
        path.resize(length);
      }
    }
    return false;
  }

 private:
  static constexpr std::size_t kStepCost = 20;

  /// A timestamp is the same choice at any offset.
  bool isOffered(const Value& given) {
    std::optional<Value> time;
    for (std::size_t at = 0; at < choices_.size() && !work_.exhausted(); ++at) {
      const Value choice = valueOf(choices_.item(at));
      const bool isTime = choice.type() == Type::kTimestamp && given.type() == Type::kString;
      if (isTime && !time) {
        time = rules::toTimestamp(given, work_);
      }
      if (rules::equal(choice, isTime ? *time : given, work_)) {
        return true;
      }
    }
    return false;
  }

  const Value& choices_;
  rules::Work& work_;
};

void refuse(const json::Value& offered, Stage stage, bool hidesList, std::string_view path,
            json::Problems& problems) {
  // A card offers only what was there when it was drawn, so by now someone else has had it.
  json::Problem& problem = json::report(
      problems, "enum", path,
      stage == Stage::kConfirmed ? "This value is not on offer: it may have just been taken."
                                 : "This value is not on offer.");
  if (hidesList) {
    return;
  }
  json::Value values = json::array();
  std::string list;
  for (const json::Value& choice : json::items(offered)) {
    list += list.empty() ? " Expected one of: " : ", ";
    list += json::write(json::push(values, json::member(choice, "value")));
    if (const json::Value* label = json::find(choice, "label")) {
      list += json::concat({" (", manifest::inEnglish(*label), ")"});
    }
  }
  problem.message += list.empty() ? " Nothing is." : json::shorten(list + '.', json::kMaxListBytes);
  problem.expected = json::write(values);
}

}  // namespace

bool isLabel(const Value& label) {
  bool isText = label.type() != Type::kList && !label.isError();
  for (std::size_t position = 0; isText && position < label.size(); ++position) {
    const std::string_view language = label.item(position).text();
    isText = label.content(position).type() == Type::kString &&
             language.substr(0, language.find('-')).size() <= 3;
  }
  return isText;
}

json::Value offerChoices(Scope& scope, const manifest::Clause& choices, json::Problems& problems) {
  rules::Work& work = scope.check.work;
  const Value list = scope.evaluate(*choices.program);
  json::Value offered = describe(list, work);
  if (offered.is_null()) {
    const Value cause =
        list.isNull() ? Value::absent()
                      : Value::error("Choices are a list of values, or of {value, label} maps.");
    if (!list.isPending()) {
      scope.report(problems, choices.name, "The choices for this value could not be worked out.",
                   list.isError() ? list : cause);
    }
    return offered;
  }
  std::string path;
  if (Search(list, work)
          .findOther(scope.check.arguments, *json::splitPointer(choices.name), path)) {
    refuse(offered, scope.check.context.stage, scope.mustHide(choices.reads), path, problems);
  }
  return offered;
}

}  // namespace callgate::gate
