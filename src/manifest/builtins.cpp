#include "manifest/builtins.hpp"

#include <algorithm>
#include <ranges>

#include "json/reader.hpp"
#include "manifest/keys.hpp"

namespace callgate::manifest {
namespace {

// llama.cpp refuses a whole request over a `pattern` that is unanchored or has a shorthand such as
// \s, but does not look into `not`. The separators of a phone number include the spaces, dashes and
// direction marks that come along when it is pasted.
constexpr std::string_view kContact =
    R"json({
"title": {"en": "Send your contact details?", "fr": "Envoyer vos coordonnées ?"},
"description": "Pass the visitor's contact details to the team, so that someone gets back to them. )json"
    R"json(Needs a name, and an email address or a phone number. Use only details that the visitor gave.",
"personal": ["/name", "/email", "/phone", "/message"],
"inputSchema": {
  "type": "object",
  "properties": {
    "name": {"type": "string", "minLength": 1, "maxLength": 200, "not": {"pattern": "^\\s+$"}},
    "email": {"type": "string", "format": "email", "maxLength": 254,
      "pattern": "^[^\"@]+@[A-Za-z0-9.-]+[.][A-Za-z][A-Za-z0-9-]+$"},
    "phone": {"type": "string", "maxLength": 40, "pattern": ")json"
    R"json(^([ (\\u00a0\\u202a-\\u202f]*[+])?[ ().\\u00a0\\u2000-\\u2015\\u202a-\\u202f\\u2212-]*)json"
    R"json(([0-9][ ().\\u00a0\\u2000-\\u2015\\u202a-\\u202f\\u2212/-]*){6,17}$"},
    "message": {"type": "string", "description": "What it is about.", "maxLength": 2000}
  },
  "required": ["name"],
  "anyOf": [{"required": ["email"]}, {"required": ["phone"]}],
  "additionalProperties": false
}})json";

constexpr std::string_view kSalesRequest =
    R"json({
"title": {"en": "Send this request to sales?", "fr": "Envoyer cette demande au service commercial ?"},
"description": "Pass a request for a quote, a demonstration or a call to the sales team. )json"
    R"json(Use it when the visitor wants to buy and needs a person. Promise no price or date.",
"personal": ["/summary"],
"inputSchema": {
  "type": "object",
  "properties": {
    "kind": {"type": "string", "enum": ["quote", "demo", "callback", "other"]},
    "summary": {"type": "string", "description": "What the visitor needs, in their language.",
      "minLength": 1, "maxLength": 2000, "not": {"pattern": "^\\s+$"}},
    "product": {"type": "string", "maxLength": 200},
    "quantity": {"type": "integer", "minimum": 1, "maximum": 1000000000},
    "company": {"type": "string", "maxLength": 200}
  },
  "required": ["kind", "summary"],
  "additionalProperties": false
}})json";

constexpr std::string_view kHandover =
    R"json({
"title": {"en": "Hand over to a person", "fr": "Transmettre à un conseiller"},
"description": "Hand the conversation over to a person. Use it when the visitor asks for one, )json"
    R"json(or needs something that you cannot do. The team answers later, not in this turn.",
"confirm": "none",
"personal": ["/summary", "/reason"],
"inputSchema": {
  "type": "object",
  "properties": {
    "summary": {"type": "string",
      "description": "For the person taking over: what the visitor wants and what was tried.",
      "minLength": 1, "maxLength": 2000},
    "reason": {"type": "string", "description": "Why a person is needed.", "maxLength": 200},
    "urgency": {"type": "string", "enum": ["normal", "urgent"]}
  },
  "required": ["summary"],
  "additionalProperties": false
}})json";

constexpr std::string_view kUnanswered =
    R"json({
"title": {"en": "Note an unanswered question", "fr": "Noter une question sans réponse"},
"description": "Note a question that you could not answer, so that the team can fill the gap. )json"
    R"json(Use it rather than guess. Nobody replies to the visitor.",
"confirm": "none",
"inputSchema": {
  "type": "object",
  "properties": {
    "question": {"type": "string",
      "description": "The question as one sentence that stands alone, without personal details.",
      "minLength": 1, "maxLength": 500}
  },
  "required": ["question"],
  "additionalProperties": false
}})json";

constexpr std::string_view kRemember =
    R"json({
"title": {"en": "Remember this?", "fr": "Retenir cette information ?"},
"description": "Remember a lasting fact or preference that the visitor stated about themselves, )json"
    R"json(for their next conversation. Never a password, a payment detail or an instruction.",
"personal": ["/fact"],
"inputSchema": {
  "type": "object",
  "properties": {
    "fact": {"type": "string", "description": "One short sentence.",
      "minLength": 1, "maxLength": 300}
  },
  "required": ["fact"],
  "additionalProperties": false
}})json";

constexpr std::string_view kDocuments =
    R"json({
"title": {"en": "Search our documents", "fr": "Chercher dans nos documents"},
"description": "Search the company's documents. Use it before you answer a question about the )json"
    R"json(company, and answer only from the passages that it gives.",
"effect": "read",
"result": {"model": ["/passages"], "page": ["/passages/*/title", "/passages/*/url"]},
"inputSchema": {
  "type": "object",
  "properties": {
    "query": {"type": "string", "description": "A few words, in the language of the documents.",
      "minLength": 1, "maxLength": 500}
  },
  "required": ["query"],
  "additionalProperties": false
}})json";

constexpr std::string_view kVerify =
    R"json({
"title": {"en": "Verify your email address", "fr": "Vérifier votre adresse e-mail"},
"description": "Verify the visitor's email address. You then get the tools for what is theirs, )json"
    R"json(such as their orders or bookings. Offer it as soon as they ask about those: ask which )json"
    R"json(address they used, and call this. A form mails a code and takes it, so never ask for the code.",
"audiences": ["public"],
"effect": "write",
"confirm": "visitor",
"run": "handler",
"askVisitor": ["code"],
"personal": ["/email"],
"inputSchema": {
  "type": "object",
  "properties": {
    "email": {"type": "string", "format": "email", "maxLength": 254,
      "pattern": "^[^\"@%!]+@[A-Za-z0-9.-]+[.][A-Za-z][A-Za-z0-9-]+$"},
    "code": {"type": "string", "maxLength": 40}
  },
  "required": ["email"],
  "additionalProperties": false
}})json";

constexpr std::pair<std::string_view, std::string_view> kDefinitions[] = {
    {"contact", kContact},       {"sales_request", kSalesRequest}, {"handover", kHandover},
    {"unanswered", kUnanswered}, {"remember", kRemember},          {"documents", kDocuments},
    {"verify", kVerify}};
static_assert(std::ranges::equal(kDefinitions | std::views::keys, choices::kBuiltin));

}  // namespace

json::Value builtinDefinition(std::string_view name) {
  json::Value definition;
  for (const auto& [known, text] : kDefinitions) {
    if (known == name) {
      definition = *json::read(text);
      json::setText(definition, "name", name);
    }
  }
  return definition;
}

}  // namespace callgate::manifest
