// An owner who never runs `lint` still hears of a policy that shows one customer another's records.
import assert from "node:assert/strict";
import { test } from "node:test";
import { startEndpoint } from "../../support/endpoint.js";
import { turnsShop } from "../../support/turns.js";

test("createEndpoint warns of a record that no rule relates to the caller", async (t) => {
  const { mock } = t.mock.method(process, "emitWarning", () => {});
  const warnings = () =>
    mock.calls.map((call) => call.arguments).filter(([, how]) => how?.type === "CallgateWarning");
  const { manifest, handlers } = turnsShop();
  await startEndpoint(t, { manifest, handlers });
  assert.deepEqual(warnings(), []);

  manifest.tools.find(({ name }) => name === "return_items").rules.shift();
  await startEndpoint(t, { manifest, handlers });
  const [[message, { code }], ...others] = warnings();
  assert.match(message, /"return_items" shows a record of "get_order" that no rule relates/);
  assert.deepEqual([code, others], ["unguarded_record", []]);
});
