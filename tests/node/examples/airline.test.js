// examples/airline, through the endpoint, against the writes that a model asked for in tau-bench.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  AIRLINE_NOW,
  airlineManifest,
  airlineReads,
  airlineWrites,
  callerOf,
  expectedChange,
} from "../../support/airline.js";
import { needsCorpora } from "../../support/corpora.js";
import { startEndpoint } from "../../support/endpoint.js";

/** Gives a function that puts a write to the endpoint, with the records as they stood for it. */
async function startAirline(t) {
  t.mock.timers.enable({ apis: ["Date"], now: AIRLINE_NOW });
  const manifest = await airlineManifest();
  let reads;
  const handlers = manifest.tools.map(({ name, effect }) => [
    name,
    (args) => (effect === "read" ? reads[name](args) : assert.fail("No card was confirmed.")),
  ]);
  const limits = { sessionsPerMinute: 1000 };
  const { endpoint } = await startEndpoint(t, {
    manifest,
    handlers: Object.fromEntries(handlers),
    limits,
  });

  return async (write) => {
    reads = airlineReads(write);
    const session = await endpoint.openSession(callerOf(write));
    const outcome = await session.submit({ name: write.name, arguments: write.arguments });
    // An open card would answer for the same write in a later conversation.
    if (outcome.status === "needs_confirmation") {
      await session.decline(outcome.key);
    }
    return outcome;
  };
}

test(
  "the endpoint refuses exactly the writes that break the policy or that the airline rejected",
  needsCorpora,
  async (t) => {
    const submit = await startAirline(t);
    const counts = { breaking: 0, rejected: 0, sound: 0 };
    for (const write of airlineWrites()) {
      const kind = write.breaks.length > 0 ? "breaking" : write.ran ? "sound" : "rejected";
      const { status, problems } = await submit(write);
      assert.equal(status, kind === "sound" ? "needs_confirmation" : "denied", write.id);
      // One booking has more means of payment than the schema takes.
      assert.match(problems?.[0].code ?? "rule", /^(rule|maxItems)$/, write.id);
      counts[kind]++;
    }
    assert.deepEqual(counts, { breaking: 43, rejected: 6, sound: 74 });
  },
);

test(
  "another customer's reservation is refused as one that does not exist",
  needsCorpora,
  async (t) => {
    const submit = await startAirline(t);
    const write = airlineWrites().find(({ name, ran }) => name === "cancel_reservation" && ran);
    const missing = await submit({ ...write, arguments: { reservation_id: "NOSUCH" } });
    assert.equal(missing.status, "denied");
    assert.deepEqual((await submit({ ...write, user: "someone_else" })).problems, missing.problems);
  },
);

test(
  "a flight change's card has the route and the price of the records",
  needsCorpora,
  async (t) => {
    const submit = await startAirline(t);
    const changes = airlineWrites().filter(
      ({ name, ran, breaks }) =>
        name === "update_reservation_flights" && ran && breaks.length === 0,
    );
    assert.equal(changes.length, 36);
    for (const write of changes) {
      const { lines } = (await submit(write)).preview;
      const shown = lines.filter(({ label, currency }) => currency || label.en === "Flights");
      assert.deepEqual(
        shown.map(({ label, value }) => [label.en, value]),
        expectedChange(write),
        write.id,
      );
    }
  },
);
