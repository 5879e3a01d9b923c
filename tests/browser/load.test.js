import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchBrowser, STRICT_CSP, serveSite, visit } from "../support/browser.js";

const browser = await launchBrowser();
after(() => browser.close());

const files = {
  "/": "<!doctype html><title>Loading</title>",
  "/decide.js": `
    import { createGate } from "/dist/index.js";
    const address = "/dist/callgate.wasm";
    const sources = {
      beside: () => undefined,
      address: () => address,
      response: () => fetch(address),
      bytes: async () => (await fetch(address)).arrayBuffer(),
      module: () => WebAssembly.compileStreaming(fetch(address)),
      missing: () => "/dist/none.wasm",
      page: () => "/",
    };
    export async function decide(source) {
      try {
        const wasm = await sources[source]();
        const gate = await createGate({ tools: [{ builtin: "unanswered" }] }, { wasm });
        const questions = ["Où ?", "", "é".repeat(100000)];
        return questions
          .map((question) => gate.check({ name: "unanswered", arguments: { question } }).decision)
          .join();
      } catch (error) {
        return error.code;
      }
    }`,
  "/worker.js": 'import { decide } from "/decide.js"; decide("beside").then(postMessage);',
};
const DECISIONS = "allow,deny,deny";

async function open(t, policies) {
  const site = await serveSite({ files, ...policies });
  const tab = await visit(browser, site.url);
  t.after(() => Promise.all([tab.close(), site.close()]));
  const decide = (source) =>
    tab.page.evaluate(`import("/decide.js").then((m) => m.decide("${source}"))`);
  return { ...tab, decide };
}

test("a page under a strict policy loads the module from each kind of source", async (t) => {
  const { decide, violations } = await open(t, { csp: STRICT_CSP });
  for (const source of ["beside", "address", "response", "bytes", "module"]) {
    assert.equal(await decide(source), DECISIONS, source);
  }
  assert.equal(await decide("missing"), "unavailable");
  assert.equal(await decide("page"), "invalid");
  assert.deepEqual(violations, []);
});

test("where a page's policy blocks the module, a worker can still load it", async (t) => {
  const { decide, page } = await open(t, { csp: "script-src 'self'", scriptCsp: STRICT_CSP });
  assert.equal(await decide("beside"), "blocked");
  const answer = await page.evaluate(
    () =>
      new Promise((resolve) => {
        new Worker("/worker.js", { type: "module" }).onmessage = ({ data }) => resolve(data);
      }),
  );
  assert.equal(answer, DECISIONS);
});
