#include "wire/path_writer.hpp"

#include "json/limits.hpp"
#include "json/strings.hpp"
#include "json/writer.hpp"

namespace callgate::wire {
namespace {

bool isItem(const std::string& step) {
  return !step.starts_with('"');
}

/// Takes `.key`, `['key']`, `["key"]` or `[0]` off `path`. The answer is empty if none is there.
std::string takeStep(std::string_view& path) {
  std::string key;
  std::size_t end = 1;
  if (path.starts_with("['") || path.starts_with("[\"")) {
    for (end = 2; end < path.size() && path[end] != path[1]; ++end) {
      const bool isEscape = path[end] == '\\';
      end += isEscape ? 1 : 0;
      if (isEscape && !listed("\\ ' \"", path.substr(end, 1))) {
        return {};
      }
      key += path[end];
    }
    if (path.substr(end).find(']') != 1) {
      return {};
    }
    end += 2;
  } else if (path.starts_with('[')) {
    while (end < path.size() && json::isDigit(path[end])) {
      key += path[end++];
    }
    if (!path.substr(end).starts_with(']')) {
      return {};
    }
    path.remove_prefix(end + 1);
    return key;
  } else {
    while (end < path.size() && path[end] != '.' && path[end] != '[') {
      key += path[end++];
    }
    if (!path.starts_with('.') || key.empty()) {
      return {};
    }
  }
  path.remove_prefix(end);
  std::string step;
  json::appendString(step, key);
  return step += ':';
}

/// Whether `step` can come straight after `previous` in one object or array.
bool follows(const std::string& step, const std::string& previous) {
  if (!isItem(previous)) {
    return !isItem(step);
  }
  return step == json::digits(json::integerOf(json::number(previous)).value_or(0) + 1);
}

}  // namespace

bool PathWriter::write(const Value& piece, std::string& out) {
  std::string_view rest = textAt(piece, "jsonPath");
  if (!rest.starts_with('$')) {
    return false;
  }
  rest.remove_prefix(1);
  std::vector<std::string> path;
  do {
    if (path.emplace_back(takeStep(rest)).empty() || path.size() > json::kMaxDepth) {
      return false;
    }
  } while (!rest.empty());

  const bool isString = has(piece, "stringValue");
  if (!isString || !inString_ || path != path_) {
    std::size_t shared = 0;
    while (shared + 1 < path.size() && shared + 1 < path_.size() && path[shared] == path_[shared]) {
      ++shared;
    }
    if (path_.empty() ? isItem(path[0]) : !follows(path[shared], path_[shared])) {
      return false;
    }
    closeTo(shared + 1, out);
    out += path_.empty() ? "" : ",";
    for (std::size_t depth = shared; depth < path.size(); ++depth) {
      const bool item = isItem(path[depth]);
      if (depth > shared) {
        if (item && path[depth] != "0") {
          return false;
        }
        out += item ? '[' : '{';
      }
      out += item ? std::string_view() : path[depth];
    }
    out += isString ? "\"" : "";
    path_.swap(path);
  }

  inString_ = isString;
  isBetweenValues_ = !json::flagAt(piece, "willContinue");
  if (isString) {
    std::string quoted;
    json::appendString(quoted, textAt(piece, "stringValue"));
    out += std::string_view(quoted).substr(1, quoted.size() - 2);
    return true;
  }
  const Value& value = json::member(piece, has(piece, "boolValue") ? "boolValue" : "numberValue");
  json::append(out, value);
  return !value.is_null() || json::find(piece, "nullValue") != nullptr;
}

void PathWriter::close(std::string& out) {
  closeTo(1, out);
  out += '}';
  path_.clear();
  isBetweenValues_ = false;
}

void PathWriter::closeTo(std::size_t depth, std::string& out) {
  out += std::exchange(inString_, false) ? "\"" : "";
  for (; path_.size() > depth; path_.pop_back()) {
    out += isItem(path_.back()) ? ']' : '}';
  }
}

}  // namespace callgate::wire
