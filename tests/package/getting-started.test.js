// Follows docs/getting-started.md with its own files and commands. Only the addresses of the CRM
// and the model are changed, to stand-ins on loopback.
import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { basename } from "node:path";
import { after, test } from "node:test";
import { parseEnv } from "node:util";
import { Webhook } from "standardwebhooks";
import { launchBrowser, serveSite, visit } from "../support/browser.js";
import { eventually } from "../support/endpoint.js";
import { example } from "../support/manual.js";
import { startProvider } from "../support/providers.js";
import { emptyProject, tarball } from "./support.js";

const browser = await launchBrowser();
after(() => browser.close());

const block = (marker) => example("docs/getting-started.md", marker);

const CODE = {
  "handlers.mjs": block("export const check_stock"),
  "public/index.html": block("<callgate-chat"),
  "server.mjs": block("express()"),
};

const VISITOR = { name: "Visitor", email: "visitor@example.com" };
const CALLS = [
  { name: "check_stock", arguments: { sku: "A-100" } },
  { name: "refund_order", arguments: {} },
  { name: "contact", arguments: VISITOR },
  { name: "sales_request", arguments: { kind: "quote", summary: "Ten bicycles" } },
  { name: "remember", arguments: { fact: "Rides to work" } },
  { name: "handover", arguments: { summary: "Wants a person" } },
  { name: "unanswered", arguments: { question: "Do you ship to Malta?" } },
];
const CARDS = ["visitor@example.com", "Ten bicycles", "Rides to work"];

const project = emptyProject(CODE);
copyFileSync(tarball, project.path(basename(tarball)));
await project.run(block("npm install"));

async function configure(t) {
  const deliveries = [];
  const crm = await serveSite({
    async fetch(request) {
      deliveries.push([await request.text(), Object.fromEntries(request.headers)]);
      return new Response();
    },
  });
  t.after(crm.close);
  const replies = [...CALLS.map((call) => ({ calls: [call] })), { text: "All done." }];
  const provider = await startProvider("openai-chat", replies);
  t.after(provider.close);

  const manifest = block("egress:").replaceAll("https://crm.example.com", crm.url);
  project.write("callgate.yaml", manifest.replace("origins", "privateOrigins"));
  const settings = block("CALLGATE_MODEL_URL=").replace(/https:.*/, `${provider.origin}/v1`);
  project.write(".env", settings.replace("NAME=", "NAME=test"));
  assert.doesNotMatch(project.read("callgate.yaml") + project.read(".env"), /https:/);
  await project.run(`rm -f callgate.db*\n${block("openssl")}`);
  return { deliveries, provider, secrets: parseEnv(project.read(".env")) };
}

async function assertSiteWorks(t, command) {
  const { deliveries, provider, secrets } = await configure(t);
  const origin = await project.start(t, command);
  const { page, close } = await visit(browser, origin);
  t.after(close);

  await page.locator("[part=launcher]").click();
  await page.getByRole("textbox").fill("Everything, please.");
  await page.keyboard.press("Enter");
  for (const value of CARDS) {
    await eventually(async () => {
      const inputs = await page
        .locator("[part~=input]")
        .evaluateAll((all) => all.map((each) => each.value));
      return inputs.includes(value);
    });
    await page.getByRole("button", { name: "Confirm" }).click();
  }
  await page.getByText("All done.").first().waitFor();

  const told = provider.requests.at(-1).body.messages.filter(({ role }) => role === "tool");
  const [stock, refund, ...builtins] = told.map(({ content }) => JSON.parse(content));
  assert.deepEqual(stock, { sku: "A-100", units: 3 });
  assert.equal(refund.error.status, "denied");
  assert.deepEqual(builtins, Array(5).fill({ recorded: true }));

  const delivery = await eventually(() => deliveries[0]);
  assert.deepEqual(new Webhook(secrets.CRM_SECRET).verify(...delivery).data, VISITOR);

  const { stdout } = await project.run(block("journal list"));
  assert.deepEqual(
    CALLS.filter(({ name }) => !stdout.includes(name)),
    [],
  );

  await page.goto(`${origin}/console`);
  await page.getByLabel("Name").fill("Staff");
  await page.getByLabel("Password").fill(secrets.CALLGATE_CONSOLE_PASSWORD);
  await page.keyboard.press("Enter");
  await page.getByRole("link", { name: "Inbox" }).first().waitFor();
}

test("the manifest has no warning, and allows the call that the page tries", async () => {
  project.write("callgate.yaml", block("egress:"));
  const { stdout } = await project.run(block("callgate lint"));
  assert.doesNotMatch(stdout, /warning:/);
  assert.match(stdout, /allow/);
});

test("with `callgate serve`, the built-ins, the look-up and the webhook all run", (t) =>
  assertSiteWorks(t, block("callgate serve")));

test("they run in a server of one's own too", (t) => {
  project.borrow("express");
  return assertSiteWorks(t, block("node --env-file"));
});

test("the page, the handler and that server come to at most 30 lines", () => {
  const lines = Object.values(CODE).join("\n").match(/^.*\S/gm);
  assert.ok(lines.length <= 30, `${lines.length} lines`);
});
