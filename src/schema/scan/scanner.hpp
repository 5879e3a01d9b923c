// The one-pass stage. It reads each byte once, builds no tree, and can stop anywhere and go on.
//
// It refuses only on a keyword that applies whatever else the value holds, and accepts only if its
// plans covered every keyword on the way; anything else is left to the judge. That it never
// contradicts the judge is tested in tests/node/core/scanner.test.js and
// tests/fuzz/schema_stages.cpp.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "json/tokens.hpp"
#include "schema/scan/plan.hpp"

namespace callgate::schema {

class Scanner {
 public:
  enum class Answer : std::uint8_t { kValid, kUnsure, kUnfinished, kMalformed, kRefused };

  /// Follows a streamed value. Texts are unescaped, and last only for the call.
  class Observer {
   public:
    /// The next value is the member `key`, or the item `index`, of a container `depth` levels down.
    virtual void member(std::size_t depth, std::string_view key) = 0;
    virtual void item(std::size_t depth, std::size_t index) = 0;
    /// A scalar other than a string, or the "", [] or {} that begins a longer value.
    virtual void value(std::string_view json) = 0;
    virtual void text(std::string_view more) = 0;
    /// Whether a repair might yet change the scalar that breaks `schema`, `depth` levels down.
    /// `text` is a string's content, if the string is complete.
    virtual bool mayRepair(const Node& schema, json::Kind kind, std::size_t depth,
                           const std::string_view* text) = 0;

   protected:
    ~Observer() = default;
  };

  /// After kRefused: the value that breaks `schema`, `depth` levels down. Its text so far is
  /// [start, stop), and `closing` makes that JSON.
  struct Refusal {
    const Node* schema;
    /// The structure of the container that holds the value, if there is one.
    const Node* owner;
    std::size_t depth;
    std::size_t start;
    std::size_t stop;
    const char* closing;
  };

  Scanner(Plans& plans, const json::Limits& limits, Observer* observer = nullptr);

  /// Reads on in `text`, which must begin with the previous call's. `whole` says that no more will
  /// come. Must not be called again after kMalformed or kRefused.
  Answer scan(std::string_view text, bool whole);

  /// Whether it has met a member that Schema::removeUndeclared may remove.
  bool metUndeclared() const { return metUndeclared_; }

  const Refusal& refusal() const { return refusal_; }

 private:
  enum class Expect : std::uint8_t {
    kKey,
    kRestOfKey,
    kColon,
    kValue,
    kRestOfString,
    kSeparator,
  };

  struct Frame {
    const Node* schema;
    const Plan* plan;
    std::uint64_t seen;
    std::size_t start;
    std::size_t count;
    /// Where this object's entries begin in keyHashes_.
    std::size_t firstHash;
    /// Where to start looking for the next key, since keys mostly come in their declared order.
    std::size_t nextField;
    bool isObject;
    /// It has a member that a repair may remove, so its count of members is not final.
    bool mayShrink;
  };

  // Each of these answers whether to go on, and otherwise has set answer_.
  // Those that are not inlined move a copy of the position, so that it can stay in a register.
  bool hasMore(const char*& at, const char* end);
  bool beginKey(const char*& at, const char* end);
  bool readKey(const char*& at, const char* end);
  bool enterField(Frame& frame, std::size_t position);
  bool readColon(const char*& at);
  bool readValue(const char*& at, const char* end, bool whole);
  bool readNumber(const char*& at, const char* end, bool whole);
  bool readWord(const char*& at, const char* end);
  bool readString(const char*& at, const char* end);
  bool readSeparator(const char*& at);
  bool open(const char* at, json::Kind kind);
  bool close(const char* at);
  bool finishScalar(const Plan& plan, json::Kind kind, std::string_view text, bool holds,
                    const char* at);
  bool reportText(const char* from, const char* at, bool complete);
  bool refuse(const Node& schema, std::size_t start, const char* at, const char* closing);
  bool stop(Answer answer);
  bool stop(json::Token token);

  void beginItem(Frame& frame);
  void noteUndeclared(const Frame& frame, std::string_view key);
  std::string_view content(const char* at);
  std::size_t offset(const char* at) const { return static_cast<std::size_t>(at - begin_); }

  Plans& plans_;
  Observer* observer_;
  json::Budget budget_;
  std::size_t maxDepth_;

  const char* begin_ = nullptr;
  std::size_t offset_ = 0;
  Expect expect_ = Expect::kValue;
  Answer answer_ = Answer::kUnfinished;
  bool sure_ = true;
  bool metUndeclared_ = false;
  /// The schema of the value that comes next or is being read, and where that value or key starts.
  const Node* schema_;
  std::size_t start_ = 0;
  bool escaped_ = false;
  std::size_t codePoints_ = 0;
  std::string scratch_;

  // These are left uninitialised, since clearing them would cost more than a whole small scan.
  std::size_t depth_ = 0;
  std::array<Frame, json::kMaxDepth> frames_;
  /// Of the undeclared keys in the open objects, to notice a possible duplicate.
  std::size_t hashCount_ = 0;
  std::array<std::uint32_t, 128> keyHashes_;
  Refusal refusal_;
};

}  // namespace callgate::schema
