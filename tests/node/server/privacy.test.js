import assert from "node:assert/strict";
import { test } from "node:test";
import { format } from "node:util";
import { dump } from "../../support/databases.js";
import { startEndpoint } from "../../support/endpoint.js";
import { objectOf, read, testOnBoth, times, tool } from "../../support/server.js";

const PHONE = "0612345678";
const TEXT = { type: "string" };

function booking(policy) {
  const riders = { type: "array", items: objectOf({ size: TEXT, phone: TEXT }, []) };
  return tool("book", {
    inputSchema: objectOf({ day: TEXT, phone: TEXT, riders }, ["day"]),
    personal: ["/phone", "/riders/*/phone"],
    ...policy,
  });
}

test("a refusal masks a personal value that is under the wrong name", async (t) => {
  const shop = await startEndpoint(t, { tools: [booking()] });
  const visitor = await shop.visit();
  const misplaced = [
    ...["Phone", "a/b~", "*", "", "__proto__", "\0", "\ud800"].map((key) => ({ [key]: PHONE })),
    { details: { phone: PHONE } },
    { riders: [{ size: "M" }, { mobile: PHONE }] },
    { riders: { first: { mobile: PHONE } } },
    { day: [PHONE] },
  ];
  const calls = [...misplaced.map((args) => ["book", args]), ["boook", { phone: PHONE }]];
  for (const [name, args] of calls) {
    const body = { key: "report", name, arguments: JSON.stringify(args), status: "denied" };
    await visitor.request("POST", "/reports", body);
    await visitor.call(name, args);
  }
  await visitor.run("book", { day: "Monday" }, { day: "Monday", mobile: PHONE });

  const masked = await shop.entries({ personal: false });
  assert.doesNotMatch(JSON.stringify(masked), new RegExp(PHONE));
  assert.equal(masked.at(-1).arguments, '{"day":"Monday","mobile":"[hidden]"}');
  assert.match(masked.at(-1).problems[0].message, /"mobile" is not allowed/);
  assert.equal((await shop.entries({ text: PHONE })).length, calls.length * 2 + 1);
});

test("a refusal is shown whole where no tool has personal values", async (t) => {
  const shop = await startEndpoint(t, { tools: [booking({ personal: [] })] });
  const visitor = await shop.visit();
  await visitor.call("book", { size: "M" });
  await visitor.call("boook", { size: "M" });

  const shown = (await shop.entries({ personal: false })).map((entry) => entry.arguments);
  assert.deepEqual(shown, ['{"size":"M"}', '{"size":"M"}']);
});

testOnBoth("a text search finds only what its reader is shown", async (start) => {
  const shop = await start({ tools: [booking()] });
  const visitor = await shop.visit();
  await visitor.call("book", { day: "Été 0612" });
  // More than the database is asked for at once.
  await times(210, (index) =>
    visitor.call("book", { day: `day ${index}`, phone: PHONE }, `k${index}`),
  );
  const { journal } = shop.endpoint;
  const found = async (search) => (await journal.search(search)).map(({ seq }) => seq);

  assert.deepEqual(await found({ text: PHONE }), []);
  assert.deepEqual(await found({ text: "0612", limit: 1 }), [1]);
  assert.deepEqual(await found({ text: "0612", limit: 2, personal: true }), [211, 210]);
  assert.deepEqual(await found({ text: '"day":"éTÉ' }), [1]);
  assert.deepEqual(await found({ text: "ôtô" }), []);
  assert.equal((await journal.export({ text: PHONE }).next()).done, true);
});

test("the default log has an exception without its personal values or its members", async (t) => {
  const log = t.mock.method(console, "error", () => {});
  function execute({ phone }) {
    throw Object.assign(new Error(`No line at ${phone}.`), {
      headers: { authorization: "sesame" },
    });
  }
  const shop = await startEndpoint(t, { tools: [booking({ execute })], onError: undefined });
  await (await shop.visit()).run("book", { day: "Monday", phone: PHONE });

  const written = log.mock.calls.map((call) => format(...call.arguments)).join();
  assert.match(written, /tool book failed.*No line at \[hidden\].*privacy\.test\.js/s);
  assert.doesNotMatch(written, new RegExp(`${PHONE}|sesame`));
});

test("what is stored of a refusal does not grow with its repairs", async (t) => {
  const lists = { type: "array", items: { type: "integer" } };
  const inputSchema = { type: "object", additionalProperties: lists, required: ["missing"] };
  const shop = await startEndpoint(t, { tools: [read({ inputSchema, coerce: true })] });
  const visitor = await shop.visit();
  await visitor.call("functions.look_up", { sizes: Array(20_000).fill("1") });
  await visitor.call("look_up", { ["k".repeat(50_000)]: ["1", "2"] });

  const [{ repairs }] = await shop.entries();
  assert.deepEqual(
    repairs.map(({ code }) => code),
    ["tool_name", ...Array(10).fill("coerced")],
  );
  assert.ok((await dump(shop.database)).length < 20_000);
});

test("contact details that no pointer names, and a result's personal values, are masked", async (t) => {
  const customer = { name: "Ada Quill", email: "ada@shop.test", orders: 2 };
  const { visit, entries } = await startEndpoint(t, {
    manifest: { tools: [{ builtin: "handover" }, { builtin: "unanswered" }] },
    tools: [read({ personal: ["/result/name"], execute: () => customer })],
  });
  const visitor = await visit();
  assert.deepEqual((await visitor.call("look_up")).result, customer);
  await visitor.call("handover", { summary: "A refund", reason: "Quill is upset" });
  await visitor.call("unanswered", { question: "Is ada@shop.test or 06 12 34 56 78 on file?" });

  const [found, handover, unanswered] = await entries({ status: "done", personal: false });
  assert.deepEqual(found.result, { name: "[hidden]", email: "[hidden]", orders: 2 });
  assert.doesNotMatch(handover.arguments, /Quill/);
  assert.equal(JSON.parse(unanswered.arguments).question, "Is [hidden] or [hidden] on file?");
  for (const phone of ["0612345678", "(415) 555-0132", "415.555.0132", "1-800-555-0199"]) {
    await visitor.call("unanswered", { question: `Ring ${phone}, about order 4155550132.` });
    const { arguments: text } = (await entries({ personal: false })).at(-1);
    assert.equal(JSON.parse(text).question, "Ring [hidden], about order 4155550132.");
  }
  assert.deepEqual(await entries({ text: "ada@shop.test", personal: false }), []);
  assert.equal((await entries({ text: "ada@shop.test" })).length, 3);
});
