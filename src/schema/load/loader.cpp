#include "schema/load/loader.hpp"

#include "json/pointer.hpp"
#include "json/strings.hpp"
#include "json/writer.hpp"
#include "text/uri.hpp"

namespace callgate::schema {
namespace {

constexpr std::string_view kDialects = "2020-12, 2019-09, draft-07, draft-06 or draft-04";

enum Visit : std::uint8_t { kNotYet, kUnderWay, kDone };

/// Takes the fragment off `uri`, and answers it decoded.
std::string takeFragment(std::string& uri) {
  const std::size_t mark = uri.find('#');
  if (mark == std::string::npos) {
    return {};
  }
  std::string fragment = text::percentDecode(std::string_view(uri).substr(mark + 1));
  uri.resize(mark);
  return fragment;
}

Types typesOfAny(std::span<const json::Value> values) {
  Types types = 0;
  for (const json::Value& value : values) {
    types |= typesOf(value);
  }
  return types;
}

/// Needs the `possible` of every schema that applies in place.
Types possibleTypes(const Node& node) {
  Types types = node.types;
  if (node.has(Keyword::kConst)) {
    types &= typesOfAny(node.constant);
  }
  if (node.has(Keyword::kEnum)) {
    types &= typesOfAny(node.enumeration);
  }
  for (const Node* part : node.allOf) {
    types &= part->possible;
  }
  for (const Nodes* branches : {&node.anyOf, &node.oneOf}) {
    Types either = branches->empty() ? kAllTypes : 0;
    for (const Node* branch : *branches) {
      either |= branch->possible;
    }
    types &= either;
  }
  return types;
}

}  // namespace

std::unique_ptr<Graph> loadGraph(json::Value source, LoadOptions options,
                                 json::Problems& problems) {
  auto graph = std::make_unique<Graph>();
  graph->source = std::move(source);
  graph->externals = std::move(options.resources);
  graph->place = options.place;
  json::Budget ownWork(json::kPatternLoadWork);
  Loader loader(*graph, problems, options.formats,
                options.patternWork != nullptr ? *options.patternWork : ownWork);
  return loader.load(options.dialect) ? std::move(graph) : nullptr;
}

Loader::Loader(Graph& graph, json::Problems& problems, bool formats, json::Budget& patternWork)
    : graph_(graph), problems_(problems), formats_(formats), patternWork_(patternWork) {
  graph_.nodes.push_back(std::make_unique<Node>());
  scopes_.emplace_back();
}

bool Loader::load(std::string_view dialect) {
  const auto chosen = dialect.empty() ? Dialect::k2020 : dialectNamed(dialect);
  if (!chosen) {
    fail(graph_.source,
         {"Expected the dialect ", kDialects, ", got ", json::quoteText(dialect), "."});
    return false;
  }
  graph_.root = loadDocument(graph_.source, "", {.dialect = *chosen});
  // Resolving can load more schemas, and so add references.
  for (std::size_t next = 0; next < references_.size();) {
    resolve(Reference(references_[next++]));
  }
  std::vector<std::uint8_t> visits(graph_.nodes.size(), kNotYet);
  for (const auto& node : graph_.nodes) {
    finishNode(*node, visits, 0);
  }
  return failures_ == 0;
}

const Node* Loader::loadDocument(const json::Value& source, std::string_view uri, Scope scope) {
  std::string address(uri);
  takeFragment(address);
  scope.document = &source;
  scope.resource = addResource(address, source);
  const Node* node = loadSchema(source, scope);
  identify(std::move(address), *node, nullptr);
  return node;
}

const Node* Loader::loadSchema(const json::Value& source, Scope scope) {
  const Node*& known = nodesBySource_[&source];
  if (known != nullptr) {
    return known;
  }
  Node& node = *graph_.nodes.emplace_back(std::make_unique<Node>());
  known = &node;
  node.id = scopes_.size();
  node.source = &source;
  readDialect(source, scope);
  readIdentifiers(node, scope);
  node.resource = scope.resource;
  scopes_.push_back(scope);

  if (source.is_object()) {
    readKeywords(node, scope);
  } else if (!source.is_boolean()) {
    expect(source, "a schema (an object, true or false)");
  } else if (!json::isTrue(source)) {
    node.types = 0;
  }
  return &node;
}

void Loader::readDialect(const json::Value& source, Scope& scope) {
  const json::Value& declared = json::member(source, "$schema");
  if (!declared.is_string()) {
    return;
  }
  if (const auto dialect = dialectNamed(json::textOf(declared))) {
    scope.dialect = *dialect;
    scope.lacksDialect = false;
  } else {
    expect(declared, json::concat({"the URI of JSON Schema ", kDialects}));
  }
}

void Loader::readIdentifiers(Node& node, Scope& scope) {
  const json::Value& source = *node.source;
  if (scope.dialect < Dialect::k2019 && json::find(source, "$ref") != nullptr &&
      scope.resource->source != &source) {
    return;
  }

  const json::Value& id = json::member(source, scope.dialect == Dialect::kDraft4 ? "id" : "$id");
  const json::Value& oldId = json::member(source, "id");
  if (id.is_string() || (scope.isLoose() && oldId.is_string())) {
    const std::string_view spelt = json::textOf(id.is_string() ? id : oldId);
    std::string uri = text::resolveUri(scope.resource->uri, spelt);
    const std::string anchor = takeFragment(uri);
    // Generators of the older drafts repeat identifiers freely, and validators let the first stand.
    const json::Value* claim = scope.lacksDialect || scope.dialect < Dialect::k2019 ? nullptr : &id;
    // Without a dialect, a nested `id` may be mere description: it identifies its schema, but
    // does not change the base URI.
    const bool movesBase = id.is_string() || scope.resource->source == &source;
    if (uri != scope.resource->uri) {
      if (movesBase) {
        scope.resource = addResource(uri, source);
      }
      identify(uri, node, claim);
    }
    if (!anchor.empty()) {
      identify(json::concat({uri, "#", anchor}), node, claim);
    }
  }
  if (scope.dialect < Dialect::k2019) {
    return;
  }

  for (const std::string_view keyword : {"$anchor", "$dynamicAnchor"}) {
    const json::Value& anchor = json::member(source, keyword);
    if (anchor.is_string()) {
      identify(json::concat({scope.resource->uri, "#", json::textOf(anchor)}), node, &anchor);
      if (keyword == "$dynamicAnchor") {
        scope.resource->dynamicAnchors.push_back({json::textOf(anchor), &node});
      }
    }
  }
  if (json::flagAt(source, "$recursiveAnchor") && scope.resource->source == &source) {
    scope.resource->dynamicAnchors.push_back({"", &node});
  }
}

Resource* Loader::addResource(std::string uri, const json::Value& source) {
  Resource* resource = graph_.resources.emplace_back(std::make_unique<Resource>()).get();
  resource->uri = std::move(uri);
  resource->source = &source;
  return resource;
}

/// Registers `node` under `uri`. If a different schema has that URI, the error is at `claim`; with
/// no `claim` the first schema stands.
void Loader::identify(std::string uri, const Node& node, const json::Value* claim) {
  const std::size_t holder = identified_.emplace(std::move(uri), node.id).first->second;
  if (holder != node.id && claim != nullptr &&
      !json::equal(*graph_.nodes[holder]->source, *node.source)) {
    fail(*claim, {"Two different schemas have the identifier ", json::quote(*claim), "."});
  }
}

const Node* Loader::findDocument(const std::string& uri, const Scope& scope) {
  // An external schema is found by its key, or failing that by an `$id` inside any of them.
  for (const bool byKey : {true, false}) {
    for (const auto& [key, source] : json::members(graph_.externals)) {
      const bool wanted = !byKey || std::string_view(key).substr(0, key.find('#')) == uri;
      if (wanted && !identified_.contains(uri) && !nodesBySource_.contains(&source)) {
        // What is wrong in a schema that was only searched must not be blamed on the reference.
        const std::string_view declared = json::textAt(source, "$schema");
        if (byKey || declared.empty() || dialectNamed(declared)) {
          loadDocument(source, key, scope);
        }
      }
    }
  }
  const auto found = identified_.find(uri);
  return found == identified_.end() ? nullptr : graph_.nodes[found->second].get();
}

const Node* Loader::follow(const Node& document, std::string_view pointer) {
  const auto tokens = json::splitPointer(pointer);
  if (!tokens) {
    return nullptr;
  }
  const json::Value* value = document.source;
  std::size_t enclosing = document.id;
  for (const std::string& token : *tokens) {
    value = json::step(*value, token);
    if (value == nullptr) {
      return nullptr;
    }
    const auto known = nodesBySource_.find(value);
    enclosing = known == nodesBySource_.end() ? enclosing : known->second->id;
  }
  return loadSchema(*value, scopes_[enclosing]);
}

void Loader::resolve(const Reference& reference) {
  Node& from = *reference.from;
  const Scope scope = scopes_[from.id];
  const std::string_view spelt = json::textOf(*reference.target);
  std::string uri = text::resolveUri(from.resource->uri, spelt);
  const std::string fragment = takeFragment(uri);

  const Node* target =
      uri == from.resource->uri ? nodesBySource_[from.resource->source] : findDocument(uri, scope);
  if (target == nullptr) {
    fail(*reference.target, {"The reference ", json::quoteText(spelt),
                             " names a schema that was not supplied. Nothing is ever fetched."});
    return;
  }
  if (fragment.empty() || fragment.starts_with('/')) {
    target = follow(*target, fragment);
    // Tools that joined draft 4 files kept each one's `id`, yet wrote pointers from the top.
    if (target == nullptr && scope.dialect == Dialect::kDraft4 && spelt.starts_with('#')) {
      target = follow(*nodesBySource_[scope.document], fragment);
    }
  } else {
    const auto found = identified_.find(json::concat({target->resource->uri, "#", fragment}));
    target = found == identified_.end() ? nullptr : graph_.nodes[found->second].get();
  }
  if (target == nullptr) {
    fail(*reference.target, {"The reference ", json::quoteText(spelt), " leads to nothing."});
    return;
  }

  // A reference is dynamic only if its static target bears the dynamic anchor that it names.
  for (const Anchor& anchor : target->resource->dynamicAnchors) {
    if (reference.keyword != Keyword::kRef && anchor.schema == target && anchor.name == fragment) {
      from.dynamicRef = anchor;
      from.present |= Node::mask(Keyword::kDynamicRef);
      return;
    }
  }
  from.allOf.push_back(target);
  from.present |= Node::mask(Keyword::kAllOf);
}

/// Refuses a schema that would apply to one value without end, and works out Node::possible.
void Loader::finishNode(Node& node, std::vector<std::uint8_t>& visits, std::size_t depth) {
  if (visits[node.id] == kUnderWay) {
    fail(*node.source, {"This schema leads back to itself on the same value, so checking would "
                        "never end. Recurse through a property or an item."});
  } else if (depth > json::kMaxSchemaNesting) {
    fail(*node.source, {"Expected at most ", json::count(json::kMaxSchemaNesting),
                        " references and combinations in a chain."});
  } else if (visits[node.id] == kNotYet) {
    visits[node.id] = kUnderWay;
    for (const Node* applied : node.appliedInPlace()) {
      finishNode(*graph_.nodes[applied->id], visits, depth + 1);
    }
    node.possible = possibleTypes(node);
    visits[node.id] = kDone;
  }
}

void Loader::fail(const json::Value& place, std::initializer_list<std::string_view> message) {
  if (++failures_ <= json::kMaxLoadProblems) {
    json::report(problems_, "schema", graph_.pathTo(place), json::concat(message));
  }
}

void Loader::expect(const json::Value& value, std::string_view what, std::string_view hint) {
  fail(value, {"Expected ", what, ", got ", json::quote(value), ".", hint});
}

}  // namespace callgate::schema
