// Turns a schema's source into its Graph. loader.cpp handles identifiers and references, and
// constraints.cpp reads the other keywords.
#pragma once

#include <map>
#include <memory>

#include "schema/graph.hpp"

namespace callgate::schema {

/// The graph, or nullptr and the problems found.
std::unique_ptr<Graph> loadGraph(json::Value source, LoadOptions options, json::Problems& problems);

class Loader {
 public:
  /// What a subschema inherits from the schemas around it.
  struct Scope {
    const json::Value* document = nullptr;
    Resource* resource = nullptr;
    Dialect dialect = Dialect::k2020;
    /// No `$schema` was given, so OpenAPI's `nullable` holds.
    bool lacksDialect = true;

    /// Whether the spellings of older dialects are understood too.
    bool isLoose() const { return lacksDialect && dialect == Dialect::k2020; }
  };

  Loader(Graph& graph, json::Problems& problems, bool formats, json::Budget& patternWork);

  /// Answers whether the graph is sound.
  bool load(std::string_view dialect);

 private:
  struct Reference {
    Node* from;
    Keyword keyword;
    const json::Value* target;
  };

  using Index = std::map<std::string, std::size_t, std::less<>>;

  // loader.cpp
  const Node* loadDocument(const json::Value& source, std::string_view uri, Scope scope);
  const Node* loadSchema(const json::Value& source, Scope scope);
  void readDialect(const json::Value& source, Scope& scope);
  void readIdentifiers(Node& node, Scope& scope);
  Resource* addResource(std::string uri, const json::Value& source);
  void identify(std::string uri, const Node& node, const json::Value* claim);
  const Node* findDocument(const std::string& uri, const Scope& scope);
  const Node* follow(const Node& document, std::string_view pointer);
  void resolve(const Reference& reference);
  void finishNode(Node& node, std::vector<std::uint8_t>& visits, std::size_t depth);

  // constraints.cpp
  void readKeywords(Node& node, const Scope& scope);
  bool hasForm(const json::Value& value, Form form);
  void readKeyword(Node& node, Keyword keyword, const json::Value& value, const Scope& scope);
  void readType(Node& node, const json::Value& value, const Scope& scope);
  void readBound(Node& node, Keyword keyword, const json::Value& value, const Scope& scope);
  void readFormat(Node& node, const json::Value& value);
  void readItems(Node& node, Keyword keyword, const json::Value& value, const Scope& scope);
  void readMap(Node& node, Keyword keyword, const json::Value& value, const Scope& scope);
  void readList(Nodes& list, const json::Value& value, const Scope& scope);
  const NamedPattern* readPattern(std::string_view source, const json::Value& place);

  void fail(const json::Value& place, std::initializer_list<std::string_view> message);
  void expect(const json::Value& value, std::string_view what, std::string_view hint = {});

  Graph& graph_;
  json::Problems& problems_;
  bool formats_;
  json::Budget& patternWork_;
  std::size_t failures_ = 0;

  /// By node id.
  std::vector<Scope> scopes_;
  std::map<const json::Value*, const Node*> nodesBySource_;
  /// Node ids by URI, or by URI and anchor.
  Index identified_;
  /// Positions in Graph::patterns by source.
  Index patterns_;
  std::vector<Reference> references_;
};

}  // namespace callgate::schema
