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

const clocksIn = (body) => JSON.stringify(body).match(/(?<=today is )[^\]]+/g);

test("a moment has the weekday, date, time and offset of its zone", () => {
  const now = Date.parse("2030-06-30T23:05:00Z");
  assert.deepEqual(
    ["UTC", "Asia/Kolkata", "America/St_Johns"].flatMap((zone) => clocksIn(momentOf(now, zone))),
    [
      "Sunday 2030-06-30, 23:05 (+00:00, UTC)",
      "Monday 2030-07-01, 04:35 (+05:30, Asia/Kolkata)",
      "Sunday 2030-06-30, 20:35 (-02:30, America/St_Johns)",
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
    "Thursday 2030-01-31, 23:50 (+01:00, Europe/Paris)",
    "Thursday 2030-01-31, 23:59 (+01:00, Europe/Paris)",
    "Friday 2030-02-01, 00:00 (+01:00, Europe/Paris)",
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
