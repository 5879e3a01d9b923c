// The store that the widget and the React hook draw, without either.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ToolError } from "callgate";
import { ChatStore } from "../../../js/client/store/chat.ts";
import { call, startSite, tool } from "../../support/client.js";
import { eventually } from "../../support/endpoint.js";

const calling = (...calls) => ({ calls });
const PRICE = [{ label: "Price", value: "args.n * 10", currency: "EUR" }];

async function open(t, options) {
  const site = await startSite(t, options);
  const store = new ChatStore({ connect: (confirm) => site.connect({ confirm }) });
  const shown = () =>
    store.snapshot.entries.map(
      ({ text, state, receipt }) => text ?? (receipt ? `[${state}]` : state),
    );
  const card = () => eventually(() => store.snapshot.card);
  return { ...site, store, shown, card };
}

test("a slip that the model mends leaves a line, and a refusal that stands comes last", async (t) => {
  const rules = [{ require: "args.n != 7", message: "Not seven." }];
  const { store, shown } = await open(t, {
    tools: [tool("book", { confirm: "none", rules }), tool("look", { effect: "read" })],
    replies: [
      calling(call("book", { n: 99 })),
      calling(call("book", { n: 1 })),
      { text: "Booked." },
      calling(call("book", { n: 7 }), call("look", { n: 99 })),
      calling(call("book", { n: 7 })),
      { text: "Booked too." },
    ],
  });
  await store.send("One");
  await store.send("Seven");
  assert.deepEqual(shown(), [
    ...["One", "invalid", "[done]", "Booked."],
    ...["Seven", "denied", "invalid", "Booked too.", "[denied]"],
  ]);
});

test("a failure that a second try made good keeps its receipt, above that one", async (t) => {
  const { store, shown } = await open(t, {
    tools: [tool("book", { confirm: "none" })],
    handlers: { book: ({ n }) => (n === 1 ? Promise.reject(new ToolError("Taken.")) : {}) },
    replies: [calling(call("book", { n: 1 })), calling(call("book", { n: 2 }))],
  });
  await store.send("Book");
  assert.deepEqual(shown(), ["Book", "[failed]", "[done]", "Done."]);
});

test("staff's late refusal stands where the conversation has got to, with the server's time", async (t) => {
  const { store, shown, card, endpoint } = await open(t, {
    tools: [
      tool("lend", {
        preview: PRICE,
        rules: [{ require: "false", message: "Ask.", otherwise: "staff" }],
      }),
    ],
    replies: [
      calling(call("lend", { n: 2 })),
      { text: "Asked." },
      { text: "Nine." },
      { text: "Yes!" },
    ],
  });
  const asked = store.send("Lend");
  const question = await card();
  await question.confirm(question.snapshot.preview, true);
  await asked;
  await store.send("Hours?");
  const [{ callId }] = await endpoint.staff.pending();
  const { endedAt } = await endpoint.staff.reject(callId, { by: "clerk" });
  await eventually(() => shown().includes("Yes!") && store.snapshot.status === "ready");

  assert.deepEqual(shown(), ["Lend", "Asked.", "Hours?", "Nine.", "Yes!", "[rejected]"]);
  const { at, agreed } = store.snapshot.entries.at(-1).receipt;
  assert.deepEqual([at, agreed.lines[0].value], [endedAt, 20]);
});

test("confirming during an edit waits for its check, and never accepts an unseen preview", async (t) => {
  const { store, card, runs } = await open(t, {
    tools: [tool("book", { preview: PRICE })],
    replies: [calling(call("book", { n: 1 }))],
  });
  const replied = store.send("Book");
  const shown = await card();
  const seen = shown.snapshot.preview;
  shown.edit('{"n":3}');
  assert.equal(await shown.confirm(seen, true), "preview");
  assert.equal(await shown.confirm(shown.snapshot.preview, true), "preview");
  assert.deepEqual(runs, []);

  await eventually(() => !shown.snapshot.isReading);
  await shown.confirm(shown.snapshot.preview, true);
  await replied;
  assert.deepEqual(runs, [{ name: "book", n: 3 }]);
});

test("a receipt has the server's time, however wrong the page's clock is", async (t) => {
  const site = await startSite(t, {
    tools: [tool("book"), tool("note", { confirm: "none" })],
    replies: [calling(call("book"), call("note"))],
  });
  site.network = async (_path, pass) => {
    const response = await pass();
    response.headers.set("date", "Sat, 03 Feb 2001 04:05:06 GMT");
    return response;
  };
  const store = new ChatStore({ connect: () => site.connect({ confirm: () => true }) });
  await store.send("Book");
  const days = store.snapshot.entries.flatMap(({ receipt }) => receipt?.at.slice(0, 10) ?? []);
  assert.deepEqual(days, ["2001-02-03", "2001-02-03"]);
});

test("a message is shown once when the page's own identity function throws", async (t) => {
  const site = await startSite(t, { tools: [tool("book")] });
  let identity = () => undefined;
  const store = new ChatStore({ connect: () => site.connect({ identity: () => identity() }) });
  const texts = () => store.snapshot.entries.map(({ text }) => text);
  await store.resume();

  identity = () => Promise.reject(new Error("No token."));
  await store.send("Hello");
  assert.equal(store.snapshot.error.message, "No token.");
  assert.deepEqual(texts(), ["Hello"]);

  identity = () => undefined;
  await store.retry();
  assert.deepEqual(texts(), ["Hello", "Done."]);
});

test("a receipt leaves out a line that repeats a number which the visitor typed", async (t) => {
  const policy = {
    properties: { pin: { type: "integer" } },
    askVisitor: ["pin"],
    preview: [...PRICE, { label: "PIN", value: "has(args.pin) ? args.pin : 0" }],
  };
  const { store, card } = await open(t, {
    tools: [tool("book", policy)],
    replies: [calling(call("book", { n: 1 }))],
  });
  const replied = store.send("Book");
  const shown = await card();
  await shown.edit('{"n":1,"pin":75011}');
  await shown.confirm(shown.snapshot.preview, false);
  await replied;
  const { lines } = store.snapshot.entries[1].receipt.agreed;
  assert.deepEqual(
    lines.map(({ label }) => label),
    ["Price"],
  );
});
