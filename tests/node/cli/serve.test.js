import assert from "node:assert/strict";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { Webhook } from "standardwebhooks";
import { createLog } from "../../../js/cli/serve/log.ts";
import { project, stockTool } from "../../support/command.js";
import { eventually, latch, listen, visit } from "../../support/endpoint.js";
import { example } from "../../support/manual.js";
import { startProvider } from "../../support/providers.js";

const manifest = { tools: [stockTool] };
const handlers = "export const check_stock = ({ sku }, { user }) => ({ sku, for: user?.id });";

test("the starter, with its examples uncommented, runs every kind of tool with no code", async (t) => {
  const secret = `whsec_${Buffer.alloc(24, 1).toString("base64")}`;
  const leads = [];
  const business = await listen(t, async (request, response) => {
    if (request.method === "POST") {
      leads.push(new Webhook(secret).verify(await text(request), request.headers));
    }
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ sku: request.url.split("/").at(-1), units: 4, cost: 99 }));
  });
  const provider = await startProvider("anthropic", [{ text: "Hello." }]);
  t.after(provider.close);

  const site = project(t);
  await site.run("init");
  const edited = site
    .read("callgate.yaml")
    .replace(/^( *)# (?=egress:|run:|- name:| )/gm, "$1")
    .replace(" origins:", " privateOrigins:")
    .replace(/https:\/\/\w+\.example\.com/g, business);
  site.write("callgate.yaml", edited);
  const variables = [
    `\ufeffCRM_WEBHOOK_SECRET=${secret}`,
    "CALLGATE_CONSOLE_PASSWORD='twelve or more letters'",
    "CALLGATE_MODEL_FORMAT=anthropic",
    "CALLGATE_MODEL_NAME=test",
    "CALLGATE_MODEL_KEY=key",
    `CALLGATE_MODEL_URL=${provider.url}`,
  ];
  site.write(".env", variables.join("\r\n"));
  site.write("callgate.prompt.md", `\ufeff# Rules\r\nSay "we're #1".\r\n`);
  assert.equal((await site.run("lint")).out, "0 errors, 0 warnings.\n");
  const server = await site.serve("--env .env");

  const visitor = await visit(server.send);
  const calls = {
    contact: { name: "Visitor", email: "visitor@example.com" },
    sales_request: { kind: "quote", summary: "Ten bicycles" },
    handover: { summary: "Wants a person" },
    unanswered: { question: "Why?" },
    remember: { fact: "Rides daily" },
  };
  for (const [name, args] of Object.entries(calls)) {
    assert.equal((await visitor.run(name, args)).status, "done", name);
  }
  const { result } = await visitor.call("check_stock", { sku: "A-1" });
  assert.deepEqual(result, { sku: "A-1", units: 4 });
  assert.deepEqual((await eventually(() => leads[0])).data, calls.sales_request);

  const messages = [{ role: "user", content: "Hi" }];
  assert.match(
    await (await visitor.request("POST", "/model", { messages })).text(),
    /message_stop/,
  );
  assert.equal(provider.requests[0].headers["x-api-key"], "key");
  assert.ok(
    JSON.stringify(provider.requests[0].body).includes(JSON.stringify(`# Rules\nSay "we're #1".`)),
  );
  assert.match(await (await fetch(`${server.url}/console`)).text(), /type="password"/);
  assert.match(await (await fetch(server.url)).text(), /<callgate-chat/);
  assert.doesNotMatch(JSON.stringify(server.logs), /visitor@|whsec|twelve/);
});

test("it serves health, the widget's files and the site, and nothing hidden", async (t) => {
  const site = project(t, {
    "callgate.json": { tools: [] },
    "public/a page.html": "Page",
    "public/.env": "SECRET=1",
  });
  const { url, logged } = await site.serve();
  assert.deepEqual(await (await fetch(`${url}/health`)).json(), { status: "ok" });
  assert.equal(await (await fetch(`${url}/a%20page.html?email=a`)).text(), "Page");
  const { method, path, status } = await logged("request");
  assert.deepEqual([method, path, status], ["GET", "/a%20page.html", 200]);

  for (const [name, type] of [
    ["widget.js", /javascript/],
    ["callgate.wasm", /^application\/wasm$/],
  ]) {
    const response = await fetch(`${url}/callgate/${name}`);
    assert.ok((await response.arrayBuffer()).byteLength > 0);
    assert.match(response.headers.get("content-type"), type);
    assert.equal(response.headers.get("access-control-allow-origin"), "*");
    assert.equal(response.headers.get("content-encoding"), "gzip");
    const headers = { "if-none-match": response.headers.get("etag") };
    assert.equal((await fetch(response.url, { headers })).status, 304);
  }
  for (const name of [".env", "%2eenv", "..%2fcallgate.json", "callgate.db", "console"]) {
    assert.equal((await fetch(`${url}/${name}`)).status, 404, name);
  }
});

test("a handler's exception is logged without its personal values", async (t) => {
  const site = project(t, {
    "callgate.json": { tools: [{ ...stockTool, personal: ["/sku"] }] },
    "handlers.mjs": "export function check_stock({ sku }) { throw new Error('No ' + sku); }",
  });
  const server = await site.serve("--handlers handlers.mjs");
  await (await visit(server.send)).call("check_stock", { sku: "ZQZQZQ" });

  assert.match((await server.logged("failure")).message, /No \[hidden\].*handlers\.mjs/s);
  assert.doesNotMatch(JSON.stringify(server.logs), /ZQZQZQ/);
});

test("modules supply the handlers and the other options", async (t) => {
  const site = project(t, {
    "callgate.json": manifest,
    "handlers.mjs": handlers,
    "config.cjs": 'module.exports = { basePath: "/chat", identify: () => ({ user: { id: 7 } }) };',
  });
  const server = await site.serve(
    "--handlers handlers.mjs --config config.cjs --origin http://a.test",
  );
  assert.equal((await server.logged("listening")).endpoint, `${server.url}/chat`);
  const { result } = await (await visit(server.send)).call("check_stock", { sku: "A" });
  assert.deepEqual(result, { sku: "A", for: 7 });

  const from = (origin) => server.send("/sessions", { method: "POST", headers: { origin } });
  assert.equal((await from("http://a.test")).status, 200);
  assert.equal((await from("http://b.test")).status, 403);
});

test("a signal lets the call under way end and be answered", async (t) => {
  const [started, released] = [latch(), latch()];
  const slow = await listen(t, async (_request, response) => {
    started.resolve();
    response.end(await released.promise);
  });
  const site = project(t, {
    "callgate.json": { tools: [{ ...stockTool, timeoutMs: 120_000 }] },
    "handlers.mjs": `setInterval(() => {}, 1000);
      export const check_stock = async () => (await fetch("${slow}")).text();`,
  });
  const server = await site.serve("--handlers handlers.mjs");
  const outcome = (await visit(server.send)).call("check_stock", { sku: "A" });
  await started.promise;
  server.child.kill("SIGTERM");
  await server.logged("stopping");
  released.resolve("four");

  assert.equal((await outcome).result, "four");
  assert.deepEqual(await server.closed, [0, null]);
  assert.equal(server.logs.at(-1).event, "stopped");
});

test("what would be unsafe or broken stops the start", async (t) => {
  const { port } = new URL(await listen(t, () => {}));
  const site = project(t, {
    "callgate.json": { tools: [] },
    "stock.json": manifest,
    "broken.mjs": "export const = 1;",
    "short.env": "CALLGATE_CONSOLE_PASSWORD=short",
  });
  const cases = [
    ["stock.json", /"check_stock" has no handler\. Export .* --handlers/],
    ["stock.json --handlers broken.mjs", /broken\.mjs failed to load: SyntaxError/],
    ["--site .", /anyone could download it/],
    ["--env short.env", /CALLGATE_CONSOLE_PASSWORD/],
    [`--port ${port}`, /in use/],
  ];
  for (const [line, expected] of cases) {
    const { code, errors } = await site.run(`serve --port 0 ${line}`);
    assert.equal(code, 2, line);
    assert.match(errors, expected);
  }
});

test("a new site with no model is told what to set, and where", async (t) => {
  const site = project(t);
  await site.run("init");
  const withFile = await site.serve("--env .env");
  assert.match(
    (await withFile.logged("no_model")).message,
    /cannot answer.* In \.env, set CALLGATE_MODEL_NAME .* and CALLGATE_MODEL_KEY /,
  );
  assert.ok(!withFile.logs.some(({ event }) => event === "env_unread"));

  const without = await site.serve();
  assert.match((await without.logged("env_unread")).message, /add --env \.env/);
  assert.match((await without.logged("no_model")).message, /In the environment, set /);
});

test("a policy that lets one customer see another's order is warned of at the start", async (t) => {
  const sound = example("docs/policy.md", "name: return_items");
  const site = project(t, {
    "sound.yaml": sound,
    "leaky.yaml": sound.replace(" && order.customer == user.id", ""),
    "returns.mjs": example("docs/policy.md", "export const get_order"),
  });
  async function warningsOf(manifest) {
    const server = await site.serve(`${manifest} --handlers returns.mjs`);
    await server.logged("no_model");
    return server.logs.filter(({ event }) => event === "unguarded_record");
  }
  assert.deepEqual(await warningsOf("sound.yaml"), []);
  assert.match((await warningsOf("leaky.yaml"))[0].message, /"return_items" shows a record/);
});

test("a model that is half set stops the start, and the variable is named", async (t) => {
  const site = project(t, { "callgate.json": { tools: [] } });
  const cases = [
    [["NAME=test"], /In \.env, set CALLGATE_MODEL_KEY to/],
    [["NAME=test", "URL=https://api.openai.com/v1", "KEY="], /set CALLGATE_MODEL_KEY to/],
    [["KEY=key"], /set CALLGATE_MODEL_NAME to a model that can call tools\.\n$/],
    [["SYSTEM=Be brief"], /CALLGATE_MODEL_NAME .* and CALLGATE_MODEL_KEY/],
    [["NAME=test", "URL=localhost:1/v1"], /CALLGATE_MODEL_URL to be an http\(s\) URL/],
  ];
  for (const [lines, expected] of cases) {
    site.write(".env", lines.map((line) => `CALLGATE_MODEL_${line}\n`).join(""));
    const { code, errors } = await site.run("serve --port 0 --env .env");
    assert.equal(code, 2, String(lines));
    assert.match(errors, expected);
  }
});

test("at a terminal, a message is a plain sentence", (t) => {
  const { mock } = t.mock.method(process.stdout, "write", () => true);
  createLog(false)("warn", "no_model", { message: 'Set "it".\u001b' });
  const [line] = mock.calls[0].arguments;
  mock.restore();
  assert.match(line, /^\S+ warn no_model Set "it"\.\\u001b\n$/);
});

test("no line of a .env file hides the variable after it", async (t) => {
  const site = project(t, {
    "callgate.json": { tools: [] },
    "spaced.env": "A=1\n  \n\t# A note\nCALLGATE_CONSOLE_PASSWORD=short\n",
    "stray.env": "A=Be brief\nand kind\nCALLGATE_CONSOLE_PASSWORD=short\n",
  });
  assert.match((await site.run("serve --port 0 --env spaced.env")).errors, /12 characters/);
  assert.match((await site.run("serve --port 0 --env stray.env")).errors, /12 characters/);
});
