// What a turn says of its own end: its code, its tokens, and the text that is fit to show.
import assert from "node:assert/strict";
import { test } from "node:test";
import { FORMATS, providerReply, sse } from "../../support/provider-streams.js";
import { chatChunk, feed, read } from "./support.js";

const saying = (content, reason = "stop") =>
  read("openai-chat", sse([chatChunk({ content }), chatChunk({}, reason), "[DONE]"]));

test("an end-of-sequence token is a clean end", () => {
  for (const reason of ["eos", "eos_token"]) {
    assert.equal(saying("Hello", reason).status, "complete");
  }
});

test("reasoning in the text is not shown, but goes back to the model", () => {
  const content = "<think>They greet me.</think>\n\nHello";
  assert.equal(saying(content).messages[0].content, content);
  for (const format of FORMATS) {
    const { text, events } = read(format, providerReply(format, { text: content }).stream);
    assert.deepEqual([text, events.map((event) => event.text).join("")], ["Hello", "Hello"]);
  }
});

test("a call that a server both parses and leaves in the text runs once, unshown", () => {
  const reply = { text: '<tool_call>{"name":"cart"}</tool_call>', calls: [{ name: "cart" }] };
  const { status, text, calls } = read("openai-chat", providerReply("openai-chat", reply).stream);
  assert.deepEqual([status, text, calls.length], ["complete", "", 1]);
});

test("an error's body gives its code, whoever words it", () => {
  const bodies = {
    context_full: [
      { error: { code: "context_length_exceeded", message: "Too long." } },
      { type: "error", error: { message: "prompt is too long: 9 tokens > 8 maximum" } },
      [{ error: { message: "The input token count (9) exceeds the maximum number of tokens" } }],
      { object: "error", message: "This model's maximum context length is 8 tokens." },
      { error: { type: "exceed_context_size_error" } },
      { error: { message: "The prompt (length 9) is longer than the maximum model length of 8." } },
      { error: { message: "prompt token count of 9 exceeds the limit of 8" } },
      { message: "total number of tokens in the prompt cannot exceed 8", error: "too many tokens" },
      { detail: "Input is too long for requested model." },
    ],
    too_large: [{ error: { type: "request_too_large" } }],
    filtered: [{ error: { code: "content_filter" } }, { error: "content_policy_violation" }],
    stale_reasoning: [{ error: { message: "Invalid `signature` in `thinking` block." } }],
    undefined: [{ error: { message: "Rate limit reached: too many tokens" } }, { error: "Boom" }],
  };
  for (const [code, list] of Object.entries(bodies)) {
    for (const body of list.map((value) => JSON.stringify(value))) {
      for (const format of FORMATS) {
        const ending = feed(format, [body]);
        assert.deepEqual([ending.status, `${ending.code}`], ["failed", code], body);
      }
    }
  }
});

test("a reason for stopping gives its code", () => {
  const incomplete = { status: "incomplete", incomplete_details: { reason: "content_filter" } };
  const endings = [
    ["filtered", "openai-chat", chatChunk({}, "content_filter")],
    ["filtered", "openai-responses", { ...incomplete, output: [] }],
    ["filtered", "anthropic", { type: "message", stop_reason: "refusal" }],
    ["filtered", "gemini", { promptFeedback: { blockReason: "OTHER" } }],
    ["filtered", "gemini", { candidates: [{ finishReason: "SAFETY" }] }],
    ["context_full", "anthropic", { stop_reason: "model_context_window_exceeded" }],
  ];
  for (const [code, format, event] of endings) {
    assert.equal(read(format, sse([event])).code, code);
  }
});

test("tokens are counted with the cache and the reasoning, each once", () => {
  const cached = { input_tokens: 10, cache_read_input_tokens: 60, cache_creation_input_tokens: 30 };
  const gemini = { promptTokenCount: 100, candidatesTokenCount: 5, thoughtsTokenCount: 15 };
  const streams = [
    ["openai-chat", { choices: [], usage: { prompt_tokens: 100, completion_tokens: 20 } }],
    ["openai-chat", { usage: { prompt_tokens: 100, completion_tokens: 5, total_tokens: 120 } }],
    [
      "openai-chat",
      chatChunk({}, "content_filter"),
      { usage: { prompt_tokens: 100, completion_tokens: 20, cache_read_input_tokens: 60 } },
    ],
    ["openai-responses", { response: { usage: { input_tokens: 100, output_tokens: 20 } } }],
    [
      "anthropic",
      { type: "message_start", message: { usage: { ...cached, output_tokens: 1 } } },
      { type: "message_delta", usage: { input_tokens: null, output_tokens: 20 } },
    ],
    ["gemini", { usageMetadata: { promptTokenCount: 100 } }, { usageMetadata: gemini }],
  ];
  for (const [format, ...events] of streams) {
    assert.deepEqual(read(format, sse(events)).usage, { input: 100, output: 20 });
  }
  assert.equal(saying("Hello").usage, undefined);
});
