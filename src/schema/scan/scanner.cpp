#include "schema/scan/scanner.hpp"

#include <algorithm>
#include <cstring>

#include "json/strings.hpp"
#include "schema/scan/scalars.hpp"

namespace callgate::schema {
namespace {

using json::Kind;
using json::Token;

std::uint32_t wordAt(const char* at) {
  std::uint32_t word = 0;
  std::memcpy(&word, at, sizeof word);
  return word;
}

/// On keys this short, a call to memcmp would cost more.
bool startsWith(const char* at, const char* end, std::string_view opening) {
  constexpr std::size_t kWord = sizeof(std::uint32_t);
  if (opening.size() < kWord || static_cast<std::size_t>(end - at) < opening.size()) {
    return false;
  }
  const std::size_t last = opening.size() - kWord;
  for (std::size_t offset = 0; offset < last; offset += kWord) {
    if (wordAt(at + offset) != wordAt(&opening[offset])) {
      return false;
    }
  }
  return wordAt(at + last) == wordAt(&opening[last]);
}

[[gnu::cold]] bool isInteger(std::string_view number) {
  return json::Decimal(number).isInteger();
}

}  // namespace

Scanner::Scanner(Plans& plans, const json::Limits& limits, Observer* observer)
    : plans_(plans),
      observer_(observer),
      budget_(limits.work),
      maxDepth_(std::min(limits.depth, json::kMaxDepth)),
      schema_(plans.graph().root) {}

// Here, so that it is compiled for speed and with the constructor inlined.
bool Schema::accepts(std::string_view text, const json::Limits& limits) const {
  Scanner scanner(plans_ ? *plans_ : plans(), limits);
  return text.size() <= limits.argumentBytes &&
         scanner.scan(text, true) == Scanner::Answer::kValid && !scanner.metUndeclared();
}

[[gnu::noinline]] Scanner::Answer Scanner::scan(std::string_view text, bool whole) {
  begin_ = text.data();
  const char* at = begin_ + offset_;
  const char* end = begin_ + text.size();
  // The steps stand in the order of a member, which predicts far better than a switch would.
  for (bool goOn = true; goOn;) {
    if (expect_ == Expect::kKey) {
      goOn = hasMore(at, end) && beginKey(at, end);
    }
    if (expect_ == Expect::kRestOfKey && goOn) {
      const char* moved = at;
      goOn = readKey(moved, end);
      at = moved;
    }
    if (expect_ == Expect::kColon && goOn) {
      goOn = hasMore(at, end) && readColon(at);
    }
    if (expect_ == Expect::kValue && goOn) {
      goOn = hasMore(at, end) && readValue(at, end, whole);
    }
    if (expect_ == Expect::kRestOfString && goOn) {
      goOn = readString(at, end);
    }
    if (expect_ == Expect::kSeparator && goOn) {
      goOn = hasMore(at, end) && readSeparator(at);
    }
  }
  offset_ = offset(at);
  return answer_;
}

inline bool Scanner::hasMore(const char*& at, const char* end) {
  json::skipSpace(at, end);
  if (at != end) {
    return true;
  }
  const Answer finished = sure_ ? Answer::kValid : Answer::kUnsure;
  return stop(expect_ == Expect::kSeparator && depth_ == 0 ? finished : Answer::kUnfinished);
}

inline bool Scanner::beginKey(const char*& at, const char* end) {
  Frame& frame = frames_[depth_ - 1];
  const auto& fields = frame.plan->fields;
  if (observer_ == nullptr && frame.nextField < fields.size() &&
      startsWith(at, end, fields[frame.nextField].opening)) {
    at += fields[frame.nextField].opening.size();
    expect_ = Expect::kValue;
    return enterField(frame, frame.nextField);
  }
  start_ = offset(at);
  escaped_ = false;
  expect_ = Expect::kRestOfKey;
  return *at++ == '"' || stop(Answer::kMalformed);
}

inline bool Scanner::readColon(const char*& at) {
  expect_ = Expect::kValue;
  return *at++ == ':' || stop(Answer::kMalformed);
}

inline bool Scanner::readValue(const char*& at, const char* end, bool whole) {
  start_ = offset(at);
  switch (*at) {
    case '"':
      ++at;
      escaped_ = false;
      expect_ = Expect::kRestOfString;
      if (observer_ != nullptr) {
        codePoints_ = 0;
        observer_->value(R"("")");
      }
      return true;
    case '{':
    case '[':
      ++at;
      return open(at, at[-1] == '{' ? Kind::kObject : Kind::kArray);
    case 't':
    case 'f':
    case 'n': {
      const char* moved = at;
      const bool goOn = readWord(moved, end);
      at = moved;
      return goOn;
    }
    default:
      return readNumber(at, end, whole);
  }
}

inline bool Scanner::readNumber(const char*& at, const char* end, bool whole) {
  const char* after = at;
  bool plain = true;
  const Token token = json::scanNumber(after, end, plain);
  const std::string_view text(at, after);
  if (token == Token::kMalformed || text.size() > json::kMaxNumberDigits) {
    return stop(Answer::kMalformed);
  }
  // An unfinished number is read again from its start, which its bounded length makes cheap.
  if (token == Token::kCut || (after == end && !whole)) {
    return stop(Answer::kUnfinished);
  }
  if (!plain && !json::isNumberInRange(text)) {
    return stop(Answer::kMalformed);
  }
  at = after;
  const Plan& plan = plans_.of(*schema_, Kind::kNumber);
  const bool wholeEnough = plain || !plan.integersOnly || isInteger(text);
  expect_ = Expect::kSeparator;
  return (plan.takesAny && wholeEnough && observer_ == nullptr) ||
         finishScalar(plan, Kind::kNumber, text, wholeEnough, at);
}

[[gnu::noinline]] bool Scanner::readWord(const char*& at, const char* end) {
  const Kind kind = *at == 'n' ? Kind::kNull : Kind::kBoolean;
  const std::string_view truth = *at == 't' ? "true" : "false";
  const std::string_view word = kind == Kind::kNull ? "null" : truth;
  const Token token = json::scanWord(at, end, word);
  if (token != Token::kComplete) {
    return stop(token);
  }
  if (observer_ != nullptr && kind == Kind::kNull && depth_ > 0) {
    frames_[depth_ - 1].mayShrink |= observer_->mayRepair(*schema_, kind, depth_, nullptr);
  }
  expect_ = Expect::kSeparator;
  return finishScalar(plans_.of(*schema_, kind), kind, word, true, at);
}

inline bool Scanner::readString(const char*& at, const char* end) {
  const char* from = at;
  at = json::skipOrdinary(at, end);
  Token token = Token::kComplete;
  if (at == end || *at != '"') {
    const char* moved = at;
    token = json::scanString(moved, end, escaped_);
    at = moved;
  }
  if (observer_ != nullptr && !reportText(from, at, token == Token::kComplete)) {
    return false;
  }
  if (token != Token::kComplete) {
    return stop(token);
  }
  const Plan& plan = plans_.of(*schema_, Kind::kString);
  expect_ = Expect::kSeparator;
  const bool isSafe = !escaped_ && plan.safeBytes.contains(offset(at) - start_ - 1);
  ++at;
  return isSafe || plan.takesAny || finishScalar(plan, Kind::kString, content(at - 1), true, at);
}

/// Passes on a piece of a streamed string, and refuses one that is already wrong or too long.
[[gnu::cold]] bool Scanner::reportText(const char* from, const char* at, bool complete) {
  scratch_.clear();
  json::unescape({from, at}, scratch_);
  codePoints_ += json::countCodePoints(scratch_);
  observer_->text(scratch_);
  const Plan& plan = plans_.of(*schema_, Kind::kString);
  const bool broken = plan.refused || codePoints_ > plan.maxLength;
  return complete || !broken || observer_->mayRepair(*schema_, Kind::kString, depth_, nullptr) ||
         refuse(*schema_, start_, at, "\"");
}

bool Scanner::finishScalar(const Plan& plan, Kind kind, std::string_view text, bool holds,
                           const char* at) {
  sure_ = sure_ && !plan.partial;
  if (observer_ != nullptr && kind != Kind::kString) {
    observer_->value(text);
  }
  if (holds && !plan.refused && (plan.takesAny || meetsPlan(plan, kind, text, budget_))) {
    return true;
  }
  if (observer_ == nullptr) {
    return stop(budget_.exhausted() ? Answer::kUnsure : Answer::kRefused);
  }
  sure_ = false;
  const bool isRepairable = observer_->mayRepair(*schema_, kind, depth_, &text) &&
                            (kind != Kind::kNull || (depth_ > 0 && frames_[depth_ - 1].isObject));
  return isRepairable || budget_.exhausted() || refuse(*schema_, start_, at, "");
}

[[gnu::noinline]] bool Scanner::readKey(const char*& at, const char* end) {
  const Token token = json::scanString(at, end, escaped_);
  if (token != Token::kComplete) {
    return stop(token);
  }
  const std::string_view key = content(at++);
  Frame& frame = frames_[depth_ - 1];
  expect_ = Expect::kColon;
  if (observer_ != nullptr) {
    observer_->member(depth_, key);
  }

  const auto& fields = frame.plan->fields;
  std::size_t position = frame.nextField;
  for (std::size_t left = fields.size(); left > 0; --left, ++position) {
    position = position < fields.size() ? position : 0;
    if (fields[position].name == key) {
      return enterField(frame, position);
    }
  }
  ++frame.count;
  schema_ = frame.plan->others;
  if (frame.plan->mayRemoveOthers) {
    frame.mayShrink = true;
    metUndeclared_ = true;
  }
  noteUndeclared(frame, key);
  return true;
}

inline bool Scanner::enterField(Frame& frame, std::size_t position) {
  const std::uint64_t bit = std::uint64_t{1} << position;
  const bool repeated = (frame.seen & bit) != 0;
  ++frame.count;
  frame.seen |= bit;
  frame.nextField = position + 1;
  schema_ = frame.plan->fields[position].schema;
  return !repeated || stop(Answer::kMalformed);
}

void Scanner::noteUndeclared(const Frame& frame, std::string_view key) {
  if (hashCount_ == keyHashes_.size()) {
    sure_ = false;
    return;
  }
  std::uint32_t hash = 0;
  for (const char c : key) {
    hash = (hash * 31) + static_cast<unsigned char>(c);
  }
  for (std::size_t at = frame.firstHash; at < hashCount_; ++at) {
    sure_ = sure_ && keyHashes_[at] != hash;
  }
  keyHashes_[hashCount_++] = hash;
}

/// Reads a comma or a container's end. Before the first member or item, there is no comma to read.
inline bool Scanner::readSeparator(const char*& at) {
  if (depth_ == 0) {
    return stop(Answer::kMalformed);
  }
  Frame& frame = frames_[depth_ - 1];
  if (*at == (frame.isObject ? '}' : ']')) {
    return close(++at);
  }
  if (frame.count > 0) {
    if (*at != ',') {
      return stop(Answer::kMalformed);
    }
    if (!frame.isObject && frame.count > frame.plan->count.max) {
      --depth_;
      return refuse(*frame.schema, frame.start, at, "]");
    }
    ++at;
  }
  if (frame.isObject) {
    expect_ = Expect::kKey;
  } else {
    beginItem(frame);
  }
  return true;
}

inline void Scanner::beginItem(Frame& frame) {
  const Node* schema = frame.plan->structure->item(frame.count);
  schema_ = schema == nullptr ? frame.plan->others : schema;
  expect_ = Expect::kValue;
  if (observer_ != nullptr) {
    observer_->item(depth_, frame.count);
  }
  ++frame.count;
}

inline bool Scanner::open(const char* at, Kind kind) {
  const bool isObject = kind == Kind::kObject;
  const Plan& plan = plans_.of(*schema_, kind);
  if (depth_ == maxDepth_) {
    return stop(Answer::kMalformed);
  }
  if (plan.refused) {
    return refuse(*schema_, start_, at, isObject ? "}" : "]");
  }
  sure_ = sure_ && !plan.partial;
  frames_[depth_++] = {schema_, &plan, 0, start_, 0, hashCount_, 0, isObject, false};
  expect_ = Expect::kSeparator;
  if (observer_ != nullptr) {
    observer_->value(isObject ? "{}" : "[]");
  }
  return true;
}

inline bool Scanner::close(const char* at) {
  const Frame& frame = frames_[--depth_];
  const Plan& plan = *frame.plan;
  hashCount_ = frame.firstHash;

  std::size_t matches = 0;
  for (const std::uint64_t fields : plan.alternativeFields) {
    matches += (fields & ~frame.seen) == 0 ? 1 : 0;
  }
  budget_.spend(plan.alternativeFields.size());
  const bool fits =
      plan.count.contains(frame.count) && (plan.alternativeFields.empty() || plan.isMetBy(matches));
  if ((plan.required & ~frame.seen) == 0 && (fits || (frame.mayShrink && frame.isObject))) {
    sure_ = sure_ && fits && (frame.seen & plan.withDependencies) == 0;
    return observer_ != nullptr || !budget_.exhausted() || stop(Answer::kUnsure);
  }
  return refuse(*frame.schema, frame.start, at, "");
}

/// The unescaped content of the string or key that closes at `at`.
std::string_view Scanner::content(const char* at) {
  const std::string_view raw(begin_ + start_ + 1, at);
  if (!escaped_) {
    return raw;
  }
  scratch_.clear();
  json::unescape(raw, scratch_);
  return scratch_;
}

[[gnu::cold]] bool Scanner::refuse(const Node& schema, std::size_t start, const char* at,
                                   const char* closing) {
  const Node* owner = depth_ == 0 ? nullptr : frames_[depth_ - 1].plan->structure;
  refusal_ = {&schema, owner, depth_, start, offset(at), closing};
  return stop(Answer::kRefused);
}

inline bool Scanner::stop(Answer answer) {
  answer_ = answer;
  return false;
}

inline bool Scanner::stop(Token token) {
  return stop(token == Token::kCut ? Answer::kUnfinished : Answer::kMalformed);
}

}  // namespace callgate::schema
