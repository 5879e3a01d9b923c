// Probes a manifest in this process, as it is or with one mistake put in it.
import assert from "node:assert/strict";
import { createGate, parseJson } from "callgate";
import { convertYaml } from "callgate/convert";
import { decide, meets, partsOf } from "../../../js/testing/case.ts";
import { caseLines } from "../../../js/testing/case-text.ts";
import { probe } from "../../../js/testing/probe/probe.ts";

export const fromYaml = (text) => parseJson(convertYaml(text));

export function withMistake(manifest, find, replace) {
  assert.ok(manifest.includes(find), `The manifest has no "${find}".`);
  return manifest.replace(find, () => replace);
}

export async function probed(manifest, cases) {
  const gate = await createGate(convertYaml(manifest));
  const report = probe(gate, cases);
  const holes = report.findings.map(({ code, tool }) => `${code} ${tool}`);
  return { ...report, gate, holes };
}

export function passes(gate, given) {
  const { situation, expected } = partsOf(given);
  return meets(decide(gate, situation), expected);
}

/** Each finding's case, once printed and read back, fails with the hole and passes without it. */
export function assertReproduced({ findings, gate }, soundGate) {
  for (const finding of findings) {
    const [pasted] = fromYaml(caseLines(finding.case).join("\n"));
    assert.equal(passes(gate, pasted), false, finding.message);
    const { decision, escalation, problems } = decide(soundGate, partsOf(pasted).situation);
    assert.ok(decision === pasted.expect || escalation, finding.message);
    assert.ok(!problems.some(({ code }) => code === "lookup_failed"), finding.message);
  }
}
