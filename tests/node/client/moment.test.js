// What the model is told of the date, and what that leaves as it was.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createClient } from "callgate";
import { momentOf } from "../../../js/client/chat/moment.ts";
import { collect, endOf, listModel, startSite, tool } from "../../support/client.js";
import { startProvider } from "../../support/providers.js";

const tools = [tool("look", { effect: "read", run: "page" })];
const handlers = { look: () => "seen" };
const MINUTE = 60_000;

process.env.TZ = "Europe/Paris";

const clocksIn = (body) => JSON.stringify(body).match(/(?<=It is now )[^\]]+/g);

test("a moment has today, tomorrow and the time in its zone", () => {
  const told = (time, zone) =>
    momentOf(Date.parse(time), zone).text.slice("[Visitor's clock: ".length);
  assert.deepEqual(
    [
      told("2030-12-31T23:05:00Z", "UTC"),
      told("2030-06-30T23:05:00Z", "Asia/Kolkata"),
      // The clocks go forward in the night, so 24 hours later is the day after tomorrow.
      told("2030-03-10T03:05:00Z", "America/St_Johns"),
    ],
    [
      "today is Tuesday 2030-12-31 and tomorrow is Wednesday 2031-01-01. It is now 2030-12-31T23:05:00+00:00 (UTC)]",
      "today is Monday 2030-07-01 and tomorrow is Tuesday 2030-07-02. It is now 2030-07-01T04:35:00+05:30 (Asia/Kolkata)]",
      "today is Saturday 2030-03-09 and tomorrow is Sunday 2030-03-10. It is now 2030-03-09T23:35:00-03:30 (America/St_Johns)]",
    ],
  );
});

test("the time is told again after a pause or midnight, and no thinking block is spoilt", async (t) => {
  t.mock.timers.enable({ apis: ["Date"], now: Date.parse("2030-01-31T22:50:00Z") });
  const provider = await startProvider("anthropic", []);
  t.after(provider.close);
  const system = ({ timeZone }) => `The visitor is in ${timeZone}.`;
  const model = { format: "anthropic", name: "test", url: provider.url, system };
  const client = await (await startSite(t, { tools, model })).connect({ handlers });

  for (const minutes of [0, 1, 8, 1]) {
    t.mock.timers.tick(minutes * MINUTE);
    assert.equal(endOf(await collect(client.chat("Hello"))), "complete");
  }
  const { body } = provider.requests.at(-1);
  assert.deepEqual(clocksIn(body), [
    "2030-01-31T23:50:00+01:00 (Europe/Paris)",
    "2030-01-31T23:59:00+01:00 (Europe/Paris)",
    "2030-02-01T00:00:00+01:00 (Europe/Paris)",
  ]);
  assert.deepEqual([body.system, provider.refusals], ["The visitor is in Europe/Paris.", []]);
  assert.doesNotMatch(JSON.stringify(await client.transcript()), /clock/);
});

test("a model that the page calls itself is told too", async (t) => {
  const model = listModel();
  const client = await createClient({ manifest: { tools }, handlers, model });
  t.after(() => client.close());
  await collect(client.chat("Hello"));
  assert.match(model.requests[0].messages[0].content, /^\[.*Europe\/Paris\)\]\n\nHello$/);
});

test("a reply ends quietly while the endpoint keeps the model silent", async (t) => {
  const site = await startSite(t, { tools });
  const client = await site.connect({ handlers });
  site.network = (path, pass) => (path === "/model" ? new Response(null, { status: 204 }) : pass());
  assert.equal(endOf(await collect(client.chat("Anyone there?"))), "complete");
  assert.equal(site.paths.filter((path) => path === "/model").length, 1);

  site.network = (_, pass) => pass();
  await collect(client.chat("Hello"));
  assert.match(site.model.requests[0].messages[0].content, /Anyone there\?\n\nHello$/);
});
