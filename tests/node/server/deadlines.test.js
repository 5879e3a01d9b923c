import assert from "node:assert/strict";
import { once } from "node:events";
import { ToolError } from "callgate/server";
import { eventually, latch, listen } from "../../support/endpoint.js";
import { codes, HOUR, read, statuses, stopClock, testOnBoth, tool } from "../../support/server.js";

const never = () => new Promise(() => {});

function save(policy) {
  return tool("save", { confirm: "none", ...policy });
}

testOnBoth("timeoutMs is hard: a read fails, and a write is unknown", async (start) => {
  const tools = [read({ timeoutMs: 20, execute: never }), save({ timeoutMs: 20, execute: never })];
  const visitor = await (await start({ tools })).visit();

  const outcomes = [await visitor.call("look_up"), await visitor.call("save", {}, "first")];
  assert.deepEqual(statuses(outcomes), ["failed", "unknown"]);
  assert.deepEqual(outcomes.map(codes), [["timeout"], ["timeout"]]);
  assert.ok(tools.every(({ runs }) => runs[0].signal.aborted));

  assert.deepEqual(await visitor.call("save", {}, "first"), outcomes[1]);
  assert.deepEqual(await visitor.call("save", {}, "second"), outcomes[1]);
  assert.equal(tools[1].runs.length, 1);
});

testOnBoth("a late end settles an unknown write, but the abort itself does not", async (start) => {
  const release = latch();
  async function execute({ ending }, { signal }) {
    if (ending === "abort") {
      await once(signal, "abort");
      throw signal.reason;
    }
    await release.promise;
    return ending === "refusal" ? Promise.reject(new ToolError("Sold out.")) : "saved";
  }
  const shop = await start({ tools: [save({ timeoutMs: 20, execute })] });
  const visitor = await shop.visit();
  for (const ending of ["abort", "refusal", "value"]) {
    assert.equal((await visitor.call("save", { ending }, ending)).status, "unknown");
  }

  release.resolve();
  await eventually(async () => (await visitor.get("value")).result === "saved");
  await eventually(async () => (await visitor.get("refusal")).status === "failed");
  assert.equal((await visitor.get("abort")).status, "unknown");
  const [{ callId }] = await shop.entries({ status: "done" });
  assert.deepEqual(statuses(await shop.entries({ callId })), ["running", "unknown", "done"]);
});

testOnBoth("another instance marks a call unknown only after its deadline", async (start, t) => {
  const tick = stopClock(t);
  const release = latch();
  const saving = save({ timeoutMs: 60_000, backgroundAfterMs: 1, execute: () => release.promise });
  const first = await start({ tools: [saving] });
  const visitor = await first.visit();
  const { key } = await visitor.call("save");

  const second = await start({ tools: [saving], database: first.database });
  visitor.send = second.send;
  tick(59_999);
  assert.equal((await visitor.call("save", {}, key)).status, "running");
  tick(HOUR);
  assert.equal((await visitor.get(key)).status, "unknown");

  release.resolve("saved");
  await eventually(async () => (await visitor.get(key)).result === "saved");
  assert.deepEqual(statuses(await second.entries()), ["running", "unknown", "done"]);
  assert.equal(saving.runs.length, 1);
});

testOnBoth("staff settle an unknown write, after which it may be made again", async (start) => {
  const saving = save({ timeoutMs: 10, personal: ["/email"], execute: never });
  const { visit, endpoint, entries } = await start({ tools: [saving] });
  const visitor = await visit();
  const args = { email: "ann@example.com" };
  const { key } = await visitor.call("save", args);

  const [{ callId, arguments: masked }] = await endpoint.staff.unknown();
  assert.doesNotMatch(masked, /ann@/);
  assert.match((await endpoint.staff.unknown({ personal: true }))[0].arguments, /ann@/);
  await assert.rejects(endpoint.staff.settle(callId, { status: "failed" }), /"by"/);
  await endpoint.staff.settle(callId, { by: "Desk", status: "failed" });
  await assert.rejects(endpoint.staff.settle(callId, { by: "Desk", status: "done" }), {
    status: 409,
  });

  assert.equal((await visitor.get(key)).status, "failed");
  assert.equal((await entries({ status: "failed" }))[0].by, "Desk");
  assert.deepEqual(await endpoint.staff.unknown(), []);
  await visitor.call("save", args);
  assert.equal(saving.runs.length, 2);
});

testOnBoth(
  "after backgroundAfterMs the answer is running, and the result follows",
  async (start) => {
    const release = latch();
    const lookUp = read({ backgroundAfterMs: 5, execute: () => release.promise });
    const visitor = await (await start({ tools: [lookUp] })).visit();

    assert.deepEqual(await visitor.call("look_up", {}, "k"), {
      key: "k",
      tool: "look_up",
      status: "running",
    });
    release.resolve([1]);
    assert.deepEqual(await eventually(async () => (await visitor.get("k")).result), [1]);
  },
);

testOnBoth("a disconnect cancels no write", async (start, t) => {
  const [release, left] = [latch(), latch()];
  const saving = save({ execute: () => release.promise });
  const shop = await start({ tools: [saving] });
  const origin = await listen(t, {
    fetch(request) {
      request.signal.addEventListener("abort", left.resolve);
      return shop.endpoint.fetch(request);
    },
  });
  const visitor = await shop.visit();
  visitor.send = (path, init) => fetch(origin + path, init);

  const page = new AbortController();
  const sent = visitor.request(
    "POST",
    "/calls",
    { key: "k", name: "save" },
    { signal: page.signal },
  );
  await eventually(() => saving.runs.length > 0);
  page.abort();
  await Promise.all([assert.rejects(sent), left.promise]);

  assert.equal(saving.runs[0].signal.aborted, false);
  release.resolve("saved");
  await eventually(async () => (await visitor.get("k")).result === "saved");
});

testOnBoth("closing refuses new requests and lets a running call end", async (start) => {
  const release = latch();
  const tools = [save({ backgroundAfterMs: 1, execute: () => release.promise })];
  const shop = await start({ tools });
  const visitor = await shop.visit();
  const { key } = await visitor.call("save");

  const closed = shop.endpoint.close();
  await assert.rejects(visitor.call("save", { other: 1 }), { status: 503 });
  release.resolve("saved");
  await closed;

  visitor.send = (await start({ tools, database: shop.database })).send;
  assert.equal((await visitor.get(key)).result, "saved");
  assert.deepEqual(shop.errors, []);
});
