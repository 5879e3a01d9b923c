// Version 7 of the AI SDK: the tests of version 6 again, and `toolApproval`.
import assert from "node:assert/strict";
import { register } from "node:module";
import { test } from "node:test";
import { startEndpoint } from "../../support/endpoint.js";
import { repairShop } from "../../support/repairs.js";
import { order, read, statuses } from "../../support/server.js";

// From here on "ai" is version 7, for the package's own import too.
register(
  `data:text/javascript,${encodeURIComponent(String.raw`
  export const resolve = (name, context, next) => next(name.replace(/^ai(?=\/|$)/, "ai-7"), context);
`)}`,
);
const { toolApproval } = await import("callgate/ai-sdk");
const { answered, call, chat, codeOf, sdk } = await import("../../support/ai-sdk.js");
await import("./ai-sdk.test.js");

const ORDER = [[call("order", { count: 2 })]];

test("these tests run on version 7", () => assert.ok(sdk.isStepCount));

for (const run of [sdk.streamText, sdk.generateText]) {
  for (const [name, approvalOf] of Object.entries({
    "callgate's": (tools) => toolApproval(tools),
    "a fixed": () => ({ order: "user-approval" }),
    "a general": () => () => "user-approval",
  })) {
    test(`${run.name}: with ${name} toolApproval, a write waits for the visitor`, async (t) => {
      const ordering = order();
      const shop = await startEndpoint(t, { tools: [ordering] });
      const options = { run, settingsFor: (tools) => ({ toolApproval: approvalOf(tools) }) };
      const { history } = await chat(shop, ORDER, options);
      assert.deepEqual(ordering.runs, []);

      const { told } = await chat(shop, [], { ...options, messages: answered(history, true) });
      assert.deepEqual(told, [{ type: "text", value: "ok" }]);
      assert.deepEqual(statuses(await shop.entries()), ["needs_confirmation", "running", "done"]);
    });
  }

  test(`${run.name}: toolApproval cannot confirm in the visitor's place`, async (t) => {
    const ordering = order();
    const shop = await startEndpoint(t, { tools: [ordering] });
    for (const status of ["approved", "not-applicable"]) {
      const settingsFor = () => ({ toolApproval: () => status });
      const { told } = await chat(shop, ORDER, { run, settingsFor, conversation: status });
      assert.match(told[0].value, /Nothing was done/);
    }
    assert.deepEqual(ordering.runs, []);
    assert.deepEqual(
      shop.errors.map(({ during }) => during),
      ["toolApproval", "toolApproval"],
    );
  });
}

test("callgate's toolApproval asks about no read, refused call or foreign tool", async (t) => {
  const shop = await startEndpoint(t, { tools: [read(), order()] });
  const { told, tools } = await chat(
    shop,
    [[call("look_up"), call("order", { count: 99 }, "c2")]],
    {
      settingsFor: (set) => ({ toolApproval: toolApproval(set) }),
    },
  );
  assert.deepEqual([told[0].value, codeOf(told[1])], ["ok", "maximum"]);
  assert.deepEqual(Object.keys(toolApproval({ ...tools, own: {} })), ["look_up", "order"]);
});

test("a request's reason is the preview, which the model never sees and which must hold", async (t) => {
  const { tools, booked, setPrice } = repairShop();
  const shop = await startEndpoint(t, { tools });
  const settingsFor = (set) => ({ toolApproval: toolApproval(set, { language: "fr" }) });
  const { history } = await chat(shop, [[call("repair", { hour: 9 })]], { settingsFor });
  const request = history.at(-1).content.find(({ type }) => type === "tool-approval-request");
  assert.equal(request.reason, "Prix\u00a0: 40,00\u00a0€");

  setPrice(400);
  const { told, prompt } = await chat(shop, [], { settingsFor, messages: answered(history, true) });
  assert.deepEqual([codeOf(told[0]), booked()], ["confirmation", []]);
  assert.doesNotMatch(JSON.stringify(prompt), /Prix/);
});
