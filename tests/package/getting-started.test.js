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
  "server.mjs": block("express()"),
};

const VISITOR = { name: "Visitor", email: "visitor@example.com" };
const REQUEST = { kind: "quote", summary: "Ten bicycles" };
const CALLS = [
  { name: "documents", arguments: { query: "free delivery" } },
  { name: "check_stock", arguments: { sku: "A-100" } },
  { name: "refund_order", arguments: {} },
  { name: "contact", arguments: VISITOR },
  { name: "sales_request", arguments: REQUEST },
  { name: "remember", arguments: { fact: "Rides to work" } },
  { name: "handover", arguments: { summary: "Wants a person" } },
  { name: "unanswered", arguments: { question: "Do you ship to Malta?" } },
];
const CARDS = ["visitor@example.com", "Ten bicycles", "Rides to work"];

const project = emptyProject(CODE);
copyFileSync(tarball, project.path(basename(tarball)));
await project.run(block("npm install"));
project.write("documents/delivery.md", block("# Delivery"));

const MANIFEST = project.read("callgate.yaml") + block("- name: check_stock");
const STARTER_SETTINGS = project.read(".env");

/** Uncomments `egress` and the webhook, as the guide says to. */
function withCrm(manifest, origin) {
  return manifest
    .replace(/# egress:\n#.*/, `egress:\n  privateOrigins: ["${origin}"]`)
    .replace(/# (run:\n +)# ( +webhook:.*)https:\/\/crm\.example\.com/, `$1$2${origin}`);
}

async function configure(t) {
  const deliveries = [];
  const crm = await serveSite({
    async fetch(request) {
      deliveries.push([await request.text(), Object.fromEntries(request.headers)]);
      return new Response();
    },
  });
  t.after(crm.close);
  const replies = [{ calls: CALLS }, { text: "All done." }];
  const provider = await startProvider("openai-chat", replies);
  t.after(provider.close);

  project.write("callgate.yaml", withCrm(MANIFEST, crm.url));
  const settings = block("CALLGATE_MODEL_NAME=")
    .replace("NAME=", "NAME=test")
    .replace("PASSWORD=", "PASSWORD=for the staff alone");
  project.write(".env", `${STARTER_SETTINGS}${settings}CALLGATE_MODEL_URL=${provider.origin}/v1\n`);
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
  const [found, stock, refund, ...builtins] = told.map(({ content }) => JSON.parse(content));
  assert.match(found.passages[0].text, /free above €50/);
  assert.deepEqual(stock, { sku: "A-100", units: 3 });
  assert.equal(refund.error.status, "denied");
  assert.deepEqual(
    builtins.map(({ recorded }) => recorded),
    Array(5).fill(true),
  );

  const delivery = await eventually(() => deliveries[0]);
  assert.deepEqual(new Webhook(secrets.CRM_WEBHOOK_SECRET).verify(...delivery).data, REQUEST);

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
  project.write("callgate.yaml", MANIFEST);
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
  const page = block("<callgate-chat");
  assert.ok(project.read("public/index.html").includes(page.split("\n")[1]));
  const lines = [page, ...Object.values(CODE)].join("\n").match(/^.*\S/gm);
  assert.ok(lines.length <= 30, `${lines.length} lines`);
});
