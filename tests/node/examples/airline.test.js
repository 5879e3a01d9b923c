// examples/airline, against the writes that a model asked for in tau-bench's conversations.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createGate } from "callgate";
import {
  AIRLINE_NOW,
  airlineManifest,
  airlineReads,
  airlineWrites,
  callerOf,
  expectedChange,
} from "../../support/airline.js";
import { needsCorpora } from "../../support/corpora.js";

const gate = await createGate(await airlineManifest());

function verdictOn(write) {
  const reads = airlineReads(write);
  const lookup = (tool, args) => reads[tool](args);
  return gate.check(write, { ...callerOf(write), now: AIRLINE_NOW, lookup });
}

const ids = (writes) => writes.map(({ id }) => id);

test(
  "exactly the writes that break the policy, or that the airline rejected, are refused",
  needsCorpora,
  () => {
    const writes = airlineWrites();
    const refused = writes.filter((write) => verdictOn(write).decision === "deny");
    assert.deepEqual(
      ids(refused),
      ids(writes.filter(({ breaks, ran }) => breaks.length > 0 || !ran)),
    );
    assert.equal(refused.filter(({ breaks }) => breaks.length > 0).length, 43);
    assert.equal(refused.length, 49);
    for (const write of refused) {
      assert.notEqual(verdictOn(write).problems[0].code, "lookup_failed", write.id);
    }
  },
);

test("another customer's reservation is refused as one that does not exist", needsCorpora, () => {
  const write = airlineWrites().find(({ name, ran }) => name === "cancel_reservation" && ran);
  const missing = verdictOn({ ...write, arguments: { reservation_id: "NOSUCH" } });
  assert.equal(missing.decision, "deny");
  assert.deepEqual(verdictOn({ ...write, user: "someone_else" }).problems, missing.problems);
});

test("a flight change's preview has the route and the price of the records", needsCorpora, () => {
  const changes = airlineWrites().filter(
    ({ name, ran, breaks }) => name === "update_reservation_flights" && ran && breaks.length === 0,
  );
  assert.equal(changes.length, 36);
  for (const write of changes) {
    assert.deepEqual(
      verdictOn(write).preview.lines.map(({ label, value }) => [label.en, value]),
      expectedChange(write),
      write.id,
    );
  }
});
