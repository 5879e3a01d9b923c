// What llama-server sent for SmolLM2-1.7B-Instruct, as tests/real-model records it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { createGate } from "callgate";
import { MANIFEST } from "../../support/real-model.js";
import { read, summary } from "./support.js";

const gate = await createGate(MANIFEST);

const bodyOf = (name) => readFileSync(new URL(`recorded/${name}`, import.meta.url), "utf8");

const TURNS = {
  "read.sse": ["", ['check_stock {"product": "helmet"} allow'], { input: 286, output: 30 }],
  "answer.sse": ["There are 3 units of helmets in stock.", [], { input: 348, output: 11 }],
  "booking.sse": [
    "",
    ['book_repair {"at": "2026-12-30T10:00:00+01:00", "bicycles": 1} confirm'],
    { input: 291, output: 60 },
  ],
};

for (const [name, expected] of Object.entries(TURNS)) {
  test(`a real model's ${name} is read however it is cut, and relayed unchanged`, () => {
    const body = bodyOf(name);
    const turn = read("openai-chat", body, gate);
    assert.deepEqual(
      [turn.status, turn.text, summary(turn), turn.usage],
      ["complete", ...expected],
    );

    const relayed = gate.turn("openai-chat");
    assert.deepEqual(relayed.relay(Buffer.from(body)), { text: body, isWithheld: false });
    assert.deepEqual(relayed.end().messages, turn.messages);
  });
}

test("a real server's refusal of a long conversation is a full context", () => {
  assert.equal(read("openai-chat", bodyOf("full.json"), gate).code, "context_full");
});
