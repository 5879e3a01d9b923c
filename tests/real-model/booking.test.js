// The packed package in Chromium, with a real model behind it.
// docs/reference/providers.md says how to run it.
// Small models word their answers badly, so only calls are judged.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createGate } from "callgate";
import { launchBrowser, serveSite, visit } from "../support/browser.js";
import { eventually } from "../support/endpoint.js";
import { MANIFEST } from "../support/real-model.js";

const { REAL_MODEL_URL, REAL_MODEL_NAME = "model", REAL_MODEL_KEY = "" } = process.env;
/** A folder in which to keep each request, each stream and a picture of the card. */
const { REAL_MODEL_RECORD } = process.env;
const TURN_MS = 300_000;
const ZONE = "Europe/Paris";

const FILES = {
  "callgate.json": MANIFEST,
  "handlers.mjs": `import { appendFileSync } from "node:fs";
    export const check_stock = ({ product }) => ({ product, units: 3 });
    export function book_repair(args) {
      appendFileSync("bookings.jsonl", JSON.stringify(args) + "\\n");
      return { booked: true };
    }`,
  "config.mjs": `export const limits = { modelSilenceMs: ${TURN_MS} };`,
  "public/index.html": `<!doctype html><html lang="en"><title>Shop</title>
    <script type="module" src="/callgate/widget.js"></script>
    <callgate-chat endpoint="/api/assistant"></callgate-chat></html>`,
};

function record(name, content) {
  if (REAL_MODEL_RECORD) {
    mkdirSync(REAL_MODEL_RECORD, { recursive: true });
    writeFileSync(join(REAL_MODEL_RECORD, name), content);
  }
}

/** Stands before the model, and lists each of its turns once it has ended. */
async function listenIn(t) {
  const gate = await createGate(MANIFEST);
  const turns = [];
  let count = 0;
  const { url, close } = await serveSite({
    async fetch(request) {
      const body = await request.text();
      const response = await fetch(`${REAL_MODEL_URL.replace(/\/$/, "")}/chat/completions`, {
        method: "POST",
        headers: { "content-type": "application/json", authorization: `Bearer ${REAL_MODEL_KEY}` },
        body,
      });
      const [passed, copy] = response.body.tee();
      new Response(copy).text().then((stream) => {
        const turn = gate.turn("openai-chat");
        turn.push(stream);
        const { text, calls, error, usage } = turn.end();
        const written = calls.map((call) => `${call.name} ${call.arguments}`);
        t.diagnostic(JSON.stringify({ text, calls: written, error, usage }));
        turns.push({ calls, error });
        count++;
        record(`${count}.json`, body);
        record(`${count}.sse`, stream);
      });
      return new Response(passed, { status: response.status });
    },
  });
  t.after(close);
  return { url, turns };
}

const skip = !REAL_MODEL_URL && "REAL_MODEL_URL is not set";

test("a read runs, and tomorrow's booking is edited, run once and journaled", {
  skip,
}, async (t) => {
  const { url, turns } = await listenIn(t);
  const { installedProject } = await import("../package/support.js");
  const settings = {
    URL: `${url}/v1`,
    NAME: REAL_MODEL_NAME,
    SYSTEM: "You are a bicycle shop assistant.",
  };
  const lines = Object.entries(settings).map(([key, value]) => `CALLGATE_MODEL_${key}="${value}"`);
  const site = installedProject({ ...FILES, ".env": lines.join("\n") });
  const origin = await site.start(
    t,
    "npx callgate serve --env .env --handlers handlers.mjs --config config.mjs",
  );
  const browser = await launchBrowser();
  t.after(() => browser.close());
  let page;

  /** In a new conversation each time, since a small model soon loses the thread. */
  async function say(text) {
    ({ page } = await visit(browser, origin, { timezoneId: ZONE }));
    await page.locator("[part=launcher]").click();
    await page.getByRole("textbox").last().fill(text);
    await page.keyboard.press("Enter");
  }

  async function untilAnswered() {
    const last = await eventually(() => turns.at(-1)?.calls.length === 0 && turns.pop(), TURN_MS);
    assert.equal(last.error, undefined);
    await page.getByRole("button", { name: "Stop" }).waitFor({ state: "hidden" });
  }

  await say("How many helmets are in stock?");
  await untilAnswered();

  await say("Book a repair for one bicycle tomorrow at 10.");
  const count = page.getByLabel("Bicycles");
  await eventually(async () => {
    assert.ok(turns.at(-1)?.calls.length !== 0, "The model answered without a booking.");
    return count.isVisible();
  }, TURN_MS);
  await count.fill("2");
  record("card.png", await page.screenshot());
  await page.getByRole("button", { name: "Confirm" }).click();
  await untilAnswered();

  const bookings = site.read("bookings.jsonl").trim().split("\n").map(JSON.parse);
  const { stdout } = await site.run("npx callgate journal list --status done --personal --json");
  const done = JSON.parse(stdout);
  assert.deepEqual([bookings.length, bookings[0].bicycles], [1, 2]);
  assert.ok(done.some(({ tool }) => tool === "check_stock"));
  assert.equal(done.filter(({ tool }) => tool === "book_repair").length, 1);

  const dayOf = (time) => new Date(time).toLocaleDateString("sv", { timeZone: ZONE });
  const tomorrow = new Date(Date.parse(dayOf(Date.now())) + 86_400_000).toISOString().slice(0, 10);
  assert.equal(dayOf(bookings[0].at), tomorrow);
});
