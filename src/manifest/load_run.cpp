// A tool's `run` key. What can be known of a request before its arguments is checked here.
#include <algorithm>

#include "json/writer.hpp"
#include "manifest/keys.hpp"
#include "manifest/loading.hpp"
#include "manifest/template.hpp"

namespace callgate::manifest {
namespace {

constexpr std::string_view kPlaces[] = {"handler", "page"};
constexpr std::string_view kExecutors[] = {"http", "webhook"};
constexpr std::string_view kMethods[] = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"};

/// These decide where a request goes or where it ends.
constexpr std::string_view kReservedHeaders[] = {"host", "content-length", "transfer-encoding",
                                                 "connection", "upgrade"};

/// Answers whether the template has a placeholder.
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
      header.hasKeys(keys::kSecretHeader);
      checkSecretName(header.required("secret"));
      checkHeaderText(header["prefix"]);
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

json::Value loadHttp(const Node& http, const Manifest& manifest, Tool& tool) {
  if (!http.hasKeys(keys::kHttpTemplate)) {
    return {};
  }
  const std::string_view method = kMethods[http["method"].choice(kMethods, 0)];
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
  json::Value resolved = http.value();
  json::set(resolved, "method", json::string(method));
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
    const std::size_t place = source.choice(kPlaces, 0);
    tool.run = static_cast<Run>(place);
    return json::string(kPlaces[place]);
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
