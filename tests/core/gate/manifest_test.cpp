// What a manifest supplies or withholds, as seen through the checks that it leads to.
#include "manifest/describe.hpp"
#include "support.hpp"

using namespace callgate;
using namespace callgate::test;

TEST_CASE("a built-in supplies what the owner leaves out") {
  const auto gate = loaded(manifestOf(R"({"builtin": "contact"}, {"builtin": "sales_request"},
    {"builtin": "handover"}, {"builtin": "unanswered"}, {"builtin": "remember"})"));
  CHECK(manifest::warnings(gate.manifest()).empty());
  CHECK(gate.check("contact", R"({"name": "A", "phone": "+33 (0)6 12 34 56 78"})").decision() ==
        gate::Decision::kConfirm);
  CHECK(gate.check("contact", R"({"name": "A"})").decision() == gate::Decision::kDeny);
  CHECK(gate.check("handover", R"({"summary": "s"})").decision() == gate::Decision::kAllow);
  CHECK(gate.check("unanswered", R"({"question": "q"})").decision() == gate::Decision::kAllow);
}

TEST_CASE("a public manifest loads on its own and gives nothing away") {
  const auto gate = loaded(manifestOf(
      toolWith(R"("audiences": ["member", "reseller"], "result": {"model": ["/margin"]},
        "run": {"http": {"url": "https://a.test/o", "headers": {"k": {"secret": "STOCK_KEY"}}}},
        "rules": [{"require": "args.count < 77", "message": "quietly", "private": true},
                  {"require": "calls.refund == 0", "message": "m"},
                  {"require": "args.count < 99", "message": "Too many."}])") +
      "," + toolWith(R"("name": "refund", "effect": "destructive", "audiences": ["staff"])")));
  const std::string text = json::write(manifest::publicManifest(gate.manifest(), "member"));
  for (const char* secret :
       {"a.test", "STOCK_KEY", "77", "quietly", "refund", "reseller", "margin"}) {
    CHECK(text.find(secret) == std::string::npos);
  }
  CHECK(places(loaded(text).check("order", R"({"count": 80})").problems).empty());
  CHECK(places(loaded(text).check("order", R"({"count": 99})").problems) == "rule ");

  const auto staff = loaded(json::write(manifest::publicManifest(gate.manifest(), "staff")));
  CHECK(staff.check("refund", "{}").decision() == gate::Decision::kConfirm);
}
