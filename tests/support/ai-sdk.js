// The AI SDK, with its own mock in the place of a provider.
import assert from "node:assert/strict";
import * as sdk from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { createToolSet, repairToolCall } from "callgate/ai-sdk";

export { sdk };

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
      return { stream: sdk.simulateReadableStream({ chunks }) };
    },
  });
}

export const HELLO = [{ role: "user", content: "Hello" }];

/** One request to a chat route. `told` is the tool results in the model's last prompt. */
export async function chat(
  { endpoint },
  turns,
  { messages = HELLO, run = sdk.streamText, settingsFor, ...options } = {},
) {
  const tools = await createToolSet(endpoint, { conversation: "chat", messages, ...options });
  const model = modelOf(...turns);
  const settings = { stopWhen: sdk.stepCountIs(9), experimental_repairToolCall: repairToolCall };
  const result = await run({ model, messages, tools, ...settings, ...settingsFor?.(tools) });
  const history = [
    ...messages,
    ...((await result.responseMessages) ?? (await result.response).messages),
  ];
  const request = [...model.doStreamCalls, ...model.doGenerateCalls].at(-1);
  const told = request.prompt
    .flatMap(({ role, content }) => (role === "tool" ? content : []))
    .map(({ output }) => output);
  return { tools, result, history, told, offered: request.tools, prompt: request.prompt };
}

/** `history`, and the visitor's answer to its last request for approval. */
export function answered(history, approved) {
  const { approvalId } = history
    .flatMap(({ content }) => content)
    .findLast(({ type }) => type === "tool-approval-request");
  const response = { type: "tool-approval-response", approvalId, approved };
  return [...history, { role: "tool", content: [response] }];
}

export function codeOf({ type, value }) {
  assert.equal(type, "error-text");
  return JSON.parse(value).error.problems[0].code;
}
