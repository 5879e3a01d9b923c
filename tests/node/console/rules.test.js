// What each rule did, on the overview and in the entries that it links to.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createConsole } from "callgate/console";
import { call, tool } from "../../support/client.js";
import { entriesListed, inFrench, textOf } from "../../support/console.js";
import { ENGINES, startEndpoint } from "../../support/endpoint.js";
import { HANDOVER, startHelpDesk } from "../../support/handover.js";
import { MEMBER, newShop } from "../../support/records.js";
import { clerk, PASSWORD } from "../../support/workshop.js";

const [OWNED, CAPPED] = newShop().manifest.tools[1].rules;
const NOTED = { require: "!has(args.note)", message: "No notes." };

async function openShop(t, rules, options) {
  const { manifest, handlers, orders } = newShop({ rules });
  const shop = await startEndpoint(t, { manifest, handlers, ...options });
  const person = clerk(createConsole({ endpoint: shop.endpoint, password: PASSWORD }));
  await person.signIn();
  const visitor = await shop.visit(MEMBER);
  const page = async (path) => (await person.request(path)).text();

  async function refund(order) {
    const { key, preview } = await visitor.call("refund", { order });
    return preview && visitor.request("POST", `/calls/${key}/confirm`, { preview: preview.id });
  }
  const table = async () => /id="rule-counts".*?<\/table>/s.exec(await page("/"))?.[0] ?? "";
  return { ...shop, orders, person, visitor, page, refund, table };
}

for (const engine of ENGINES) {
  test(`each rule's count leads to that many entries (${engine})`, async (t) => {
    const { visitor, person, page, refund, table } = await openShop(t, [OWNED, CAPPED, NOTED], {
      engine,
    });
    assert.equal(await table(), "");
    for (const order of ["theirs", "none", "a", "large"]) {
      await refund(order);
    }
    // Neither of these reaches staff. The page refused the second itself, under its own number.
    await visitor.decline((await visitor.call("refund", { order: "large", half: true })).key);
    const problems = [{ code: "rule", path: "", message: "No notes.", rule: 0 }];
    const refused = { key: "k", name: "refund", arguments: '{"order":"a","note":"x"}' };
    await visitor.request("POST", "/reports", { ...refused, status: "denied", problems });

    const counts = await table();
    assert.match(
      textOf(counts),
      /Rule 1 There is no such order\. 2 0 0 0 .*Rule 2 .* 0 1 0 0 .*Rule 3 No notes\. 1 0 0 0/,
    );
    const links = [...counts.matchAll(/href="\/console([^"]+)">(\d+)/g)];
    assert.equal(links.length, 3);
    for (const [, href, count] of links) {
      assert.equal(
        entriesListed(await page(href.replaceAll(/&(amp|#38);/g, "&"))).length,
        Number(count),
      );
    }
    assert.match(textOf(await inFrench(person, "/")), /Effet des règles.*Règle 1/);
    assert.equal((await person.request("/journal?rule=%25")).status, 400);
  });
}

test("counts follow a rule that moves, and entries keep their revision, even erased", async (t) => {
  const first = await openShop(t, [OWNED, NOTED]);
  await first.refund("theirs");
  await first.visitor.call("refund", { order: "a", note: "x" });
  await first.endpoint.close();

  const second = await openShop(t, [{ require: "true", message: "New." }, OWNED], {
    database: first.database,
  });
  await second.refund("theirs");
  await second.endpoint.journal.erase({ user: "u1" });
  assert.match(
    textOf(await second.table()),
    /Rule 2 There is no such order\. 2 0 0 0 .*since changed 1 0 0 0/,
  );
  const [one, two, three] = (await second.entries({ event: "call" })).map(
    ({ revision }) => revision,
  );
  assert.ok(one && one === two && three && three !== one);
  assert.equal((await second.endpoint.journal.verify()).valid, true);
});

test("a conversation names the audience that lacked a tool", async (t) => {
  const tools = [{ builtin: "handover" }, tool("refund", { audiences: ["staff"] })];
  const replies = [{ calls: [call("refund")] }, HANDOVER, { text: "Someone will answer." }];
  const site = await startHelpDesk(t, { tools, replies });
  await site.chat(await site.connect(), "A refund, please");
  const person = clerk(createConsole({ endpoint: site.endpoint, password: PASSWORD }));
  await person.signIn();
  const page = await person.read(`/conversation?session=${await site.session()}`);
  assert.match(textOf(page), /not for the audience “public”/);
});

test("a logged rule counts once for a call, and a fault's entry has its place and cause", async (t) => {
  const tried = { require: "amount < 50", message: "Over 50.", otherwise: "log" };
  const broken = { require: "amount > 1 || record.staus == 'sent'", message: "Not sent." };
  const { page, refund, table } = await openShop(t, [OWNED, tried, broken]);
  await refund("a");
  assert.match(textOf(await table()), /Rule 2 Over 50\. 0 0 0 0/);
  await refund("b");
  await refund("small");
  const counts = await table();
  assert.match(textOf(counts), /Rule 2 Over 50\. 0 0 1 0 .*Rule 3 Not sent\. 0 0 0 1/);

  const entryOf = async (effect) => {
    const [rule] = new RegExp(`[\\w-]+-${effect}`).exec(counts);
    const [seq] = entriesListed(await page(`/journal?rule=${rule}`));
    return textOf(await page(`/journal/entry?seq=${seq}`));
  };
  assert.match(await entryOf("logged"), /Rules that only log Over 50\./);
  assert.match(
    await entryOf("faulted"),
    /went wrong in the manifest Rule 3 record\.staus The value has no such field/,
  );
});

test("an entry shows the condition of a rule whose message quotes an amount", async (t) => {
  const rule = { require: "amount < 10", message: "{amount:EUR} is too much." };
  const { page, refund } = await openShop(t, [OWNED, rule]);
  await refund("a");
  const [seq] = entriesListed(await page("/journal?status=denied"));
  assert.match(textOf(await page(`/journal/entry?seq=${seq}`)), /Rule 2 amount \S+ 10/);
});
