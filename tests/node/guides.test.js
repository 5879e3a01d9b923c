// The policy, staff and going-live guides, followed with their own files and commands. The first
// site and the stacks' guides need the tarball, so they run in tests/package.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createGate } from "callgate";
import { parse } from "yaml";
import { project } from "../support/command.js";
import { eventually, visit } from "../support/endpoint.js";
import { startMailbox } from "../support/mail.js";
import { example } from "../support/manual.js";
import { reply, startService } from "../support/services.js";

/** A first site, with these further files. */
async function firstSite(t, files) {
  const site = project(t, files);
  await site.run("init");
  return site;
}

/** What follows `npx callgate` on each line of a guide's block. */
function commandsIn(page, marker) {
  return example(page, marker).match(/(?<=^npx callgate ).*/gm);
}

test("the README's manifest previews the customer's own order, and no other", async () => {
  const gate = await createGate(parse(example("README.md", "cancel_order")));
  const lookup = () => ({ customer: "sam", status: "pending", total: 84.5 });
  const call = { name: "cancel_order", arguments: { id: "1043" } };
  const check = (id) => gate.check(call, { audience: "member", user: { id }, lookup });

  assert.deepEqual(check("sam").preview.lines, [
    { label: "Order", value: "1043" },
    { label: "Refund", value: 84.5, currency: "EUR" },
  ]);
  assert.deepEqual([check("kim").decision, check("kim").preview], ["deny", undefined]);
});

test("the policy refunds what it showed, and sends a total past 200 to staff", async (t) => {
  const block = (marker) => example("docs/policy.md", marker);
  const site = await firstSite(t, {
    "returns.yaml": block("name: return_items"),
    "returns.mjs": block("export const get_order"),
    "member.mjs": block("identify"),
    "returns.test.yaml": example("docs/testing.md", "after:"),
  });
  const [lint, ...tests] = commandsIn("docs/testing.md", "callgate test");
  for (const command of [`${lint} --max-warnings 0`, ...tests]) {
    assert.equal((await site.run(command)).code, 0, command);
  }
  const [serve] = commandsIn("docs/policy.md", "callgate serve");
  const visitor = await visit((await site.serve(serve.replace("serve ", ""))).send);

  async function giveBack(sku) {
    const { key, preview } = await visitor.call("return_items", { order_id: "1042", skus: [sku] });
    const body = { preview: preview?.id };
    return (await visitor.request("POST", `/calls/${key}/confirm`, body)).json();
  }
  assert.deepEqual((await giveBack("H-1")).result, { refunded: 49.9 });
  assert.equal((await giveBack("H-1")).status, "denied");
  const { confirmBy, escalation } = await giveBack("W-2");
  assert.equal(confirmBy, "staff");
  assert.equal(escalation[0].message, "Refunds above €200 in 30 days need our team's agreement.");
});

test("the staff guide's settings mail a handover, and post it in the body for Teams", async (t) => {
  const mailbox = await startMailbox(t);
  const service = await startService(t, reply(200));
  const { body } = parse(example("docs/reference/actions.md", "AdaptiveCard"));
  const settings = example("docs/staff.md", "CALLGATE_SMTP_URL")
    .replace(/smtps:.*/, mailbox.url)
    .replace(/https:\/\/hooks.*/, service.origin);
  const password = example("docs/staff.md", "CALLGATE_CONSOLE_PASSWORD");
  const site = await firstSite(t, {
    ".env": `${password}${settings}CALLGATE_WEBHOOK_BODY=${JSON.stringify(body)}`,
  });

  const visitor = await visit((await site.serve("--env .env")).send);
  await visitor.call("handover", { summary: "A buckled wheel" });
  const told = /A buckled wheel.*https:\/\/www\.example\.com\/console\//s;
  assert.match((await eventually(() => mailbox.mails[0])).text, told);
  const posted = JSON.parse((await eventually(() => service.requests[0])).body);
  assert.match(posted.attachments[0].content.body[0].text, told);
});

test("a first site passes the checks for going live, and serves with its options", async (t) => {
  const site = await firstSite(t, {
    "config.mjs": example("docs/going-live.md", "trustProxy"),
    "handlers.mjs": example("docs/getting-started.md", "export const check_stock"),
  });
  const commands = commandsIn("docs/going-live.md", "callgate serve");
  const { send } = await site.serve(commands.pop().replace("serve ", ""));
  for (const command of commands) {
    assert.equal((await site.run(command)).code, 0, command);
  }

  const openFrom = async (origin) =>
    (await send("/sessions", { method: "POST", headers: { origin } })).status;
  assert.equal(await openFrom("https://www.example.com"), 200);
  assert.equal(await openFrom("https://other.example"), 403);
});
