// tau-bench's retail policy, with typed records, on writes whose breaches are model-labelled.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createGate } from "callgate";
import { project } from "../../support/command.js";
import { corpusRows, needsCorpora } from "../../support/corpora.js";
import { lookupIn, manifestOf, retailText, retailWrites } from "../../support/retail.js";

test(
  "each retail write is decided as labelled, with its sum and no fault",
  needsCorpora,
  async () => {
    const gate = await createGate(manifestOf(retailText()));
    for (const write of retailWrites()) {
      const lookup = lookupIn(write.records);
      const context = { audience: "customer", user: { id: write.user } };
      const verdict = gate.check(write, { ...context, lookup });
      assert.equal(verdict.decision, write.breaks.length > 0 ? "deny" : "confirm", write.id);
      assert.equal(verdict.faults, undefined, write.id);
      const amount = verdict.preview?.lines.find(({ currency }) => currency);
      if (verdict.decision === "confirm" && write.money !== null) {
        assert.equal(
          amount.label === "Refund" ? -amount.value : amount.value,
          write.money,
          write.id,
        );
      }

      const inRounds = await gate.check(write, {
        ...context,
        lookup: async (...asked) => lookup(...asked),
      });
      assert.deepEqual({ ...inRounds }, { ...verdict }, write.id);
    }
  },
);

test(
  "each mistake that types can show is one error, within what was mistyped",
  needsCorpora,
  async (t) => {
    const text = retailText();
    const site = project(t);
    for (const { shownBy, title, find, replace } of corpusRows("retail/mistakes.jsonl")) {
      const changed = text.replace(find, () => replace);
      if (shownBy !== "load") {
        (await createGate(manifestOf(changed))).dispose();
        continue;
      }
      site.write("callgate.yaml", changed);
      const { problems } = (await site.json("lint")).value;
      assert.equal(problems.length, 1, title);
      const [{ line, column, severity }] = problems;
      const offset = changed.split("\n", line - 1).join("\n").length + column;
      // A key that was taken out is reported at the start of its tool.
      const start = replace ? text.indexOf(find) : changed.lastIndexOf("name:", text.indexOf(find));
      assert.equal(severity, "error", title);
      assert.ok(offset >= start && offset <= start + replace.length, `${title}: ${line}:${column}`);
    }
  },
);
