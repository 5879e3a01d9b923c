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

TEST_CASE("contact takes details as people write them, and none that cannot reach anyone") {
  const auto gate = loaded(manifestOf(R"({"builtin": "contact"}, {"builtin": "sales_request"})"));
  const auto problemsWith = [&](std::string_view key, std::string_view text) {
    const std::string call = json::concat({R"({"name": "Em", ")", key, R"(": ")", text, "\"}"});
    return places(gate.check("contact", call).problems);
  };
  for (const char* phone :
       {"(+33) 6 39 98 12 34", " 06.39.98.12.34 ", "030/1234567", R"(+33\u00a06\u202f39\u200998)",
        R"(555\u2011010\u20130199)", R"(\u202d+44 20 7946 0958\u202c)"}) {
    CAPTURE(phone);
    CHECK(problemsWith("phone", phone).empty());
  }
  for (const char* phone : {"12345", "call me", "06+39981234", "++33639981234", "( ) - . - ( )"}) {
    CHECK(problemsWith("phone", phone) == "pattern /phone");
  }
  for (const char* email : {"em@gmail.com", "o'neil+a@mail.example.co.uk", "a@b.xn--p1ai"}) {
    CHECK(problemsWith("email", email).empty());
  }
  for (const char* email : {"em@gmail", "em@gmail.c", "em@192.0.2.1"}) {
    CHECK(problemsWith("email", email) == "pattern /email");
  }
  CHECK(places(gate.check("contact", R"({"name": " \u00a0\t", "phone": "0639981234"})").problems) ==
        "not /name");
  CHECK(places(gate.check("sales_request", R"({"kind": "demo", "summary": " \n"})").problems) ==
        "not /summary");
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
