// What a process loads, and what the package's entries share in it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as browser from "callgate";
import * as server from "callgate/server";
import { newDatabase, startEndpoint } from "../../support/endpoint.js";
import { read } from "../../support/server.js";

/** The text of every script that a fresh process has loaded once an endpoint has started. */
async function loadedBy(options) {
  const program = `
    import { Session } from "node:inspector";
    import { createEndpoint } from "callgate/server";
    await (await createEndpoint(${JSON.stringify({ ...options, database: await newDatabase() })})).close();
    const session = new Session();
    session.connect();
    session.on("Debugger.scriptParsed", ({ params }) => console.log(params.url));
    session.post("Debugger.enable");`;
  const urls = execFileSync(process.execPath, ["--input-type=module", "-e", program], {
    cwd: import.meta.dirname,
    encoding: "utf8",
  }).split("\n");
  const own = urls.filter((url) => /\/dist\/node-/.test(url));
  return [...urls, ...own.map((url) => readFileSync(new URL(url), "utf8"))].join("\n");
}

test("a plugin or a dependency is loaded only by a site that uses it", async () => {
  const optional =
    /function (?:relay|mcp|webhook|http|builtins|verify)Plugin|modules\/(?:yaml|pg|jose|nodemailer)\//g;
  const plain = await loadedBy({ manifest: { tools: [] } });
  assert.equal(plain.match(optional), null);
  const more = await loadedBy({ manifest: { tools: [{ builtin: "contact" }] } });
  assert.deepEqual(more.match(optional), ["function builtinsPlugin"]);
});

test("the browser's entry and the server's share one module and their errors", async (t) => {
  assert.equal(server.ToolError, browser.ToolError);
  assert.equal(server.ManifestError, browser.ManifestError);
  await browser.loadCore();
  const instantiate = t.mock.method(WebAssembly, "instantiate");
  await startEndpoint(t, { tools: [read()] });
  assert.equal(instantiate.mock.callCount(), 0);
});
