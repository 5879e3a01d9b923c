// The scanner never contradicts the judge, whole or streamed, and both agree with Ajv.
import assert from "node:assert/strict";
import { test } from "node:test";
import Ajv from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { compileSchema, createGate } from "callgate";
import { seeded } from "../../support/random.js";
import {
  forJudgeAlone,
  randomArguments,
  randomInputSchema,
  randomSchema,
  randomValue,
} from "../../support/schemas.js";
import { rounds } from "../../support/soak.js";

async function compareOn(random, schemas, peerFor) {
  const answers = { true: 0, false: 0 };
  for (let round = 0; round < schemas; round++) {
    const source = randomSchema(random);
    const schema = await compileSchema(source);
    const peer = await peerFor(source);
    for (let sample = 0; sample < 40; sample++) {
      const text = JSON.stringify(randomValue(random));
      const { valid, problems } = schema.validate(text);
      const context = `${JSON.stringify(source)} on ${text}`;
      assert.equal(valid, peer(text), context);
      assert.notEqual(problems[0]?.code, "schema", `no keyword was blamed: ${context}`);
      answers[valid]++;
    }
  }
  assert.ok(Math.min(answers.true, answers.false) > schemas * 8, JSON.stringify(answers));
}

test("the two stages together answer as the judge does alone", async () => {
  await compareOn(seeded(3), rounds(500, 2500), async (source) => {
    const judge = await compileSchema(forJudgeAlone(source));
    return (text) => judge.validate(text).valid;
  });
});

test("they answer as Ajv does", async () => {
  const ajv = addFormats(new Ajv({ strict: false, allErrors: true }));
  // Ajv's tracking of evaluated properties throws on some of these schemas, and none needs it.
  ajv.opts.unevaluated = false;
  await compareOn(seeded(4), rounds(100, 500), (source) => {
    const validate = ajv.compile(source);
    return (text) => validate(JSON.parse(text));
  });
});

function stream(gate, text, random, context) {
  const frame = (delta, finish_reason) =>
    `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }] })}\n\n`;
  const fragment = (call) => frame({ tool_calls: [{ index: 0, ...call }] });
  const turn = gate.turn("openai-chat", context);
  const events = turn.push(fragment({ id: "call", function: { name: "sample", arguments: "" } }));
  for (let at = 0; at < text.length; ) {
    const piece = text.slice(at, at + 1 + random.below(6));
    at += piece.length;
    events.push(...turn.push(fragment({ function: { arguments: piece } })));
  }
  events.push(...turn.push(`${frame({}, "tool_calls")}data: [DONE]\n\n`));
  const [{ verdict }] = turn.end().calls;
  turn.dispose();
  return { events, verdict };
}

function rebuild(events) {
  const top = {};
  for (const event of events.filter(({ type }) => type === "call_progress")) {
    const tokens = `value${event.path}`.split("/");
    const last = tokens.pop();
    const parent = tokens.reduce((value, token) => value[token], top);
    parent[last] = "append" in event ? parent[last] + event.append : event.value;
  }
  return top.value;
}

test("a call refused while it streams is denied, whatever repairs are allowed", async () => {
  const random = seeded(5);
  const seen = { early: 0, repaired: 0, allowed: 0 };
  const schemas = rounds(360, 1200);
  for (let round = 0; round < schemas; round++) {
    const tool = {
      name: "sample",
      description: "A sample.",
      effect: "read",
      inputSchema: randomInputSchema(random),
      coerce: random.chance(0.5),
    };
    const gate = await createGate({ version: 1, tools: [tool] }).catch((error) => {
      assert.match(error.problems[0].message, /object/);
    });
    for (let sample = 0; gate && sample < 12; sample++) {
      const args = randomArguments(random);
      const text = JSON.stringify(random.chance(0.05) ? JSON.stringify(args) : args);
      const context = { strict: random.chance(0.5) };
      const { events, verdict } = stream(gate, text, random, context);
      const where = JSON.stringify({ tool, context, text });

      const whole = gate.check({ name: "sample", arguments: text }, context);
      assert.equal(verdict.decision, whole.decision, where);
      if (events.some(({ type }) => type === "call_refused")) {
        assert.equal(verdict.decision, "deny", where);
        seen.early++;
      } else if (verdict.decision === "allow") {
        assert.deepEqual(rebuild(events), JSON.parse(text), where);
        seen[verdict.repairs.length > 0 ? "repaired" : "allowed"]++;
      }
    }
    gate?.dispose();
  }
  assert.ok(Math.min(...Object.values(seen)) > schemas / 12, JSON.stringify(seen));
});
