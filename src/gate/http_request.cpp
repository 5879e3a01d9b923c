#include "gate/http_request.hpp"

#include <algorithm>

#include "json/pointer.hpp"
#include "json/strings.hpp"
#include "json/writer.hpp"
#include "manifest/graphql.hpp"
#include "manifest/node.hpp"
#include "manifest/template.hpp"
#include "text/uri.hpp"

namespace callgate::gate {
namespace {

using manifest::contains;
using manifest::kUserPrefix;
using manifest::lowerCase;
using manifest::Piece;

enum class Encoding : std::uint8_t { kNone, kUrl, kHeader };

void appendEncoded(std::string& out, std::string_view text, Encoding encoding) {
  constexpr std::string_view kHex = "0123456789ABCDEF";
  for (const char c : text) {
    const bool isSafe = encoding == Encoding::kUrl ? manifest::isWord({&c, 1}, "-._~")
                                                   : c >= ' ' && c <= '~' && c != '%';
    if (isSafe || encoding == Encoding::kNone) {
      out += c;
    } else {
      out += '%';
      out += kHex[static_cast<unsigned char>(c) >> 4U];
      out += kHex[static_cast<unsigned char>(c) & 0xFU];
    }
  }
}

/// A whole number is written in plain digits, since few servers take "3.0" for an integer.
std::string asText(const json::Value& value) {
  if (const auto whole = json::integerOf(value)) {
    return json::digits(*whole);
  }
  return value.is_string() ? std::string(json::textOf(value)) : json::write(value);
}

std::vector<Piece> piecesOf(const json::Value& source) {
  return manifest::splitTemplate(json::textOf(source)).value_or(std::vector<Piece>());
}

class Filler {
 public:
  Filler(const Tool& tool, const json::Value& arguments, const json::Value& user,
         const json::Value& values, json::Problems& problems, std::span<const std::string> deferred)
      : lets_(tool.policy.lets),
        askVisitor_(tool.askVisitor),
        properties_(json::member(tool.schema->source(), "properties")),
        arguments_(arguments),
        user_(user),
        values_(values),
        problems_(problems),
        deferred_(deferred) {}

  json::Value request(const json::Value& http) {
    const std::string_view method = json::textAt(http, "method");
    fillUrl(json::member(http, "url"));
    json::Value headers = fillHeaders(json::member(http, "headers"));

    const json::Value* query = json::find(http, "query");
    for (const auto& [name, source] : json::members(json::member(http, "query"))) {
      parameters_.push_back(name);
      addParameter(name, fillValue(source).value_or(json::Value()));
    }

    std::optional<json::Value> body;
    if (const json::Value* graphql = json::find(http, "graphql")) {
      body = json::object({{"query", *graphql}, {"variables", fillVariables(http)}});
    } else if (const json::Value* source = json::find(http, "body")) {
      body = fillValue(*source);
    } else if (method.starts_with('P')) {
      body = unusedArguments();
    } else if (query == nullptr) {
      const json::Value unused = unusedArguments();
      for (const auto& [name, value] : json::members(unused)) {
        // Addresses end up in logs, so what a visitor typed goes in one only by name.
        if (!contains(askVisitor_, name)) {
          addParameter(name, value);
        }
      }
    }

    if (body && json::find(headers, "content-type") == nullptr) {
      json::setText(headers, "content-type", "application/json");
    }
    const bool isForm = manifest::isFormType(json::textAt(headers, "content-type"));
    json::Value request =
        json::object({{"method", method}, {"url", url_}, {"headers", std::move(headers)}});
    if (body) {
      json::setText(request, "body", isForm ? formOf(*body) : json::write(*body));
    }
    return request;
  }

 private:
  bool isLet(std::string_view name) const {
    return manifest::positionOf(lets_, name) < lets_.size();
  }

  void refuse(std::string_view code, std::string_view name, std::string_view why) {
    const bool isSites = name.starts_with(kUserPrefix) || isLet(name);
    json::report(problems_, isSites ? "rule" : code, isSites ? "" : json::childPointer("", name),
                 {json::quoteText(name), why});
  }

  /// A placeholder's value, or nullptr for an argument that was left out.
  const json::Value* lookUp(std::string_view name) {
    if (!name.starts_with(kUserPrefix)) {
      json::set(used_, name, {});
      if (contains(deferred_, name)) {
        return &standIn_;
      }
      const json::Value* found = json::find(isLet(name) ? values_ : arguments_, name);
      if (found == nullptr && isLet(name)) {
        refuse("rule", name, " is needed, and could not be worked out for this call.");
        return &standIn_;
      }
      return found;
    }
    const json::Value* value = &user_;
    for (std::size_t dot = name.find('.'); dot != std::string_view::npos;) {
      const std::size_t start = dot + 1;
      dot = name.find('.', start);
      value = &json::member(*value, name.substr(start, dot - start));
    }
    // An empty filter often means "everyone's" to the server that gets it.
    if (value->empty() || asText(*value).empty()) {
      refuse("rule", name, " is needed, and this visitor has none. They may have to sign in.");
      return &standIn_;
    }
    return value;
  }

  void appendPiece(std::string& out, const Piece& piece, Encoding encoding) {
    if (!piece.isPlaceholder) {
      out += piece.text;
      return;
    }
    const json::Value* value = lookUp(piece.text);
    if (value == nullptr || value->is_null()) {
      refuse("required", piece.text, " is required to make this request.");
      value = &standIn_;
    }
    appendEncoded(out, asText(*value), encoding);
  }

  /// A template that is one placeholder keeps its value's type, and is left out with it. A header
  /// takes the argument's `default` instead, since services often require one, such as a version.
  std::optional<json::Value> fillText(const json::Value& source, Encoding encoding) {
    const std::vector<Piece> pieces = piecesOf(source);
    if (pieces.size() == 1 && pieces[0].isPlaceholder) {
      const json::Value* value = lookUp(pieces[0].text);
      if (value == nullptr && encoding == Encoding::kHeader) {
        value = json::find(json::member(properties_, pieces[0].text), "default");
      }
      if (value == nullptr || (value->is_null() && encoding != Encoding::kNone)) {
        return std::nullopt;
      }
      if (encoding == Encoding::kNone) {
        return std::optional<json::Value>(std::in_place, *value);
      }
      std::string text;
      appendEncoded(text, asText(*value), encoding);
      return std::optional<json::Value>(std::in_place, json::string(text));
    }
    std::string text;
    for (const Piece& piece : pieces) {
      appendPiece(text, piece, encoding);
    }
    return std::optional<json::Value>(std::in_place, json::string(text));
  }

  std::optional<json::Value> fillValue(const json::Value& source) {
    if (source.is_string()) {
      return fillText(source, Encoding::kNone);
    }
    json::Value filled = source.is_object()  ? json::object()
                         : source.is_array() ? json::array()
                                             : source;
    for (const json::Value& item : json::items(source)) {
      json::push(filled, fillValue(item).value_or(json::Value()));
    }
    for (const auto& [key, content] : json::members(source)) {
      if (auto value = fillValue(content)) {
        json::set(filled, key, std::move(*value));
      }
    }
    return std::optional<json::Value>(std::in_place, std::move(filled));
  }

  /// By default, the arguments that the query declares as variables.
  json::Value fillVariables(const json::Value& http) {
    if (const json::Value* source = json::find(http, "variables")) {
      return fillValue(*source).value_or(json::object());
    }
    json::Value variables = json::object();
    const std::string_view query = json::textAt(http, "graphql");
    for (const manifest::GraphqlVariable& variable : manifest::readGraphql(query).variables) {
      if (const json::Value* value = json::find(arguments_, variable.name)) {
        json::set(variables, variable.name, *value);
      }
    }
    return variables;
  }

  std::string formOf(const json::Value& body) {
    std::string form;
    if (!body.is_object() && !body.is_null() && deferred_.empty()) {
      json::report(problems_, "type", "", "The body is sent as a form, so it must be an object.");
    }
    for (const auto& [name, value] : json::members(body)) {
      std::string encoded;
      appendEncoded(encoded, name, Encoding::kUrl);
      addField(form, encoded, value);
    }
    if (form.size() > json::kMaxSourceBytes) {
      json::report(problems_, "too_large", "", "These arguments are too long for a form.");
    }
    return form;
  }

  /// Nests as Stripe and PHP read it: `metadata[by]=chat&items[0][price]=p_1`.
  void addField(std::string& form, const std::string& name, const json::Value& value) {
    // A long name before each of many items would otherwise grow with their product.
    const auto isFull = [&] { return form.size() > json::kMaxSourceBytes; };
    for (std::size_t index = 0; index < json::items(value).size() && !isFull(); ++index) {
      // "tags[]" numbers its items itself.
      addField(form,
               name.ends_with("%5B%5D") ? name : json::concat({name, "[", json::count(index), "]"}),
               json::items(value)[index]);
    }
    for (const auto& [key, content] : json::members(value)) {
      if (isFull()) {
        return;
      }
      if (key.find_first_of("[]") != std::string::npos) {
        json::report(problems_, "propertyNames", "",
                     {json::quoteText(key), " goes in a form, where a name cannot ",
                      "hold a square bracket."});
        return;
      }
      std::string inner = name + '[';
      appendEncoded(inner, key, Encoding::kUrl);
      addField(form, inner + ']', content);
    }
    if (!value.is_structured() && !value.is_null()) {
      form += json::concat({form.empty() ? "" : "&", name, "="});
      appendEncoded(form, asText(value), Encoding::kUrl);
    }
  }

  json::Value fillHeaders(const json::Value& sources) {
    json::Value headers = json::object();
    for (const auto& [name, source] : json::members(sources)) {
      if (source.is_object()) {
        json::set(headers, lowerCase(name), source);
      } else if (auto text = fillText(source, Encoding::kHeader)) {
        json::set(headers, lowerCase(name), std::move(*text));
      }
    }
    return headers;
  }

  void fillUrl(const json::Value& source) {
    std::vector<std::pair<std::string_view, std::size_t>> placed;
    for (const Piece& piece : piecesOf(source)) {
      if (piece.isPlaceholder && url_.find('?') == std::string::npos) {
        placed.emplace_back(piece.text, url_.size());
      }
      appendPiece(url_, piece, Encoding::kUrl);
    }
    // Encoding cannot save these: URL parsers resolve "%2E%2E" as they do "..".
    const std::string_view url = url_;
    for (const auto& [name, offset] : placed) {
      const std::size_t start = url.rfind('/', offset - 1) + 1;
      const std::string segment =
          text::percentDecode(url.substr(start, url.find_first_of("/?", offset) - start));
      if (segment.empty() || segment == "." || segment == "..") {
        refuse("pattern", name, R"( is part of an address, so it cannot be empty, "." or "..".)");
      }
    }
    for (std::size_t mark = url.find('?'); mark != std::string_view::npos;) {
      const std::size_t start = mark + 1;
      parameters_.push_back(
          text::percentDecode(url.substr(start, url.find_first_of("=&", start) - start)));
      mark = url.find('&', start);
    }
  }

  void addParameter(std::string_view name, const json::Value& value) {
    for (const json::Value& item : value.is_array() ? json::items(value) : std::span(&value, 1)) {
      // A long name before each of many items would otherwise grow with their product.
      if (url_.size() > json::kMaxUrlBytes) {
        return;
      }
      if (!item.is_null()) {
        url_ += url_.find('?') == std::string::npos ? '?' : '&';
        appendEncoded(url_, name, Encoding::kUrl);
        url_ += '=';
        appendEncoded(url_, asText(item), Encoding::kUrl);
      }
    }
  }

  json::Value unusedArguments() {
    json::Value unused = json::object();
    for (const auto& [name, value] : json::members(arguments_)) {
      if (json::find(used_, name) != nullptr) {
        continue;
      }
      // Many servers take the last of two values, or read "name[]" and "NAME" as "name".
      const std::string base = lowerCase(std::string_view(name).substr(0, name.find('[')));
      const auto isSame = [&](const std::string& fixed) { return lowerCase(fixed) == base; };
      if (contains(parameters_, name) || std::ranges::any_of(parameters_, isSame)) {
        refuse("additionalProperties", name, " is set by the site. Leave it out.");
      }
      json::set(unused, name, value);
    }
    return unused;
  }

  const manifest::Clauses& lets_;
  std::span<const std::string> askVisitor_;
  const json::Value& properties_;
  const json::Value& arguments_;
  const json::Value& user_;
  const json::Value& values_;
  json::Problems& problems_;
  std::span<const std::string> deferred_;
  const json::Value standIn_ = json::string("x");

  std::string url_;
  /// The arguments that a placeholder names, as keys.
  json::Value used_;
  /// The names of the query parameters that the template sets.
  std::vector<std::string> parameters_;
};

}  // namespace

json::Value fillRequest(const Tool& tool, const json::Value& arguments, const json::Value& user,
                        const json::Value& values, json::Problems& problems,
                        std::span<const std::string> deferred) {
  if (tool.run != Run::kHttp) {
    json::report(problems, "invalid", "", "This tool has no http template.");
    return {};
  }
  const json::Value& http = json::member(json::member(tool.resolved, "run"), "http");
  json::Value request = Filler(tool, arguments, user, values, problems, deferred).request(http);
  if (json::textAt(request, "url").size() > json::kMaxUrlBytes) {
    json::report(problems, "too_large", "", "These arguments are too long for an address.");
  }
  return request;
}

}  // namespace callgate::gate
