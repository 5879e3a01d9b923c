#include "schema/scanner.hpp"

#include <algorithm>

#include "json/strings.hpp"
#include "schema/scalars.hpp"

namespace callgate::schema {
namespace {

using json::Kind;
using json::Token;

bool sameText(std::string_view left, std::string_view right) {
  // A loop that inlines beats a call to memcmp on keys this short.
  if (left.size() != right.size()) {
    return false;
  }
  for (std::size_t at = 0; at < left.size(); ++at) {
    if (left[at] != right[at]) {
      return false;
    }
  }
  return true;
}

bool asksNothing(const Plan& plan) {
  return plan.constraints.empty() && plan.alternatives.empty();
}

}  // namespace

Scanner::Scanner(Plans& plans, const json::Limits& limits, Observer* observer)
    : plans_(plans),
      observer_(observer),
      budget_(limits.work),
      maxDepth_(std::min(limits.depth, json::kMaxDepth)),
      schema_(plans.graph().root) {}

Scanner::Answer Scanner::scan(std::string_view text, bool whole) {
  begin_ = text.data();
  const char* at = begin_ + offset_;
  const char* end = begin_ + text.size();
  for (bool goOn = true; goOn;) {
    if (expect_ == Expect::kRestOfString) {
      goOn = readString(at, end);
      continue;
    }
    if (expect_ == Expect::kRestOfKey) {
      goOn = readKey(at, end);
      continue;
    }
    json::skipSpace(at, end);
    if (at == end) {
      const Answer finished = sure_ ? Answer::kValid : Answer::kUnsure;
      stop(expect_ == Expect::kSeparator && depth_ == 0 ? finished : Answer::kUnfinished);
      break;
    }
    switch (expect_) {
      case Expect::kValueOrClose:
        if (*at == ']') {
          goOn = close(at);
          break;
        }
        beginItem(frames_[depth_ - 1]);
        [[fallthrough]];
      case Expect::kValue:
        goOn = readValue(at, end, whole);
        break;
      case Expect::kKeyOrClose:
        if (*at == '}') {
          goOn = close(at);
          break;
        }
        [[fallthrough]];
      case Expect::kKey:
        start_ = offset(at);
        escaped_ = false;
        expect_ = Expect::kRestOfKey;
        goOn = *at++ == '"' || stop(Answer::kMalformed);
        break;
      case Expect::kColon:
        expect_ = Expect::kValue;
        goOn = *at++ == ':' || stop(Answer::kMalformed);
        break;
      default:
        goOn = readSeparator(at);
    }
  }
  offset_ = offset(at);
  return answer_;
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
      return open(at, Kind::kObject);
    case '[':
      return open(at, Kind::kArray);
    case 't':
      return readWord(at, end, Kind::kBoolean, "true");
    case 'f':
      return readWord(at, end, Kind::kBoolean, "false");
    case 'n':
      return readWord(at, end, Kind::kNull, "null");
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
  const bool wholeEnough =
      plain || !plans_.of(*schema_, Kind::kNumber).integersOnly || json::Decimal(text).isInteger();
  return finishScalar(Kind::kNumber, text, wholeEnough, at);
}

inline bool Scanner::readWord(const char*& at, const char* end, Kind kind, std::string_view word) {
  const Token token = json::scanWord(at, end, word);
  if (token != Token::kComplete) {
    return stop(token);
  }
  if (observer_ != nullptr && kind == Kind::kNull && depth_ > 0) {
    frames_[depth_ - 1].mayShrink |= observer_->excuses(*schema_, kind, depth_, nullptr);
  }
  return finishScalar(kind, word, true, at);
}

inline bool Scanner::readString(const char*& at, const char* end) {
  const char* from = at;
  const Token token = json::scanString(at, end, escaped_);
  if (observer_ != nullptr && !reportText(from, at, token == Token::kComplete)) {
    return false;
  }
  if (token != Token::kComplete) {
    return stop(token);
  }
  const Plan& plan = plans_.of(*schema_, Kind::kString);
  const std::string_view text = asksNothing(plan) && !plan.refused ? "" : content(at);
  return finishScalar(Kind::kString, text, true, ++at);
}

/// Passes on a piece of a streamed string, and refuses one that is already wrong or too long.
bool Scanner::reportText(const char* from, const char* at, bool complete) {
  scratch_.clear();
  json::unescape({from, at}, scratch_);
  codePoints_ += json::countCodePoints(scratch_);
  observer_->text(scratch_);
  const Plan& plan = plans_.of(*schema_, Kind::kString);
  const bool broken = plan.refused || codePoints_ > plan.maxLength;
  return complete || !broken || observer_->excuses(*schema_, Kind::kString, depth_, nullptr) ||
         refuse(*schema_, start_, at, "\"");
}

inline bool Scanner::finishScalar(Kind kind, std::string_view text, bool holds, const char* at) {
  const Plan& plan = plans_.of(*schema_, kind);
  expect_ = Expect::kSeparator;
  sure_ = sure_ && !plan.partial;
  if (observer_ != nullptr && kind != Kind::kString) {
    observer_->value(text);
  }
  if (holds && !plan.refused && (asksNothing(plan) || meetsPlan(plan, kind, text, budget_))) {
    return true;
  }
  if (observer_ == nullptr) {
    return stop(budget_.exhausted() ? Answer::kUnsure : Answer::kRefused);
  }
  sure_ = false;
  const bool excused = observer_->excuses(*schema_, kind, depth_, &text) &&
                       (kind != Kind::kNull || (depth_ > 0 && frames_[depth_ - 1].isObject));
  return excused || budget_.exhausted() || refuse(*schema_, start_, at, "");
}

inline bool Scanner::readKey(const char*& at, const char* end) {
  const Token token = json::scanString(at, end, escaped_);
  if (token != Token::kComplete) {
    return stop(token);
  }
  const std::string_view key = content(at++);
  Frame& frame = frames_[depth_ - 1];
  ++frame.count;
  expect_ = Expect::kColon;
  if (observer_ != nullptr) {
    observer_->member(depth_, key);
  }

  const auto& fields = frame.plan->fields;
  std::size_t position = frame.nextField;
  for (std::size_t left = fields.size(); left > 0; --left, ++position) {
    position = position < fields.size() ? position : 0;
    if (sameText(fields[position].name, key)) {
      const std::uint64_t bit = std::uint64_t{1} << position;
      const bool repeated = (frame.seen & bit) != 0;
      frame.seen |= bit;
      frame.nextField = position + 1;
      schema_ = fields[position].schema;
      return !repeated || stop(Answer::kMalformed);
    }
  }
  schema_ = frame.plan->others;
  noteUndeclared(frame, key);
  return true;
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

inline bool Scanner::readSeparator(const char*& at) {
  if (depth_ == 0) {
    return stop(Answer::kMalformed);
  }
  Frame& frame = frames_[depth_ - 1];
  if (*at != ',') {
    return *at == (frame.isObject ? '}' : ']') ? close(at) : stop(Answer::kMalformed);
  }
  if (!frame.isObject && frame.count > frame.plan->count.max) {
    --depth_;
    return refuse(*frame.schema, frame.start, at, "]");
  }
  ++at;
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

inline bool Scanner::open(const char*& at, Kind kind) {
  const bool isObject = kind == Kind::kObject;
  const Plan& plan = plans_.of(*schema_, kind);
  ++at;
  if (depth_ == maxDepth_) {
    return stop(Answer::kMalformed);
  }
  if (plan.refused) {
    return refuse(*schema_, start_, at, isObject ? "}" : "]");
  }
  sure_ = sure_ && !plan.partial;
  frames_[depth_++] = {schema_, &plan, 0, start_, 0, hashCount_, 0, isObject, false};
  expect_ = isObject ? Expect::kKeyOrClose : Expect::kValueOrClose;
  if (observer_ != nullptr) {
    observer_->value(isObject ? "{}" : "[]");
  }
  return true;
}

inline bool Scanner::close(const char*& at) {
  const Frame& frame = frames_[--depth_];
  const Plan& plan = *frame.plan;
  ++at;
  hashCount_ = frame.firstHash;
  expect_ = Expect::kSeparator;

  std::size_t matches = 0;
  for (const std::uint64_t fields : plan.alternativeFields) {
    matches += (fields & ~frame.seen) == 0 ? 1 : 0;
  }
  budget_.spend(plan.alternativeFields.size());
  const bool fits =
      plan.count.contains(frame.count) && (plan.alternativeFields.empty() || plan.isMetBy(matches));
  if ((plan.required & ~frame.seen) == 0 && (fits || (frame.mayShrink && frame.isObject))) {
    sure_ = sure_ && fits;
    return observer_ != nullptr || !budget_.exhausted() || stop(Answer::kUnsure);
  }
  return refuse(*frame.schema, frame.start, at, "");
}

/// The unescaped content of the string or key that closes at `at`.
inline std::string_view Scanner::content(const char* at) {
  const std::string_view raw(begin_ + start_ + 1, at);
  if (!escaped_) {
    return raw;
  }
  scratch_.clear();
  json::unescape(raw, scratch_);
  return scratch_;
}

bool Scanner::refuse(const Node& schema, std::size_t start, const char* at, const char* closing) {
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
