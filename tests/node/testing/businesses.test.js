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
