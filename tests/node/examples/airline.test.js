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
import { cardOf } from "../../support/turns.js";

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

/** A customer of the recorded writes, with records that `change` may alter first. */
async function customerOf(t, holds, change = () => {}) {
  t.mock.timers.enable({ apis: ["Date"], now: AIRLINE_NOW });
  const write = airlineWrites().find((row) => row.ran && row.breaks.length === 0 && holds(row));
  const args = JSON.parse(write.arguments);
  change(write.records.reservations[args.reservation_id], args, write.records);
  const manifest = await airlineManifest();
  const writes = Object.fromEntries(manifest.tools.map(({ name }) => [name, () => "done"]));
  const site = await startEndpoint(t, {
    manifest,
    handlers: { ...writes, ...airlineReads(write) },
  });
  return () => cardOf(site, write.name, args, callerOf(write));
}

test("a trip gets one certificate", needsCorpora, async (t) => {
  const ask = await customerOf(t, ({ name }) => name === "send_certificate");
  assert.equal((await (await ask()).confirm()).status, "done");
  assert.match((await ask()).problems[0].message, /has had its certificate/);
});

test("a cancelled trip is not refunded again", needsCorpora, async (t) => {
  const cancel = (trip) => Object.assign(trip, { status: "cancelled" });
  const ask = await customerOf(t, ({ name }) => name === "cancel_reservation", cancel);
  assert.match((await ask()).problems[0].message, /has been cancelled/);
});

test("a round trip cannot be changed so that it ends elsewhere", needsCorpora, async (t) => {
  const isRoundTrip = ({ name, arguments: text, records }) => {
    const trip = records.reservations[JSON.parse(text).reservation_id];
    const isChange = name === "update_reservation_flights";
    return isChange && trip.flight_type === "round_trip" && trip.cabin !== "basic_economy";
  };
  const ask = await customerOf(t, isRoundTrip, (_, args) => args.flights.pop());
  assert.match((await ask()).problems[0].message, /kind of trip cannot change/);
});
