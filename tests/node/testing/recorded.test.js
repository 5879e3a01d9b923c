// False alarms: each recorded write that a sound manifest accepts is a case, and probing finds nothing.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { AIRLINE_NOW, airlineWrites, callerOf } from "../../support/airline.js";
import { corpusRows, corpusText, needsCorpora } from "../../support/corpora.js";
import { rounds } from "../../support/soak.js";
import { probed } from "./support.js";

const listed = (records, argumentsOf) =>
  Object.entries(records).map(([key, result]) => ({ arguments: argumentsOf(key), result }));

/** The rows do not say what a write changes, so repeats are not tried. */
async function assertClean(t, manifest, writes, recordsOf) {
  const sound = writes.filter(({ breaks }) => breaks.length === 0);
  const stride = rounds(8, 1);
  const cases = sound
    .filter((_, index) => index % stride === 0)
    .map((write) => {
      const { name, arguments: args } = write;
      const given = { name, arguments: args, ...callerOf(write), records: recordsOf(write) };
      return { ...given, now: AIRLINE_NOW, expect: "confirm", repeatable: true };
    });
  const report = await probed(manifest, cases);
  assert.deepEqual(
    report.findings.map(({ message }) => message),
    [],
  );
  assert.ok(report.cases > cases.length / 2);
  t.diagnostic(`${report.trials} trials from ${report.cases} cases`);
}

test("the retail writes raise no alarm", needsCorpora, (t) =>
  assertClean(
    t,
    corpusText("retail/callgate.yaml"),
    corpusRows("retail/writes.jsonl"),
    ({ records }) => ({
      get_user_details: listed(records.users, (id) => ({ user_id: id })),
      get_order_details: listed(records.orders, (id) => ({ order_id: id })),
      get_product_details: listed(records.products, (id) => ({ product_id: id })),
    }),
  ),
);

test("the airline's writes raise no alarm", needsCorpora, (t) => {
  const manifest = readFileSync(
    new URL("../../../examples/airline/callgate.yaml", import.meta.url),
    "utf8",
  );
  return assertClean(t, manifest, airlineWrites(), ({ user, records }) => ({
    get_customer: listed({ [user]: records.user }, (id) => ({ id })),
    get_reservation: listed(records.reservations, (id) => ({ id })),
    get_flight: listed(records.flights, (key) => ({
      flight_number: key.split(" ")[0],
      date: key.split(" ")[1],
    })),
  }));
});
