// Compares edited arguments with the proposed ones, and asks the schema only about what differs.
// A value that was added or removed differs too, and items are compared by position.
#include "gate/card.hpp"
#include "json/pointer.hpp"
#include "json/strings.hpp"
#include "json/writer.hpp"

namespace callgate::gate {
namespace {

using rules::Type;
using rules::Value;

constexpr std::size_t kOutlineCost = 500;

class Comparison {
 public:
  Comparison(const Check& check, json::Problems& problems) : check_(check), problems_(problems) {}

  /// Either may be nullptr, for a value that is not there.
  void compare(const Value* before, const Value* after, const std::string& pointer) {
    if ((before != nullptr && after != nullptr && rules::equal(*before, *after, check_.work)) ||
        problems_.size() >= check_.gate.limits().problems || !check_.work.spend(kOutlineCost)) {
      return;
    }
    if (check_.tool.schema->outline(path_).isReadOnly) {
      json::report(problems_, "readOnly", pointer, "This value cannot be changed.");
      return;
    }
    for (const Value* side : {before, after}) {
      for (std::size_t at = 0; side != nullptr && at < side->size(); ++at) {
        const bool isMap = side->type() == Type::kMap;
        const Value* first = childOf(before, *side, at);
        // What both have was compared from the first side.
        if (side == before || first == nullptr) {
          const std::string token = isMap ? std::string(side->item(at).text()) : json::count(at);
          path_.push_back(isMap ? token : "*");
          compare(first, childOf(after, *side, at), json::childPointer(pointer, token));
          path_.pop_back();
        }
      }
    }
  }

 private:
  /// What `value` has where `model` has its child at `position`.
  const Value* childOf(const Value* value, const Value& model, std::size_t position) const {
    if (value == nullptr || value->type() != model.type()) {
      return nullptr;
    }
    if (model.type() == Type::kMap) {
      return value->find(model.item(position), check_.work);
    }
    return position < value->size() ? &value->item(position) : nullptr;
  }

  const Check& check_;
  json::Problems& problems_;
  std::vector<std::string> path_;
};

}  // namespace

void checkReadOnly(const Check& check, json::Problems& problems) {
  if (json::write(check.tool.schema->source()).find(R"("readOnly")") != std::string::npos) {
    Comparison(check, problems).compare(&check.context.proposed, &check.arguments, "");
  }
}

}  // namespace callgate::gate
