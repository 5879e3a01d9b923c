// What the client needs a browser for: policies, the worker, and tabs.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import {
  closeTab,
  launchBrowser,
  openTab,
  STRICT_CSP,
  serveSite,
  visit,
} from "../support/browser.js";
import { call, startSite, tool } from "../support/client.js";
import { eventually } from "../support/endpoint.js";

const NO_WASM = "default-src 'self'; script-src 'self'; require-trusted-types-for 'script'";

const files = {
  "/": '<!doctype html><title>Client</title><script type="module" src="/page.js"></script>',
  "/page.js": `
    import { createClient } from "/dist/index.js";
    globalThis.heard = [];
    globalThis.start = async (options) => {
      globalThis.client = await createClient({
        endpoint: location.origin,
        handlers: { show: (args) => ({ ...args, at: new Date(0), act() {} }) },
        confirm: () => new Promise((resolve) => (globalThis.answer = resolve)),
        ...options,
      });
      client.subscribe(({ type }) => heard.push(type));
    };
    globalThis.play = async (events) => {
      const seen = [];
      for await (const { outcome, error, reason } of events) {
        seen.push(outcome?.status ?? error?.code ?? reason);
      }
      return seen.filter(Boolean).join(" ");
    };`,
};

const tools = [
  tool("look", { effect: "read" }),
  tool("show", { effect: "read", run: "page" }),
  tool("book"),
  tool("lend", { confirm: "staff" }),
];

let browser;
before(async () => {
  browser = await launchBrowser();
});
after(() => browser.close());

async function open(t, { replies, csp = STRICT_CSP, scriptCsp }) {
  const site = await startSite(t, { tools, replies });
  const fetch = (request) => site.endpoint.fetch(request);
  const server = await serveSite({ files, csp, scriptCsp, fetch });
  t.after(server.close);
  const tab = await visit(browser, server.url);
  t.after(tab.close);
  return { site, url: server.url, ...tab };
}

for (const worker of [true, undefined]) {
  test(`under script-src 'self', with worker: ${worker}, the core runs in a worker`, async (t) => {
    const calls = [call("look", { n: 1 }), call("show", { n: 2 }), call("look", { n: 10 })];
    const { site, page, violations } = await open(t, { csp: NO_WASM, replies: [{ calls }] });
    await page.evaluate((options) => start(options), { worker });
    assert.match(await page.evaluate(() => play(client.chat("Go"))), / complete$/);
    const [looked, shown, refused] = site.model.results();
    assert.deepEqual([looked, shown], [{ n: 1 }, { n: 2, at: "1970-01-01T00:00:00.000Z" }]);
    assert.equal(refused.problems[0].code, "maximum");

    const check = async () => (await client.check({ name: "look", arguments: { n: 3 } })).args;
    assert.deepEqual(await page.evaluate(check), { n: 3 });
    assert.equal(page.workers().length, 1);
    assert.equal(violations.length > 0, !worker);
  });

  test(`where WebAssembly is refused everywhere, worker: ${worker} gives no client`, async (t) => {
    const { site, page } = await open(t, { csp: NO_WASM, scriptCsp: NO_WASM });
    const attempt = (options) => start(options).catch(({ name, code }) => `${name} ${code}`);
    assert.equal(await page.evaluate(attempt, { worker }), "LoadError blocked");
    await eventually(() => page.workers().length === 0);
    assert.deepEqual(await site.entries(), []);
  });
}

test("a worker that is missing, and a manifest that a worker refuses, are named", async (t) => {
  const { page } = await open(t, { csp: NO_WASM });
  const attempt = (options) => start(options).catch(({ name, message }) => `${name}: ${message}`);
  assert.match(await page.evaluate(attempt, { worker: "/none.js" }), /^LoadError.*\/none\.js/);
  const serverless = { endpoint: undefined, manifest: { tool: [] }, worker: true };
  assert.match(await page.evaluate(attempt, serverless), /^ManifestError.*\/tool/s);
});

test("one tab drives the conversation, and the other takes its card over when it closes", async (t) => {
  const { site, url, page, context } = await open(t, { replies: [{ calls: [call("book")] }] });
  await page.evaluate(() => start().then(() => void play(client.chat("Book"))));
  await page.waitForFunction(() => globalThis.answer);

  const { page: second } = await openTab(context, url);
  await second.evaluate(() => start());
  assert.equal(await second.evaluate(() => play(client.resume())), "other_tab");

  await closeTab(page, second);
  const resumed = second.evaluate(() => play(client.resume()));
  await second.waitForFunction(() => globalThis.answer);
  await second.evaluate(() => answer(true));
  assert.equal(await resumed, "needs_confirmation done complete");
  assert.equal(site.runs.length, 1);
});

test("tabs that keep a conversation each do not wait for one another", async (t) => {
  const { url, page, context } = await open(t, { replies: [{ calls: [call("book")] }] });
  const startApart = () => start({ storage: sessionStorage });
  await page.evaluate(startApart);
  await page.evaluate(() => void play(client.chat("Book")));
  await page.waitForFunction(() => globalThis.answer);

  const { page: second } = await openTab(context, url);
  await second.evaluate(startApart);
  assert.equal(await second.evaluate(() => play(client.chat("Hello"))), "complete");
});

test("of two tabs, one delivers a late outcome and the other follows", async (t) => {
  const { site, url, page, context } = await open(t, { replies: [{ calls: [call("lend")] }] });
  await page.evaluate(() => start().then(() => play(client.chat("Lend"))));
  const { page: second } = await openTab(context, url);
  await second.evaluate(() => start());

  const [{ callId, arguments: text }] = await site.endpoint.staff.pending();
  await site.endpoint.staff.approve(callId, { by: "clerk", arguments: text });
  for (const tab of [page, second]) {
    await tab.waitForFunction(() => heard.length > 0);
    await tab.evaluate(() => play(client.resume()));
  }
  await page.evaluate(() => play(client.chat("Thanks")));
  const { messages } = site.model.requests.at(-1);
  assert.equal(messages.filter(({ content }) => /^\[Data/.test(content)).length, 1);
});
