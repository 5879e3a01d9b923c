// The AI SDK's own mock, in the place of a provider.
import { simulateReadableStream } from "ai";
import { MockLanguageModelV3 } from "ai/test";

export function call(toolName, input = {}, toolCallId = "c1") {
  const text = typeof input === "string" ? input : JSON.stringify(input);
  return { type: "tool-call", toolCallId, toolName, input: text };
}

/** A model that makes each list of calls in turn, and then stops. */
export function modelOf(...turns) {
  function next() {
    const content = turns.shift() ?? [];
    const finishReason = { unified: content.length > 0 ? "tool-calls" : "stop" };
    return { content, finishReason, usage: { inputTokens: {}, outputTokens: {} }, warnings: [] };
  }
  return new MockLanguageModelV3({
    doGenerate: async () => next(),
    async doStream() {
      const { content, ...finish } = next();
      const chunks = [...content, { type: "finish", ...finish }];
      return { stream: simulateReadableStream({ chunks }) };
    },
  });
}
