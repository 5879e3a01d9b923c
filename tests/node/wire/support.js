import assert from "node:assert/strict";
import { createGate } from "callgate";
import { sse } from "../../support/provider-streams.js";

export const tool = (name, inputSchema, more = {}) => ({
  name,
  description: `The ${name} tool.`,
  effect: "read",
  inputSchema,
  ...more,
});

export const TOOLS = [
  tool("buy", {
    type: "object",
    properties: { n: { type: "integer", minimum: 1 }, note: { type: "string" } },
    required: ["n"],
    additionalProperties: false,
  }),
  tool("cart", { type: "object", properties: {} }),
  tool("stock", { type: "object", properties: {} }),
];

export const gate = await createGate({ tools: TOOLS });

/** The end of a turn that was given `chunks`, and the events on the way. */
export function feed(format, chunks, from = gate, context = undefined) {
  const turn = from.turn(format, context);
  const events = chunks.flatMap((chunk) => turn.push(chunk));
  return { ...turn.end(), events };
}

/** Reads `body` whole, byte by byte and unit by unit, and checks that all three agree. */
export function read(format, body, from = gate, context = undefined) {
  const bytes = Buffer.from(body);
  const whole = feed(format, [bytes], from, context);
  const single = Array.from(bytes, (byte) => Uint8Array.of(byte));
  assert.deepEqual(feed(format, single, from, context), whole);
  assert.deepEqual(feed(format, body.split(""), from, context), whole);
  return whole;
}

export const chatChunk = (delta, finish = null) => ({
  choices: [{ index: 0, delta, finish_reason: finish }],
});

/** A Chat stream with one chunk for each `{ name, args, ...rest }`, or list of them. */
export function chatCalls(deltas, finish = "tool_calls") {
  const spell = ({ name, args, ...rest }) => ({ ...rest, function: { name, arguments: args } });
  const chunks = deltas.map((delta) => chatChunk({ tool_calls: [delta].flat().map(spell) }));
  return sse([...chunks, chatChunk({}, finish), "[DONE]"]);
}

/** Each call as `name arguments decision`, followed by its first problem's code. */
export const summary = ({ calls }) =>
  calls.map(({ name, arguments: text, verdict }) =>
    [name, text, verdict.decision, verdict.problems[0]?.code].filter(Boolean).join(" "),
  );

export const answerAll = (format, { calls }, outcome = { status: "done", result: { ok: true } }) =>
  gate.results(
    format,
    calls.map((call) => ({ call, outcome })),
  );

export const say = (format, text, history = []) => gate.userMessages(format, history, { text });
