// A property: whatever goes wrong with one message, the next one is answered.
import assert from "node:assert/strict";
import { describe } from "node:test";
import { call, collect, endOf, newStorage, startSite, textOf, tool } from "../../support/client.js";
import { FORBIDDEN, faultyProvider } from "../../support/faulty-provider.js";
import { shortenRetries } from "../../support/pauses.js";
import { FORMATS } from "../../support/provider-streams.js";
import { seeded } from "../../support/random.js";
import { soak } from "../../support/soak.js";

shortenRetries();

const MESSAGES = 200;
const WINDOW = 6000;
const properties = { id: { type: "integer" } };
const tools = [tool("look", { properties, effect: "read" }), tool("book", { properties })];

const LONG = "This answer will never reach its end, however long it may go on for.";

/** What the model does in place of its answer, what the visitor adds, and how the reply may end. */
const FAULTS = {
  overload: { reply: { fault: "overload" }, ends: ["model", "rate_limited"] },
  filter: { added: FORBIDDEN, ends: ["filtered"] },
  "oversized message": { added: "x".repeat(WINDOW), ends: ["too_large"] },
  "empty turn": { reply: {}, ends: ["model"] },
  "token cap": { reply: { text: LONG, cutOff: true }, ends: ["truncated"] },
  "early end": { reply: { text: LONG, fault: "early end" }, ends: ["truncated", "model"] },
  drop: { reply: { text: LONG, fault: "drop" }, ends: ["offline", "truncated", "model"] },
  stop: { reply: { text: LONG, fault: "silence" }, ends: ["stopped"] },
};

describe("a long conversation", { concurrency: true }, () => {
  for (const [seed, format] of FORMATS.entries()) {
    soak(`${format}: after any fault in ${MESSAGES} messages, the next is answered`, async (t) => {
      const random = seeded(seed + 1);
      /** The model's turns for the present message. It repeats the last one. */
      let script;
      const next = () => (script.length > 1 ? script.shift() : script[0]);
      const provider = faultyProvider(format, { next, window: WINDOW });
      const site = await startSite(t, {
        tools,
        model: { format, name: "gpt-test", fetch: provider },
        serverLimits: { modelPerMinute: 10_000, modelPerDay: 10_000 },
      });
      const options = { storage: newStorage(), confirm: () => random.chance(0.7) };
      let client = await site.connect(options);
      const met = new Set();
      let name;

      for (let id = 0; id < MESSAGES; id++) {
        name = !name && random.chance(0.5) ? random.pick(Object.keys(FAULTS)) : undefined;
        const answer = { text: `Answer ${id}.` };
        const { reply = answer, added = "", ends = ["complete"] } = FAULTS[name] ?? {};
        const calls = random.chance(0.3) ? [call("look", { id }), call("book", { id })] : [];
        script = calls.length > 0 ? [{ calls }, reply] : [reply];

        const stop = new AbortController();
        const events = await collect(
          client.chat(`Message ${id}. ${added}`, { signal: stop.signal }),
          ({ type }) => name === "stop" && type === "text" && stop.abort(),
        );
        assert.deepEqual(provider.broken, [], `message ${id}`);
        assert.ok(ends.includes(endOf(events)), `message ${id}, ${name}: ${endOf(events)}`);
        met.add(name);

        if (!name) {
          assert.equal(textOf(events), answer.text);
          assert.ok(provider.took.at(-1).includes(`Message ${id}.`));
        } else if (!added && random.chance(0.3)) {
          script = [answer];
          await collect(client.retry());
          const [before, last] = (await client.transcript()).slice(-2);
          // What the visitor stopped stays, and what broke off is replaced.
          assert.deepEqual(
            [before.type === "assistant", last.text],
            [name === "stop", answer.text],
            name,
          );
        }
        if (random.chance(0.05)) {
          await client.close();
          client = await site.connect(options);
        }
      }

      assert.equal(met.size, Object.keys(FAULTS).length + 1);
      assert.ok(provider.overflows > MESSAGES / 10);
      const booked = site.runs.filter((run) => run.name === "book").map(({ id }) => id);
      assert.deepEqual(booked, [...new Set(booked)]);
    });
  }
});
