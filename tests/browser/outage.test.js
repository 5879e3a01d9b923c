// `callgate serve` is killed under a real page, which it also serves, and is started again.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { project } from "../support/command.js";
import { eventually, listen } from "../support/endpoint.js";
import { freePort } from "../support/ports.js";
import { providerReply } from "../support/provider-streams.js";
import { soak } from "../support/soak.js";
import { BOOKING, openOrigin, PHONE_NUMBER, reads, TOOLS, useBrowser } from "./widget/support.js";

useBrowser();

/** Nine bicycles take for ever. */
const HANDLERS = `import { appendFileSync } from "node:fs";
export async function book_repair(args) {
  appendFileSync("runs", JSON.stringify(args));
  await (args.quantity === 9 && new Promise(() => {}));
  return { ok: true };
}`;

async function model(request) {
  const { messages } = await request.json();
  const reply = messages.some(({ role }) => role === "tool") ? { text: "Goodbye." } : BOOKING;
  const headers = { "content-type": "text/event-stream" };
  return new Response(providerReply("openai-chat", reply).stream, { headers });
}

async function openFragileSite(t, timeoutMs = 60_000) {
  const site = project(t, {
    ".env": `CALLGATE_MODEL_NAME=test\nCALLGATE_MODEL_URL=${await listen(t, { fetch: model })}/v1`,
    "callgate.json": { tools: [{ ...TOOLS[1], timeoutMs }] },
    "handlers.mjs": HANDLERS,
    "public/index.html": `<!doctype html><html lang="en"><link rel="icon" href="data:,">
      <script type="module" src="/callgate/widget.js"></script>
      <callgate-chat endpoint="/api/assistant"></callgate-chat>`,
  });
  const flags = `--env .env --handlers handlers.mjs --port=${await freePort()}`;
  let server = await site.serve(flags);
  const tab = await openOrigin(t, server.url, { noise: /net::ERR_|<callgate-chat>/ });
  return {
    ...tab,
    site,
    kill: () => server.child.kill("SIGKILL") && server.closed,
    /** Once the visitor has been told, starts the server and presses Try again. */
    async recover() {
      await tab.alert.getByRole("button").waitFor();
      server = await site.serve(flags);
      await tab.press("Try again");
    },
    async fillCard(quantity) {
      await tab.card.getByLabel("Quantity").fill(String(quantity));
      await tab.confirmBooking();
    },
  };
}

soak(
  "killed before and after each step, the write runs once with the visitor's values",
  async (t) => {
    const { page, site, kill, recover, say, fillCard, reply, calls } = await openFragileSite(t);
    const steps = ["/sessions", "/model", "/calls", "/confirm", "/model"];
    const kills = steps.flatMap((step) => [{ step }, { step, isCarriedOut: true }]);
    let next;
    await page.route("**/api/assistant/**", async (route) => {
      const request = route.request();
      if (!next || !request.url().endsWith(next.step)) {
        return route.continue();
      }
      const { isCarriedOut } = next;
      next = undefined;
      await (isCarriedOut && route.fetch());
      await kill();
      await route.abort();
    });
    async function suffer(count) {
      for (let left = count; left > 0; left--) {
        const later = kills.shift();
        await page.getByRole("button", { name: "Try again" }).waitFor();
        next = later;
        await recover();
      }
    }

    // Not even the chat's own scripts have arrived.
    await kill();
    await page.locator("[part=launcher]").click();
    await say("Book two, please.");
    await suffer(7);
    await fillCard(5);
    await suffer(4);

    await reply("Goodbye.");
    assert.deepEqual([kills, next], [[], undefined]);
    await reads(page.locator("[part~=visitor] p"), "Book two, please.");
    await reads(calls, "Book this repair · Done");
    assert.deepEqual(JSON.parse(site.read("runs")), { quantity: 5, phone: PHONE_NUMBER });
  },
);

test("killed while the write runs, it is not run again, and the visitor is told", async (t) => {
  const { page, site, kill, recover, say, fillCard, reply, calls } = await openFragileSite(t, 5000);
  await page.locator("[part=launcher]").click();
  await say("Book two, please.");
  await fillCard(9);
  await eventually(() => existsSync(site.path("runs")));
  await kill();
  await recover();

  await reply("Goodbye.");
  await calls.getByText(/couldn’t tell whether this went through/).waitFor();
  assert.deepEqual(JSON.parse(site.read("runs")), { quantity: 9, phone: PHONE_NUMBER });
});
