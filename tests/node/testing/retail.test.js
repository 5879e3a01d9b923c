// tau-bench's retail policy, with each of the corpus's mistakes put in it in turn.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ManifestError } from "callgate";
import { corpusRows, corpusText, needsCorpora } from "../../support/corpora.js";
import { assertReproduced, probed, withMistake } from "./support.js";

const retail = () => [
  corpusText("retail/callgate.yaml"),
  JSON.parse(corpusText("retail/cases.json")),
];

test("the sound retail manifest has no hole, and nothing goes untried", needsCorpora, async () => {
  const { holes, skipped, cases, untested } = await probed(...retail());
  assert.deepEqual([holes, skipped, cases, untested], [[], [], 7, ["list_all_product_types"]]);
});

test("each mistake is refused or found, unless it needs a case", needsCorpora, async (t) => {
  const [manifest, cases] = retail();
  const sound = await probed(manifest, cases);
  const mistakes = corpusRows("retail/mistakes.jsonl");
  const found = { load: 0, probe: 0, cases: 0 };
  for (const { title, shownBy, find, replace } of mistakes) {
    const report = await probed(withMistake(manifest, find, replace), cases).catch((error) => {
      assert.ok(error instanceof ManifestError, error);
    });
    const by = report ? (report.holes.length > 0 ? "probe" : "cases") : "load";
    found[by]++;
    assert.equal(by, shownBy, title);
    if (report) {
      assertReproduced(report, sound.gate);
    }
  }
  t.diagnostic(`Of ${mistakes.length}, ${found.load} do not load and probe finds ${found.probe}.`);
});
