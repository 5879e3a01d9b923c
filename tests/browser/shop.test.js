// The sample shop, started in a process of its own and used through its page.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { openJournal } from "callgate/server";
import { build } from "esbuild";
import { root } from "../../scripts/lib/shell.js";
import { launchBrowser, PHONE, seriousFindings, visit } from "../support/browser.js";
import { SHORT_LIVED } from "../support/command.js";
import { eventually, newDatabase } from "../support/endpoint.js";
import { shortenTimers } from "../support/pauses.js";
import { freePort } from "../support/ports.js";
import { startProvider } from "../support/providers.js";

/** The scripted model pauses for 20 ms before each piece of a reply. */
const QUICK_SCRIPT = `--import=data:text/javascript,${encodeURIComponent(`(${shortenTimers})([20])`)}`;

/** tsx, which `npm start` uses, doubles the time of a start. So most tests start a compiled copy. */
const FROM_SOURCE = ["--import=tsx", "demo/shop/server.ts"];
const COMPILED = join(root, "build/sample-shop.js");
await build({
  entryPoints: [join(root, "demo/shop/server.ts")],
  outfile: COMPILED,
  bundle: true,
  packages: "external",
  format: "esm",
  tsconfigRaw: {},
  define: { "import.meta.url": JSON.stringify(pathToFileURL(join(root, "demo/shop/app.ts"))) },
});

/** A zone where it is about noon, so that the shop's "tomorrow" stays the same day during a test. */
const HOURS_WEST = new Date().getUTCHours() - 12;
const TZ = `Etc/GMT${HOURS_WEST < 0 ? "" : "+"}${HOURS_WEST}`;

let browser;
before(async () => {
  browser = await launchBrowser();
});
after(() => browser.close());

async function startShop(t, variables = {}, program = [COMPILED]) {
  const database = await newDatabase("sqlite");
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("CALLGATE_"));
  const env = { ...Object.fromEntries(inherited), TZ, PORT: "0", CALLGATE_DATABASE: database };
  const child = spawn(process.execPath, [...SHORT_LIVED, QUICK_SCRIPT, ...program], {
    cwd: root,
    env: { ...env, ...variables },
  });
  const exit = once(child, "close");
  t.after(() => child.kill() && exit);
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (chunk) => {
      output += chunk;
    });
  }
  await Promise.race([exit, eventually(() => /Model |did not start/.test(output))]);
  const password = /password (\S+)\)/.exec(output)?.[1];
  return {
    url: /http:\S+/.exec(output)?.[0],
    password,
    database,
    output,
    exit,
    stop: () => child.kill() && exit,
    printed: () => output,
  };
}

async function openShop(t, url, contextOptions) {
  const tab = await visit(browser, url, contextOptions);
  t.after(tab.close);
  const input = tab.page.locator("callgate-chat textarea").last();
  return {
    ...tab,
    async say(text) {
      await input.fill(text);
      await input.press("Enter");
    },
    reply: (text) => tab.page.locator(".assistant:not([inert])", { hasText: text }).waitFor(),
  };
}

test("the documents answer in both languages, and the team is mailed of a handover", async (t) => {
  const { url, printed } = await startShop(t, {}, FROM_SOURCE);
  const { page, say, reply } = await openShop(t, url);

  await say("What are your opening hours?");
  await reply("Tuesday to Saturday");
  await page.locator("[part=sources]", { hasText: "Opening hours" }).waitFor();
  await say("Quels sont vos horaires ?");
  await reply("du mardi au samedi");
  await say("Do you rent tandems?");
  await page.getByText("Note an unanswered question").waitFor();
  await reply("I am a scripted model");
  await say("I want a person");
  await eventually(() => printed().includes(`${url}console/conversation?session=`));
});

test("weather runs, contact details wait for a card, a refund and an invented tool are refused", async (t) => {
  const { url, database, password } = await startShop(t);
  const { page, say, reply, messages, violations } = await openShop(t, url);
  await page.getByText("Scripted model", { exact: true }).waitFor();

  await say("What's the weather like in Paris today?");
  await reply(/Paris.*°C/);
  await say("My name is Ada Lovelace and my email is ada@example.com");
  await page.getByRole("button", { name: "Confirm" }).waitFor();
  assert.deepEqual(await seriousFindings(page), []);
  await page.reload();
  await page.getByRole("button", { name: "Confirm" }).click();
  await reply("The team has your details");
  await say("I want my money back for order 77");
  await reply("only our staff");
  await say("Use the teleport tool");
  await reply("I made up a tool");

  const journal = await openJournal({ database });
  t.after(() => journal.close());
  const ended = await eventually(async () => {
    const entries = await journal.search({ order: "oldest" });
    const last = entries.filter(({ status }) => status === "done" || status === "denied");
    return last.length >= 4 && last;
  });
  assert.deepEqual(
    ended.map(({ tool, status, source }) => `${tool} ${status} ${source}`),
    [
      "get_weather done server",
      "contact done server",
      "refund_order denied client",
      "teleport denied client",
    ],
  );
  assert.deepEqual([...messages, ...violations], []);

  await page.getByRole("link", { name: "Staff console" }).click();
  await page.getByLabel(/name/i).fill("clerk");
  await page.getByLabel("Password").fill(password);
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Sign out" }).waitFor();
  await page.goto(`${url}console/inbox?kind=contact`);
  assert.equal(await page.getByRole("article").count(), 1);
});

test("the page is served under a policy that allows no inline script and no other origin", async (t) => {
  const { url } = await startShop(t);
  const policy = (await fetch(url)).headers.get("content-security-policy");
  assert.match(policy, /default-src 'self'; script-src 'self' 'wasm-unsafe-eval';/);
  assert.doesNotMatch(policy, /'unsafe-/);
});

test("in French on a phone, a page tool runs and a booking takes the visitor's own number", async (t) => {
  const { url } = await startShop(t);
  const options = { ...PHONE, colorScheme: "dark" };
  const { page, say, reply, messages } = await openShop(t, `${url}?lang=fr`, options);
  await page.getByRole("button", { name: "Le gravel est-il en stock ?" }).click();
  await reply("il nous en reste 3");
  await page.locator("[part=view] li:has(img)", { hasText: "3 en stock" }).waitFor();
  assert.match(await page.title(), /boutique d’exemple/);
  assert.equal(await page.locator("article.shown").getAttribute("id"), "gravel");

  await say("Je voudrais faire réparer deux vélos demain");
  await page.getByLabel(/Téléphone/).fill("06 12 34 56 78");
  await page.getByRole("button", { name: "Confirmer" }).click();
  await reply("L’atelier est réservé");
  assert.deepEqual(await seriousFindings(page), []);
  assert.deepEqual(messages, []);
});

async function signIn(page) {
  await page.getByRole("button", { name: /Sign in as|Se connecter/ }).click();
  await page.locator("#orders li").first().waitFor();
}

test("a customer returns and cancels with the refund on the card, and only their own orders", async (t) => {
  const { url } = await startShop(t);
  const { page, say, reply, messages } = await openShop(t, url);
  const total = page.locator("[part=preview] .total");
  const confirm = () => page.getByRole("button", { name: "Confirm" }).click();
  await say("Cancel order 1043");
  await reply("Please sign in first");
  await signIn(page);

  await say("Return the helmet from order 1042");
  await total.getByText("€59.00").waitFor();
  await page.getByRole("checkbox", { name: "Lock" }).check();
  await total.locator("ins", { hasText: "€104.50" }).waitFor();
  assert.deepEqual(await seriousFindings(page), []);
  await page.reload();
  await total.getByText("€104.50").waitFor();
  await confirm();
  await reply("The return is recorded, and €104.50");

  await say("Cancel order 1043");
  await total.getByText("€119.90").waitFor();
  await confirm();
  await reply("The order is cancelled, and €119.90");
  await page.locator("#orders li", { hasText: /1043.*Cancelled/ }).waitFor();

  await say("Return order 2001");
  await reply("There is no such order on this account.");
  assert.deepEqual(messages, []);
});

test("after a restart the customer is still signed in, with their chat and their orders", async (t) => {
  const first = await startShop(t, { PORT: await freePort() });
  const { page, say, reply } = await openShop(t, first.url);
  await signIn(page);
  await say("Cancel order 1043");
  await page.getByRole("button", { name: "Confirm" }).click();
  await reply("The order is cancelled");

  await first.stop();
  await startShop(t, { CALLGATE_DATABASE: first.database, PORT: new URL(first.url).port });
  await page.reload();
  await page.locator("#orders li", { hasText: /1043.*Cancelled/ }).waitFor();
  await page.locator("[part=receipt]", { hasText: "€119.90" }).waitFor();
});

test("a large refund waits for staff, who see the same preview, and their refusal is told as theirs", async (t) => {
  const { url, password } = await startShop(t);
  const { page, context, say, reply } = await openShop(t, url);
  await signIn(page);
  const desk = await context.newPage();
  await desk.goto(`${url}console`);
  await desk.getByLabel(/name/i).fill("clerk");
  await desk.getByLabel("Password").fill(password);
  await desk.keyboard.press("Enter");
  await desk.getByRole("button", { name: "Sign out" }).waitFor();

  for (const [decision, words] of [
    ["Reject", "our team did not agree"],
    ["Approve", "The return is recorded, and €1,490.00"],
  ]) {
    await say("Return order 1044");
    await page.getByRole("button", { name: "Confirm" }).click();
    await page.getByText("Waiting for our team’s approval").waitFor();
    await desk.goto(`${url}console/approvals`);
    await desk.getByRole("listitem").getByText("€1,490.00").waitFor();
    await desk.getByText("What to return").waitFor();
    await desk.getByRole("button", { name: decision }).click();
    await reply(words);
  }
});

test("a time that another visitor takes first is refused on the card, and another is booked", async (t) => {
  const { url } = await startShop(t);
  const visitors = [await openShop(t, url), await openShop(t, url)];
  for (const { page, say } of visitors) {
    await say("Book a repair for tomorrow at 11am");
    await page.getByLabel("Phone").fill("555 0100");
    await page.locator("[part=confirm][aria-disabled=false]").waitFor();
  }
  const [first, second] = visitors;
  await first.page.getByRole("button", { name: "Confirm" }).click();
  await first.reply("The workshop is booked");

  await second.page.getByRole("button", { name: "Confirm" }).click();
  await second.page.getByText("This has just been taken").waitFor();
  await second.page.getByRole("radio", { checked: false }).first().check();
  await second.page.getByRole("button", { name: "Confirm" }).click();
  await second.reply("The workshop is booked");
});

test("environment variables put another model in the script's place, and the label goes", async (t) => {
  const provider = await startProvider("openai-chat", [{ text: "Hello from elsewhere." }]);
  t.after(provider.close);
  const { url } = await startShop(t, {
    CALLGATE_MODEL_URL: `${provider.origin}/v1`,
    CALLGATE_MODEL_NAME: "local-model",
    CALLGATE_MODEL_KEY: "test-key",
  });
  const { page, say, reply } = await openShop(t, url);
  await say("Hello");
  await reply("Hello from elsewhere.");
  assert.equal(provider.requests[0].body.model, "local-model");
  assert.equal(provider.requests[0].headers.authorization, "Bearer test-key");
  assert.equal(await page.getByText(/scripted/i).count(), 0);
});

test("a model's URL without its name stops the start with a message", async (t) => {
  const { output, exit } = await startShop(t, { CALLGATE_MODEL_URL: "http://127.0.0.1:1/v1" });
  assert.match(output, /Set CALLGATE_MODEL_NAME/);
  assert.equal((await exit)[0], 1);
});
