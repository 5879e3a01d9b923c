// Each file of businesses/ has a sound manifest, its cases, and mistakes: some text, what replaces
// it, and all the holes that probe should then find.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { assertReproduced, fromYaml, passes, probed, withMistake } from "./support.js";

const folder = new URL("businesses/", import.meta.url);

for (const file of readdirSync(folder)) {
  const { manifest, cases, mistakes } = fromYaml(readFileSync(new URL(file, folder), "utf8"));
  const sound = await probed(manifest, cases);

  test(`${file}: the sound manifest passes its cases, and raises no alarm`, () => {
    assert.deepEqual(
      cases.filter((each) => !passes(sound.gate, each)),
      [],
    );
    assert.deepEqual(
      sound.findings.map(({ message }) => message),
      [],
    );
    assert.equal(sound.cases, cases.length);
  });

  for (const [find, replace, ...holes] of mistakes) {
    test(`${file}: "${replace}" for "${find}" gives ${holes.join(" and ")}`, async () => {
      const report = await probed(withMistake(manifest, find, replace), cases);
      assert.deepEqual(report.holes, holes);
      assertReproduced(report, sound.gate);
    });
  }
}

const RENTALS = `tools:
  - { name: get_rental, description: A rental., effect: read, audiences: [], inputSchema: &ref { properties: { ref: { type: integer } } } }
  - name: extend
    description: Extend it.
    inputSchema: *ref
    rules: [{ require: "lookup('get_rental', args).open", message: Closed. }]
  - { name: refund_fuel, description: Refund fuel., inputSchema: *ref }`;

function rentalCases(rental) {
  const call = { arguments: { ref: 12 }, user: { id: 7 }, expect: "confirm" };
  const records = { get_rental: [{ result: { open: true, ...rental } }] };
  return [
    { name: "extend", ...call, records },
    { name: "refund_fuel", ...call },
  ];
}

test("a write with no rule is found through the records of the user's other cases", async () => {
  for (const rental of [
    { hirer: 7 },
    { kunde: 7 },
    { shared_with: [3, 7] },
    { customer: { id: "7" } },
  ]) {
    const { holes } = await probed(RENTALS, rentalCases(rental));
    assert.deepEqual(holes, ["stranger extend", "stranger refund_fuel"]);
  }
});

test("a count or a thing that equals a small id is no owner, and that is told", async () => {
  const { holes, skipped } = await probed(
    RENTALS,
    rentalCases({ id: 7, days: 7, price: 7, bay: 7 }),
  );
  assert.deepEqual(holes, []);
  assert.match(skipped[0].message, /^Nothing in the case says/);
});

test("a hole that rests on a small id says how to rule out chance", async () => {
  const { findings } = await probed(RENTALS, rentalCases({ axle: 7 }));
  assert.match(findings[0].mend, /\.axle == user\.id`\. If both are 7 only by chance/);
});

test("a finding's case leaves out the records that have nothing to do with it", async () => {
  const rental = (ref) => ({ arguments: { ref }, result: { open: true, hirer: `hirer-${ref}` } });
  const records = { get_rental: Array.from({ length: 2000 }, (_, ref) => rental(ref)) };
  const given = { name: "extend", arguments: { ref: 12 }, user: { id: "hirer-12" }, records };
  const { findings } = await probed(RENTALS, [{ ...given, expect: "confirm" }]);
  assert.deepEqual(findings[0].case.records, { get_rental: [rental(12)] });
});
