// useCallgate under StrictMode, rendered on a server and then hydrated.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { useCallgate } from "callgate/react";
import { build } from "esbuild";
import { createElement } from "react";
import { renderToString } from "react-dom/server";
import { root } from "../../scripts/lib/shell.js";
import { launchBrowser, serveSite, visit } from "../support/browser.js";
import { eventually, startEndpoint } from "../support/endpoint.js";
import { IDENTITY_SECRET, inSeconds, signed } from "../support/identity.js";
import { startProvider } from "../support/providers.js";
import { repairShop } from "../support/repairs.js";
import { order } from "../support/server.js";

const browser = await launchBrowser();
after(() => browser.close());

/** Runs on both sides. In the page, `chat` is what the hook gave at the last render. */
function Probe({ identity }) {
  globalThis.chat = useCallgate({ endpoint: "/api", identity });
  return createElement("p", null, globalThis.chat.status);
}

const { outputFiles } = await build({
  stdin: {
    resolveDir: root,
    contents: `
      import { createElement, StrictMode } from "react";
      import { flushSync } from "react-dom";
      import { hydrateRoot } from "react-dom/client";
      import { useCallgate } from "callgate/react";
      ${Probe}
      const tree = (props) => createElement(StrictMode, null, props && createElement(Probe, props));
      const app = hydrateRoot(document.querySelector("main"), tree({}));
      globalThis.render = (props) => flushSync(() => app.render(tree(props)));`,
  },
  bundle: true,
  format: "esm",
  write: false,
});

const ORDERING = { calls: [{ name: "order", arguments: { count: 2 } }] };

async function open(t, replies, options) {
  const provider = await startProvider("openai-chat", replies);
  t.after(provider.close);
  const ordering = order({ title: { en: "Order?", fr: "Commander ?" } });
  const shop = await startEndpoint(t, {
    basePath: "/api",
    tools: [ordering],
    identitySecret: IDENTITY_SECRET,
    model: { format: "openai-chat", name: "test", url: provider.url },
    ...options,
  });
  const outage = { isOn: false };
  const site = await serveSite({
    files: {
      "/": `<!doctype html><html lang="fr"><main>${renderToString(createElement(Probe))}</main>
        <script type="module" src="/dist/app.js"></script>`,
      "/dist/app.js": outputFiles[0].text,
    },
    fetch: (request) =>
      outage.isOn ? new Response("{}", { status: 500 }) : shop.endpoint.fetch(request),
  });
  t.after(site.close);
  const visitor = await visit(browser, site.url);
  t.after(visitor.close);
  const { page } = visitor;

  /** The hook's values once it has this status, and `holds` is true of them. */
  const when = (status, holds = () => true) =>
    eventually(async () => {
      const state = JSON.parse(await page.evaluate("JSON.stringify(globalThis.chat ?? {})"));
      const texts = state.messages?.map(({ text }) => text);
      return state.status === status && holds({ ...state, texts }) && { ...state, texts };
    });
  await when("ready");
  return { ...visitor, when, outage, provider, shop, runs: ordering.runs };
}

test("a call is edited and confirmed once, with one session and no warning", async (t) => {
  const { page, when, runs, requests, messages } = await open(t, [
    { text: "Certainly.", ...ORDERING },
    { text: "Ordered." },
  ]);
  await page.evaluate("void chat.send('Two, please')");
  const { card, calls } = await when("waiting");
  assert.deepEqual([card.title, card.args], ["Commander ?", { count: 2 }]);
  assert.deepEqual([calls.length, calls[0].after], [1, 1]);

  await page.evaluate("chat.card.edit({ count: 99 })");
  await when("waiting", (state) => state.card.problems[0]?.code === "maximum");
  await page.evaluate("chat.card.edit({ count: 3 })");
  await when("waiting", (state) => state.card.problems.length === 0);
  await page.evaluate("{ const { confirm } = chat.card; confirm(new Event('click')); confirm() }");

  const ended = await when("ready");
  assert.deepEqual(ended.texts, ["Two, please", "Certainly.", "Ordered."]);
  assert.deepEqual([ended.calls[0].status, ended.card], ["done", undefined]);
  assert.deepEqual(
    runs.map(({ args }) => args),
    [{ count: 3 }],
  );
  assert.equal(requests.filter((url) => url.endsWith("/sessions")).length, 1);
  assert.deepEqual(
    messages.filter((text) => !text.startsWith("info")),
    [],
  );
});

test("a waiting card survives an unmount and a reload, and stop declines it", async (t) => {
  const { page, when, runs } = await open(t, [ORDERING]);
  await page.evaluate("void chat.send('Two, please')");
  await when("waiting");
  await page.evaluate("render()");
  await page.locator("p").waitFor({ state: "detached" });
  await page.evaluate("chat = undefined; render({})");
  await when("waiting");
  await page.reload();
  await when("waiting");

  await page.evaluate("chat.stop()");
  const { card, calls } = await when("stopped");
  assert.deepEqual([card, calls[0].status, runs], [undefined, "declined", []]);
  await page.evaluate("chat.reset()");
  await when("ready", ({ texts }) => texts.length === 0);
});

test("a guest verifies an address through the hook, and signs out", async (t) => {
  const sent = [];
  const tools = [{ builtin: "verify", execute: (message) => sent.push(message) }];
  const email = "guest@example.com";
  const { page, when } = await open(
    t,
    [{ calls: [{ name: "verify", arguments: { email } }] }, { text: "Hello." }],
    { tools },
  );
  await page.evaluate("void chat.send('My order')");
  await when("waiting");
  await page.evaluate("chat.card.confirm()");
  await when("waiting", ({ card }) => card.codeSentTo === email);
  await page.evaluate((typed) => globalThis.chat.card.confirm({ arguments: typed }), sent[0]);
  await when("ready", ({ isGuest, calls }) => isGuest && calls[0].status === "done");
  await page.evaluate("chat.signOut()");
  await when("ready", ({ isGuest, texts }) => !isGuest && texts.length === 0);
});

test("retry sends a message that an outage lost, once", async (t) => {
  const { page, when, outage, provider } = await open(t, [{ text: "Hello." }]);
  outage.isOn = true;
  await page.evaluate("chat.send('Hi')");
  await when("error", ({ error }) => error.code === "endpoint");
  outage.isOn = false;
  await page.evaluate("chat.retry()");
  assert.deepEqual((await when("ready")).texts, ["Hi", "Hello."]);
  assert.equal(provider.requests.length, 1);
});

test("a renewed identity goes on with the reply, and none ends the conversation", async (t) => {
  const { page, when } = await open(t, [{ text: "One." }, { text: "Two." }]);
  const signIn = (claims) =>
    page.evaluate((identity) => render({ identity }), claims && signed({ sub: "ann", ...claims }));
  await signIn({});
  await page.evaluate("chat.send('First')");
  await signIn({ exp: inSeconds(-1) });
  await page.evaluate("chat.send('Second')");
  await when("error", ({ error }) => error.code === "identity");

  await signIn({ exp: inSeconds(900) });
  const renewed = await when("ready", ({ texts }) => texts.includes("Two."));
  assert.deepEqual(renewed.texts, ["First", "One.", "Second", "Two."]);
  await signIn(undefined);
  await when("ready", ({ texts }) => texts.length === 0);
});

test("the card has the preview and choices, and a price that changed is asked again", async (t) => {
  const { tools, booked, setPrice } = repairShop();
  const replies = [{ calls: [{ name: "repair", arguments: { hour: 9 } }] }];
  const { page, when } = await open(t, replies, { tools });
  const costing = (text) => when("waiting", ({ card }) => card.lines[0]?.values[0] === text);
  await page.evaluate("void chat.send('A repair, please')");
  const { card } = await costing("40,00\u00a0€");
  assert.deepEqual([card.lines[0].label, card.choices["/hour"][1].label], ["Prix", "Evening"]);

  await page.evaluate("chat.card.edit({ hour: 18 })");
  await costing("50,00\u00a0€");
  setPrice(400);
  await page.evaluate("globalThis.stale = chat.card; stale.confirm()");
  const again = await costing("410,00\u00a0€");
  assert.deepEqual([again.card.changed.lines[0].value, again.card.args], [50, { hour: 18 }]);

  // The second click of a double click lands on the card that was shown.
  await page.evaluate("stale.confirm()");
  await costing("410,00\u00a0€");
  assert.deepEqual(booked(), []);
  await page.evaluate("chat.card.confirm()");
  await when("ready");
  assert.deepEqual(booked(), [{ hour: 18 }]);
});

test("confirm waits for an edit, and the hook gives the escalation, the view and the receipt", async (t) => {
  const tool = order({
    rules: [{ require: "args.count < 3", message: "Ask us.", otherwise: "staff" }],
    preview: [{ label: "Price", value: 40, currency: "EUR" }],
    view: [{ label: "Order", value: "{'text': string(args.count), 'url': '/orders'}" }],
  });
  const replies = [{ calls: [{ name: "order", arguments: { count: 3 } }] }, { text: "Ordered." }];
  const { page, when } = await open(t, replies, { tools: [tool] });
  await page.evaluate("void chat.send('Three, please')");
  assert.equal((await when("waiting")).card.escalation[0].message, "Ask us.");

  await page.evaluate("{ const { edit, confirm } = chat.card; edit({ count: 2 }); confirm() }");
  const [{ status, view, receipt }] = (await when("ready")).calls;
  assert.deepEqual([status, tool.runs[0].args], ["done", { count: 2 }]);
  assert.deepEqual(view[0].items, [{ text: "2", url: new URL("/orders", page.url()).href }]);
  assert.deepEqual(receipt.lines[0].values, ["40,00\u00a0€"]);
  const links = "['/orders', 'https://evil.example'].map(chat.mayLink)";
  assert.deepEqual(await page.evaluate(links), [true, false]);
});

test("a person's message joins the messages, and the state says who has the conversation", async (t) => {
  const handover = { calls: [{ name: "handover", arguments: { summary: "Help" } }] };
  const { page, when, shop } = await open(t, [handover, { text: "Passed on." }], {
    tools: [{ builtin: "handover" }],
  });
  await page.evaluate("chat.send('A person, please')");
  await when("ready", ({ isKept, isHeld }) => isKept && !isHeld);
  const [{ session }] = await shop.entries();
  await shop.endpoint.staff.reply(session, { by: "Camille", text: "Hello" });
  const { messages } = await when("ready", ({ isHeld, texts }) => isHeld && texts.length === 3);
  assert.deepEqual(messages.at(-1), { id: 2, role: "staff", text: "Hello", by: "Camille" });
});
