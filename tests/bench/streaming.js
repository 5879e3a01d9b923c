// A long call that arrives in 16-byte pieces, beside re-parsing it at each piece as the AI SDK does.
import { parsePartialJson } from "ai";
import { createGate } from "callgate";
import { printTable, race, rounded } from "./measure.js";
import { manifestOf } from "./peers.js";

const line = { type: "object", properties: { text: { type: "string" }, n: { type: "integer" } } };
const schema = { type: "object", properties: { lines: { type: "array", items: line } } };

function piecesOf(bytes) {
  const lines = Array(bytes / 50).fill({ text: "A line of an order, in some words", n: 7 });
  return JSON.stringify({ lines }).match(/.{1,16}/g);
}

function framesOf(pieces) {
  const frame = (delta, finish_reason) =>
    Buffer.from(`data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }] })}\n\n`);
  const fragment = (call) => frame({ tool_calls: [{ index: 0, ...call }] });
  return [
    fragment({ id: "call", function: { name: "tool_0", arguments: "" } }),
    ...pieces.map((piece) => fragment({ function: { arguments: piece } })),
    frame({}, "tool_calls"),
    Buffer.from("data: [DONE]\n\n"),
  ];
}

function readTurn(gate, frames) {
  const turn = gate.turn("openai-chat");
  for (const frame of frames) {
    turn.push(frame);
  }
  if (turn.end().calls[0].verdict.decision !== "allow") {
    throw new Error("The streamed call was not allowed.");
  }
  turn.dispose();
}

async function reparse(pieces) {
  const start = performance.now();
  let text = "";
  for (const piece of pieces) {
    text += piece;
    await parsePartialJson(text);
  }
  return performance.now() - start;
}

export async function streaming() {
  const gate = await createGate(manifestOf([schema]));
  const inputs = [10_000, 100_000].map(piecesOf);
  const row = ([small, large]) => ({
    "10 KB, ms": rounded(small),
    "100 KB, ms": rounded(large),
    ratio: rounded(large / small),
  });
  printTable("Arguments streamed in 16-byte pieces", {
    callgate: row(race(inputs.map(framesOf).map((frames) => () => readTurn(gate, frames)))),
    "AI SDK parsePartialJson": row([await reparse(inputs[0]), await reparse(inputs[1])]),
  });
}
