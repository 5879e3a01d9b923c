// A provider that holds every request to its format's rules, has a small context window and a
// filter, and fails when it is told to. Its errors are shaped as each provider's are.
import { anthropicSignature, checkRequest } from "./provider-rules.js";
import { providerReply, sse } from "./provider-streams.js";

/** The filter refuses any request that holds this word. */
export const FORBIDDEN = "UNSPEAKABLE";

const openAiError = (code, message) => ({
  error: { type: "invalid_request_error", code, message },
});
const anthropicError = (type, message) => ({ type: "error", error: { type, message } });
const refuse = (status, body) => Response.json(body, { status, headers: { "retry-after": "0" } });

const OPENAI = {
  full: () => refuse(400, openAiError("context_length_exceeded", "Your input is too long.")),
  filtered: () => refuse(400, openAiError("content_filter", "The prompt was filtered.")),
};

const REFUSALS = {
  "openai-chat": OPENAI,
  "openai-responses": OPENAI,
  anthropic: {
    full: () =>
      refuse(
        400,
        anthropicError("invalid_request_error", "prompt is too long: 9 tokens > 8 maximum"),
      ),
    filtered: () =>
      new Response(providerReply("anthropic", {}).stream.replace('"end_turn"', '"refusal"')),
  },
  gemini: {
    full() {
      const message = "The input token count (9) exceeds the maximum number of tokens allowed (8).";
      return refuse(400, { error: { code: 400, status: "INVALID_ARGUMENT", message } });
    },
    filtered: () => new Response(sse([{ promptFeedback: { blockReason: "PROHIBITED_CONTENT" } }])),
  },
};

/** A stream that gives `text`, and then drops the connection or stays silent. */
function unfinished(text, isDropped) {
  const chunks = [new TextEncoder().encode(text)];
  async function pull(controller) {
    if (chunks.length > 0) {
      controller.enqueue(chunks.pop());
    } else if (isDropped) {
      await new Promise((resolve) => setTimeout(resolve, 5));
      controller.error(new Error("The connection was reset."));
    }
  }
  return new Response(new ReadableStream({ pull }, { highWaterMark: 0 }));
}

/**
 * A `fetch` for `format`. `next(messages)` gives each reply (see provider-streams.js), which may have
 * a `fault`: "overload", "drop", "early end" or "silence". `window` is the longest history that it
 * takes, in characters. It lists the histories that it `took`, and the rules that were `broken`.
 */
export function faultyProvider(format, { next, window = Infinity }) {
  async function provider(request) {
    let body;
    try {
      body = checkRequest(format, await request.text());
    } catch (error) {
      provider.broken.push(error.message);
      return refuse(400, { error: { message: error.message } });
    }
    const messages = body.messages ?? body.input ?? body.contents;
    const text = JSON.stringify(messages);
    if (text.length > window) {
      provider.overflows++;
      return REFUSALS[format].full();
    }
    if (text.includes(FORBIDDEN)) {
      return REFUSALS[format].filtered();
    }

    const turn = provider.took.push(text);
    const { fault, ...reply } = next(messages);
    if (fault === "overload") {
      return refuse(529, anthropicError("overloaded_error", "Overloaded"));
    }
    const signature = format === "anthropic" ? anthropicSignature(body) : undefined;
    const { events, stream } = providerReply(format, reply, turn, signature);
    if (!fault) {
      return new Response(stream);
    }
    const opening = sse(events.slice(0, Math.ceil(events.length * 0.6)));
    return fault === "early end" ? new Response(opening) : unfinished(opening, fault === "drop");
  }
  return Object.assign(provider, { took: [], broken: [], overflows: 0 });
}
