#include "privacy/contacts.hpp"

#include "../manifest/support.hpp"
#include "privacy/mask.hpp"

using namespace callgate;
using namespace callgate::test;

TEST_CASE("email addresses and phone numbers are found by their shape") {
  for (const std::string contact :
       {"ann.o'neil+shop@mail.example.fr", "zoé@café.example", "ann%40example.com", "+33612345678",
        "+1 (415) 555-0132", "06 12 34 56 78", "06.12.34.56.78", "0612345678", "07700 900123",
        "(415) 555-0132", "1-800-555-0199", "06\u00A012\u00A034\u00A056\u00A078"}) {
    CHECK(privacy::hideContacts("Try " + contact + ". Thanks") == "Try [hidden]. Thanks");
  }
}

TEST_CASE("a phone number is found with the punctuation that is typed or pasted around it") {
  CHECK(privacy::hideContacts("Call 06 12 34 56 78: not before 5") ==
        "Call [hidden]: not before 5");
  CHECK(privacy::hideContacts("C’est le 0612345678\u00A0!") == "C’est le [hidden]\u00A0!");
  CHECK(privacy::hideContacts("“415-555-0132”") == "“[hidden]”");
  CHECK(privacy::hideContacts("+1 415\u2013555\u20130132") == "[hidden]");
  CHECK(privacy::hideContacts("06\u200912\u200934\u200956\u200978") == "[hidden]");
}

TEST_CASE("ids, dates, amounts and package names are not taken for contacts") {
  for (const std::string text :
       {"0012345678", "2030-01-31T09:00:00+01:00", "01.02.2030 10:00", "1 000 000 000.00",
        "0.123456789", "415-555-0132-7", "061234567890", "SKU-0123-4567-8901", "hono@4.13.2",
        "node_modules/@hono/index.js", "ann@localhost", "@"}) {
    CHECK(privacy::hideContacts(text) == text);
  }
}

TEST_CASE("a pointer under /result masks both views of a result, and its echoes") {
  json::Value related = parse(R"({"result": {"who": "Quill", "note": "for Quill", "n": 1},
    "display": {"who": "Ada"}})");
  CHECK(privacy::mask(parse(R"(["/result/who"])"), "", related).empty());
  CHECK(json::write(related) == R"({"result":{"who":"[hidden]","note":"for [hidden]","n":1},)"
                                R"("display":{"who":"[hidden]"}})");
}
