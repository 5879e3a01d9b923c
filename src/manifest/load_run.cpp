// A tool's `run` key. What can be known of a request before its arguments is checked here.
#include <algorithm>

#include "json/writer.hpp"
#include "manifest/graphql.hpp"
#include "manifest/keys.hpp"
#include "manifest/loading.hpp"
#include "manifest/template.hpp"

namespace callgate::manifest {
namespace {

constexpr std::string_view kExecutors[] = {"http", "webhook"};

/// Headers that decide where a request goes, or where its body ends.
constexpr std::string_view kReservedHeaders[] = {"host", "content-length", "transfer-encoding",
                                                 "connection", "upgrade"};

/// Checks that each placeholder names something. Returns whether there is one.
bool checkTemplate(const Node& source, Tool& tool) {
  const auto pieces = splitTemplate(json::textOf(source.value()));
  if (!pieces) {
    source.expected("placeholders such as {property} or {user.id}, and {{ or }} for a brace");
    return false;
  }
  bool hasPlaceholder = false;
  for (const auto& [name, isPlaceholder] : *pieces) {
    hasPlaceholder |= isPlaceholder;
    if (isPlaceholder && positionOf(tool.policy.lets, name) < tool.policy.lets.size()) {
      tool.requestNeedsValues = true;
      if (tool.schema && tool.schema->outline({}).declares(name)) {
        source.fail("conflict", {"{", name, R"(} is both an argument and a "let" value.)"});
      }
    } else if (isPlaceholder && (!name.starts_with(kUserPrefix) || name.ends_with('.'))) {
      requireProperty(source, tool, name);
    }
  }
  return hasPlaceholder;
}

/// The value is not quoted, in case it is the secret itself.
void checkSecretName(const Node& source) {
  const std::string_view name = json::textOf(source.value());
  if (source.isPresent() && (!isWord(name, "_.-") || name.starts_with("whsec_"))) {
    source.fail("invalid", {R"(Expected the name of a secret, such as "CRM_KEY", not its value.)"});
  }
}

void checkHeaderText(const Node& source) {
  if (!std::ranges::all_of(source.text(), [](char c) { return c >= ' ' && c <= '~'; })) {
    source.expected("printable ASCII in a header");
  }
}

void checkSecretHeader(const Node& header) {
  header.hasKeys(keys::kSecretHeader);
  checkSecretName(header.required("secret"));
  checkHeaderText(header["prefix"]);
  const Node basic = header["basic"];
  if (basic.text().find(':') != std::string_view::npos) {
    basic.fail("invalid", {R"(Expected a user name with no ":". The password is the secret.)"});
  } else if (basic.isPresent() && header.has("prefix")) {
    header["prefix"].fail("conflict", {R"(With "basic", the prefix is always "Basic ".)"});
  }
}

void checkHeaders(const Node& headers, Tool& tool) {
  headers.is(json::Kind::kObject);
  json::Value seen;
  for (const auto& [key, content] : json::members(headers.value())) {
    const Node header = headers[key];
    const std::string name = lowerCase(key);
    if (!isWord(name, "-_.") ||
        std::ranges::find(kReservedHeaders, name) != std::end(kReservedHeaders)) {
      header.fail("invalid", {"A tool cannot set a header named ", json::quoteText(key), "."});
    } else if (json::find(seen, name) != nullptr) {
      header.fail("duplicate", {"The header \"", name, "\" is given twice."});
    }
    json::set(seen, name, {});

    if (content.is_object()) {
      checkSecretHeader(header);
      continue;
    }
    checkHeaderText(header);
    if (!checkTemplate(header, tool) && name == "authorization") {
      header.fail("invalid",
                  {R"(Keep credentials out of the manifest: write {"secret": "NAME"}.)"});
    }
  }
}

void checkBody(const Node& body, Tool& tool) {
  if (body.value().is_array()) {
    for (const Node& item : body.items()) {
      checkBody(item, tool);
    }
  }
  for (const json::Member& member : json::members(body.value())) {
    checkBody(body[member.first], tool);
  }
  checkTemplate(body, tool);
}

/// A body is JSON or a form, so it must not go out under another type.
void checkBodyType(const Node& http) {
  const Node headers = http["headers"];
  const Node body = http["body"];
  for (const auto& [name, content] : json::members(headers.value())) {
    const std::string type =
        lowerCase(name) == "content-type" ? lowerCase(json::textOf(content)) : "";
    if (type.starts_with("multipart/") || type.find("xml") != std::string::npos) {
      headers[name].expected(R"(a JSON type or "application/x-www-form-urlencoded")");
    }
    const auto pieces = splitTemplate(json::textOf(body.value()));
    const bool isOneValue = pieces && pieces->size() == 1 && pieces->front().isPlaceholder;
    if (isFormType(type) && !body.value().is_object() && !isOneValue) {
      body.expected(R"(the form's fields by name, such as {"amount": "{amount}"})");
    }
  }
}

/// GraphQL answers 200 to a mutation that it refused, in a shape that only its owner knows.
void requireDoneIf(const Node& http, const Node& query) {
  if (readGraphql(json::textOf(query.value())).hasMutation && !http.has("doneIf")) {
    query.fail("required", {R"(A mutation needs "doneIf", since GraphQL answers 200 to one that )"
                            R"(it refused. For example: response.body.data.cancelOrder.__typename )"
                            "== 'Order'"});
  }
}

void checkGraphql(const Node& http, std::string_view method, Tool& tool) {
  const Node query = http["graphql"];
  const Node variables = http["variables"];
  if (!query.isPresent()) {
    if (variables.isPresent()) {
      variables.fail("conflict", {R"("variables" are those of a "graphql" query.)"});
    }
    return;
  }
  if (http.has("body") || method != "POST") {
    query.fail("conflict",
               {R"(A "graphql" query is the body of a POST. Remove "body" and "method".)"});
  }
  requireDoneIf(http, query);
  variables.is(json::Kind::kObject);
  checkBody(variables, tool);
  // A filter that is left empty often means "everyone's".
  for (const auto& [name, hasDefault] : readGraphql(query.text()).variables) {
    const bool isGiven = variables.isPresent()
                             ? variables.has(name)
                             : !tool.schema || tool.schema->outline({}).declares(name);
    if (!isGiven && !hasDefault) {
      query.fail("required", {"Nothing gives $", name, R"( a value. Add it to "variables".)"});
    }
  }
}

json::Value loadHttp(const Node& http, const Manifest& manifest, Tool& tool) {
  if (!http.hasKeys(keys::kHttpTemplate)) {
    return {};
  }
  const std::string_view method =
      http["method"].word(choices::kHttpMethod, http.has("graphql") ? "POST" : "GET");
  const Node url = http.required("url");
  if (!loadUrl(url, manifest.egress).empty()) {
    checkTemplate(url, tool);
  }
  checkHeaders(http["headers"], tool);

  const Node query = http["query"];
  query.is(json::Kind::kObject);
  for (const json::Member& member : json::members(query.value())) {
    const Node parameter = query[member.first];
    parameter.is(json::Kind::kString);
    checkTemplate(parameter, tool);
  }

  const Node body = http["body"];
  checkBody(body, tool);
  if (body.isPresent() && (method == "GET" || method == "HEAD")) {
    body.fail("conflict",
              {"A ", method, R"( request has no body. Use "query" or another method.)"});
  }
  checkBodyType(http);
  requireDoneIf(http, body["query"]);
  checkGraphql(http, method, tool);
  http["partial"].flag();

  json::Value resolved = http.value();
  json::setText(resolved, "method", method);
  return resolved;
}

/// The server checks a secret URL and the body's placeholders, since only it can fill them in.
json::Value loadWebhook(const Node& webhook, const Manifest& manifest) {
  if (!webhook.hasKeys(keys::kWebhook)) {
    return {};
  }
  const Node url = webhook.required("url");
  const bool isSecret = url.value().is_object();
  if (isSecret) {
    url.hasKeys(keys::kSecretUrl);
    checkSecretName(url.required("secret"));
  } else if (loadUrl(url, manifest.egress).find_first_of("{}") != std::string_view::npos) {
    url.expected("a URL without placeholders, since a webhook's arguments go in its body");
  }
  checkSecretName(isSecret ? webhook["secret"] : webhook.required("secret"));
  webhook["body"].is(json::Kind::kObject);
  return webhook.value();
}

}  // namespace

json::Value loadRun(const Node& source, const Manifest& manifest, Tool& tool) {
  if (!source.isPresent() || source.value().is_string()) {
    const std::string_view place = source.word(choices::kRun, "handler");
    tool.run = place == "page" ? Run::kPage : Run::kHandler;
    return json::string(place);
  }
  if (json::members(source.value()).size() != 1) {
    source.expected(R"("handler", "page", {"http": ...} or {"webhook": ...})");
    return {};
  }
  source.hasKeys(kExecutors);
  if (const Node http = source["http"]; http.isPresent()) {
    tool.run = Run::kHttp;
    return json::object({{"http", loadHttp(http, manifest, tool)}});
  }
  tool.run = Run::kWebhook;
  return json::object({{"webhook", loadWebhook(source["webhook"], manifest)}});
}

}  // namespace callgate::manifest
