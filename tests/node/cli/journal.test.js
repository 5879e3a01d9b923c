import assert from "node:assert/strict";
import { test } from "node:test";
import { project, stockTool } from "../../support/command.js";
import { query } from "../../support/databases.js";
import { startEndpoint } from "../../support/endpoint.js";
import { DAY, stopClock } from "../../support/server.js";

const rule = (require) => ({ require, message: `Needs ${require}.` });
const stock = { ...stockTool, coerce: true };
const contact = { builtin: "contact" };
const handover = { builtin: "handover", rules: [rule("calls.contact > 0")] };
const unanswered = { builtin: "unanswered", rules: [rule("user.plan == 'pro'")] };
const tools = [stock, contact, handover, unanswered];

/** A site whose journal has a few calls of one signed-in visitor, and one browser's refusal. */
async function siteWithHistory(t) {
  const site = project(t, { "same.json": { tools } });
  const { visit } = await startEndpoint(t, {
    manifest: { tools },
    handlers: { check_stock: () => 3 },
    database: site.path("callgate.db"),
  });
  const visitor = await visit({ user: { id: "u1", plan: "pro" } });
  await visitor.call("handover", { summary: "Early" });
  await visitor.call("check_stock", { sku: "A", count: "2" });
  await visitor.call("check_stock", { sku: "B" });
  const details = { name: "Visitor", email: "visitor@example.com" };
  await visitor.run("contact", details, { ...details, message: "Added on the card" });
  await visitor.call("handover", { summary: "Later" });
  await visitor.call("unanswered", { question: "Why?" });
  await visitor.call("check_stock", { sku: "x".repeat(5000) });
  await visitor.request("POST", "/reports", {
    key: "reported",
    name: "check_stock",
    arguments: '{"sku":"NINE-LONG"}',
    status: "denied",
    problems: [{ code: "maxLength", path: "/sku", message: "Too long." }],
  });
  return site;
}

test("list and export filter entries, and mask personal values unless asked", async (t) => {
  const site = await siteWithHistory(t);
  const { out } = await site.run("journal list --tool contact --status done");
  assert.match(out, /^SEQ .*\n\d+ .* done +contact +u1 .*\[hidden\].*\n$/);
  assert.match((await site.run("journal list --personal")).out, /visitor@example\.com/);
  const page = await site.json("journal list --limit 2 --before 4");
  assert.deepEqual(
    page.value.map(({ seq }) => seq),
    [3, 2],
  );

  const lines = (await site.run("journal export --status denied")).out.trim().split("\n");
  assert.deepEqual(
    lines.map((line) => JSON.parse(line).source),
    ["server", "server", "client"],
  );
  assert.equal((await site.run("journal export --output all.csv --status nope")).code, 2);
  assert.equal((await site.run("journal export --output all.csv")).code, 0);
  assert.match(site.read("all.csv"), /^seq,at,/);
  assert.doesNotMatch(site.read("all.csv"), /example\.com/);
  assert.equal((await site.run("journal export --output callgate.db")).code, 2);
});

test("the journal verifies after an erasure, and not after a change", async (t) => {
  const site = await siteWithHistory(t);
  const checkpoint = (await site.run("journal verify")).out.trim().split(" ").at(-1);
  assert.equal((await site.run("journal erase --user nobody")).code, 1);
  assert.match((await site.run("journal erase --user u1 --by dpo")).out, /^Erased \d+ journal/);
  assert.doesNotMatch((await site.run("journal export --personal")).out, /example\.com|"u1"/);
  assert.equal((await site.run(`journal verify --checkpoint ${checkpoint}`)).code, 0);
  assert.equal((await site.run(`journal verify --checkpoint 9${checkpoint}`)).code, 1);

  await query(
    site.path("callgate.db"),
    "update callgate_journal set status = 'done' where seq = 1",
  );
  const { code, value } = await site.json("journal verify");
  assert.deepEqual([code, value.valid, value.seq], [1, false, 1]);
});

test("a replay lists exactly the decisions that a changed manifest would alter", async (t) => {
  const site = await siteWithHistory(t);
  assert.deepEqual(await site.json("test same.json --journal"), {
    code: 0,
    value: { replayed: 8, skipped: 1, assumed: 1, anonymous: 0, differences: [] },
  });

  async function differences(changed, flags = "") {
    site.write("new.json", { tools: tools.map((tool, at) => ({ ...tool, ...changed[at] })) });
    const { code, value } = await site.json(`test new.json --journal callgate.db ${flags}`);
    assert.equal(code, value.differences.length > 0 ? 1 : 0);
    return value.differences.map(({ tool, was, now }) => `${tool} ${was} ${now}`);
  }
  const denied = "check_stock allow deny";
  assert.deepEqual(await differences([{ coerce: false }]), [denied]);
  assert.deepEqual(await differences([{ limit: { perSession: 1 } }]), [denied]);
  assert.deepEqual(await differences([{ inputSchema: {} }]), ["check_stock deny allow"]);
  assert.deepEqual(await differences([{ name: "renamed" }]), [denied, denied]);
  assert.deepEqual(await differences([{ name: "renamed" }], "--tool contact"), []);
  assert.deepEqual(await differences([{ name: "renamed" }], "--since 2999-01-01"), []);
  assert.deepEqual(await differences({ 1: { confirm: "none" } }), ["contact confirm allow"]);
  assert.deepEqual(await differences({ 1: { rules: [rule("!has(args.message)")] } }), [
    "contact confirm deny",
  ]);
  assert.deepEqual(await differences({ 2: { rules: [] } }), ["handover deny allow"]);

  const misspelt = await site.run("test same.json --journal --tool check_stok");
  assert.equal(misspelt.code, 2);
  assert.match(misspelt.errors, /"check_stok"/);

  site.write("users.yaml", "u1: { plan: free }");
  assert.deepEqual(await differences([], "--users users.yaml"), ["unanswered allow deny"]);
});

test("a replay skips a call that an MCP client could not have confirmed", async (t) => {
  const manifest = { tools: [{ builtin: "remember" }] };
  const site = project(t, { "same.json": manifest });
  const { endpoint } = await startEndpoint(t, {
    manifest,
    mcp: true,
    database: site.path("callgate.db"),
  });
  const params = { name: "remember", arguments: { fact: "Rides to work" } };
  await endpoint.fetch(
    new Request("http://127.0.0.1/mcp", {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params }),
    }),
  );

  assert.deepEqual(await site.json("test same.json --journal"), {
    code: 0,
    value: { replayed: 0, skipped: 1, assumed: 0, anonymous: 0, differences: [] },
  });
});

test("a replay quotes no argument unless asked", async (t) => {
  const site = await siteWithHistory(t);
  const inputSchema = { properties: { email: { maxLength: 3 } } };
  site.write("new.json", { tools: [{ ...contact, inputSchema }] });
  const line = "test new.json --journal --tool contact";
  const { out } = await site.run(line);
  assert.match(out, /contact: was confirm, now deny\n {2}maxLength at \/email\n2 decisions/);
  assert.match((await site.run(`${line} --personal`)).out, /visitor@example\.com/);
});

/** An endpoint whose one tool has `limit`, and the differences that another limit would make. */
async function limitedSite(t, limit) {
  const site = project(t);
  const { visit } = await startEndpoint(t, {
    manifest: { tools: [{ ...stockTool, limit }] },
    handlers: { check_stock: () => 3 },
    database: site.path("callgate.db"),
  });
  return {
    site,
    visit,
    async differences(changed, flags = "") {
      site.write("new.json", { tools: [{ ...stockTool, limit: changed }] });
      const { value } = await site.json(`test new.json --journal --personal ${flags}`);
      assert.equal(value.skipped, 0);
      return value.differences.map((each) => `${JSON.parse(each.arguments).sku} ${each.now}`);
    },
  };
}

for (const [key, periodMs] of [
  ["perMinute", 60_000],
  ["perDay", DAY],
]) {
  test(`a replay of ${key} refuses the calls that an endpoint with that limit does`, async (t) => {
    const tick = stopClock(t);
    const [loose, tight] = [await limitedSite(t, {}), await limitedSite(t, { [key]: 2 })];
    const refused = [];
    let since;
    // Each call has a session of its own. The window of user 1 opens with A, and again with E.
    for (const [sku, id, pauseMs] of [
      ["A", 1, 0],
      ["B", 1, periodMs - 1],
      ["C", 2, 0],
      ["D", 1, 0],
      ["E", 1, 1],
      ["F", 1, 0],
      ["G", 1, 1],
    ]) {
      tick(pauseMs);
      since = new Date().toISOString();
      await (await loose.visit({ user: { id } })).call("check_stock", { sku });
      const { status } = await (await tight.visit({ user: { id } })).call("check_stock", { sku });
      if (status === "denied") {
        refused.push(sku);
      }
    }

    assert.deepEqual(refused, ["D", "G"]);
    assert.deepEqual(await loose.differences({ [key]: 2 }), ["D deny", "G deny"]);
    assert.deepEqual(await loose.differences({ [key]: 2 }, `--since ${since}`), ["G deny"]);
    assert.deepEqual(await tight.differences({ [key]: 2 }), []);
    assert.deepEqual(await tight.differences({ [key]: 3 }), ["D allow", "G allow"]);
  });
}

test("a replay counts anonymous callers by session, and keeps their address's refusals", async (t) => {
  const { site, visit, differences } = await limitedSite(t, { perDay: 2 });
  for (const [address, skus] of [
    ["192.0.2.1", "AB"],
    ["192.0.2.1", "C"],
    ["192.0.2.2", "D"],
  ]) {
    const visitor = await visit({ address });
    for (const sku of skus) {
      await visitor.call("check_stock", { sku });
    }
  }

  assert.deepEqual(await differences({ perDay: 2 }), []);
  assert.deepEqual(await differences({ perDay: 3 }), ["C allow"]);
  assert.deepEqual(await differences({ perDay: 1 }), ["B deny"]);
  const { out } = await site.run("test new.json --journal");
  assert.match(out, /limit of 1 call a day.*For 4, perMinute and perDay count by session/s);
});
