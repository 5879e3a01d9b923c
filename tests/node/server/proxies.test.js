import assert from "node:assert/strict";
import { test } from "node:test";
import { startEndpoint, visit } from "../../support/endpoint.js";
import { read, statuses } from "../../support/server.js";

/** The status of one call by each chain of addresses, under a limit of one call a day. */
async function callsThrough(t, peer, chains, options) {
  const { send } = await startEndpoint(t, { tools: [read({ limit: { perDay: 1 } })], ...options });
  const outcomes = [];
  for (const chain of chains) {
    const forward = (path, init) =>
      send(path, { ...init, headers: { ...init.headers, "x-forwarded-for": chain } }, peer);
    outcomes.push(await (await visit(forward)).call("look_up"));
  }
  return statuses(outcomes);
}

test("visitors behind a local or unknown peer have limits of their own", async (t) => {
  const chains = ["192.0.2.1", "192.0.2.2:4711, 10.0.0.7", "192.0.2.9, 192.0.2.1, [fd00::1]:80"];
  for (const peer of ["127.0.0.1", "::1", "::ffff:172.17.0.1", undefined]) {
    assert.deepEqual(await callsThrough(t, peer, chains), ["done", "done", "denied"], peer);
  }
  assert.deepEqual(await callsThrough(t, "::1", ["10.0.0.1", "10.0.0.2"]), ["done", "done"]);
});

test("a public peer's header is not believed", async (t) => {
  const chains = ["192.0.2.1", "192.0.2.2"];
  assert.deepEqual(await callsThrough(t, "198.51.100.1", chains), ["done", "denied"]);
});

test("a proxy keeps a ceiling, unless trustProxy vouches for it", async (t) => {
  const chains = ["192.0.2.1", "192.0.2.2", "192.0.2.3"];
  const through = (options) => callsThrough(t, "::1", chains, options);
  const limits = { callersPerProxy: 2 };
  assert.deepEqual(await through({ limits }), ["done", "done", "denied"]);
  assert.deepEqual(await through({ limits, trustProxy: 1 }), ["done", "done", "done"]);
  await assert.rejects(through({ limits: { ...limits, sessionsPerMinute: 1 } }), { status: 429 });
});
