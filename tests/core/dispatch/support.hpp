#pragma once

#include "../gate/support.hpp"
#include "dispatch/life.hpp"

namespace callgate::test {

inline std::string textIn(const json::Value& object, std::string_view key) {
  return std::string(json::textOf(json::member(object, key)));
}

/// One call, and the last step that it took.
class Life {
 public:
  Life(gate::Gate gate, const gate::Verdict& verdict) : gate_(std::move(gate)) {
    const bool isWrite = verdict.tool == nullptr || verdict.tool->effect != gate::Effect::kRead;
    json::set(step_, "call",
              json::object({{"tool", verdict.name},
                            {"isWrite", json::boolean(isWrite)},
                            {"arguments", verdict.arguments}}));
  }

  void take(std::string_view event, std::string_view returned = {}) {
    step_ = dispatch::advance(gate_, call(), parse(event), returned);
  }

  void take(std::string_view type, const gate::Verdict& verdict) {
    std::string event = json::concat({R"({"type":")", type, R"(","hasStaff":true,"verdict":)"});
    gate::appendVerdict(event, verdict);
    take(event + '}');
  }

  const json::Value& call() const { return json::member(step_, "call"); }
  const json::Value& entry() const { return json::member(step_, "entry"); }
  std::string status() const { return textIn(call(), "status"); }
  std::string action() const { return textIn(step_, "action"); }

 private:
  gate::Gate gate_;
  json::Value step_;
};

}  // namespace callgate::test
