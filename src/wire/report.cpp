#include "wire/report.hpp"

#include <algorithm>
#include <string>

#include "json/limits.hpp"
#include "text/ascii.hpp"

namespace callgate::wire {
namespace {

struct Cause {
  std::string_view code;
  /// Separated by bars, in lower case, with a space for each underscore.
  std::string_view phrases;
  /// Separated by spaces.
  std::string_view stopReasons;
};

// Few providers have a code for these, so their wording is all that there is to go by. Each code is
// also one of its own phrases, because the page reads the relay's errors with this table too. The
// first cause that matches wins.
constexpr Cause kCauses[] = {
    {"too_large", "request too large|entity too large|payload size|above max length|\"too large\"",
     ""},
    // A rate limit may advise a shorter prompt, but it passes with time, so it has no code.
    {"", "rate limit|quota|resource exhausted|too many requests", ""},
    {"context_full",
     "context full|context length|context window|context size|context limit|prompt is too long|"
     "input is too long|prompt length|input token count|input length|model token limit|"
     "maximum model length|prompt token count|tokens in the prompt|reduce the length|"
     "`max new tokens` must be",
     "model_context_window_exceeded model_length"},
    {"filtered",
     "\"filtered\"|content filter|content policy|usage policy|bio policy|cyber policy|"
     "was flagged|data inspection|content exists risk",
     "content_filter refusal sensitive SAFETY RECITATION BLOCKLIST PROHIBITED_CONTENT SPII"},
    {"stale_reasoning", "stale reasoning|in `thinking` block|invalid signature", ""},
    {"token_cap", "", "length max_tokens max_output_tokens MAX_TOKENS"},
};

/// The sum of the counts under `keys`, which are separated by spaces.
std::int64_t sumOf(const Value& counts, std::string_view keys) {
  std::int64_t sum = 0;
  while (!keys.empty()) {
    const auto count = json::integerAt(counts, text::takeUntil(keys, " "));
    sum += std::clamp<std::int64_t>(count.value_or(0), 0, json::kMaxSetting);
    text::take(keys, ' ');
  }
  return sum;
}

}  // namespace

std::string_view codeOfError(std::string_view error) {
  std::string words(error.substr(0, json::kMaxErrorBytes));
  for (char& c : words) {
    c = c == '_' ? ' ' : text::lowerCase(c);
  }
  for (const Cause& cause : kCauses) {
    for (std::string_view rest = cause.phrases; !rest.empty(); text::take(rest, '|')) {
      if (words.find(text::takeUntil(rest, "|")) != std::string::npos) {
        return cause.code;
      }
    }
  }
  return {};
}

std::string_view codeOfStop(std::string_view reason) {
  for (const Cause& cause : kCauses) {
    if (listed(cause.stopReasons, reason)) {
      return cause.code;
    }
  }
  return {};
}

void Usage::read(const Value& event) {
  for (const auto& [key, value] : json::members(event)) {
    if (listed("message response x_groq", key)) {
      read(value);
    } else if (value.is_object() && listed("usage usageMetadata", key)) {
      // Anthropic counts cached tokens apart. A gateway may give its counts beside OpenAI's.
      input = std::max(
          {input, sumOf(value, "prompt_tokens promptTokenCount toolUsePromptTokenCount"),
           sumOf(value, "input_tokens cache_creation_input_tokens cache_read_input_tokens")});
      // Some servers count reasoning only in the total.
      output = std::max({output, sumOf(value, "output_tokens"),
                         sumOf(value, "completion_tokens candidatesTokenCount thoughtsTokenCount"),
                         sumOf(value, "total_tokens") - input});
    }
  }
}

}  // namespace callgate::wire
