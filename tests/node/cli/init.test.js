import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { readManifest } from "callgate/server";
import { project, stockTool } from "../../support/command.js";
import { visit } from "../../support/endpoint.js";

const { name, description } = stockTool;
const inputSchema = { type: "object", properties: { id: { maximum: 2n ** 63n } }, required: [] };

test("the starter has no warning and passes its own cases, as YAML or JSON", async (t) => {
  const site = project(t);
  for (const [target, manifest] of [
    ["", "callgate.yaml"],
    ["shop/tools.json", "shop/tools.json"],
  ]) {
    assert.equal((await site.run(`init ${target}`)).code, 0);
    assert.equal((await site.run(`lint ${manifest}`)).out, "0 errors, 0 warnings.\n");
    const { out } = await site.run(`test ${manifest} callgate.test.yaml`);
    assert.equal(out, "3 cases passed, 0 failed.\n");
  }
  const [, schema] = /\$schema=(.*)/.exec(site.read("callgate.yaml"));
  assert.ok(existsSync(site.path(schema)));
});

test("git takes neither the starter's secrets nor its database", async (t) => {
  const site = project(t, { "callgate.db": "", "callgate.db-wal": "" });
  await site.run("init");
  const git = (...args) => execFileSync("git", args, { cwd: site.path("."), encoding: "utf8" });
  git("init", "--quiet");
  const untracked = git("status", "--porcelain");
  assert.match(untracked, /callgate\.yaml/);
  assert.doesNotMatch(untracked, /\.env|\.db/);
});

test("init overwrites nothing", async (t) => {
  const site = project(t, { "public/index.html": "Mine" });
  assert.equal((await site.json("init")).value.kept.length, 1);
  assert.equal(site.read("public/index.html"), "Mine");

  site.write("callgate.yaml", "Mine");
  assert.equal((await site.run("init")).code, 2);
  assert.equal(site.read("callgate.yaml"), "Mine");
});

test("each provider's list of tools converts to the same manifest", async (t) => {
  const mcp = { tools: [{ name, description, inputSchema }] };
  const declared = { name, description, parameters: inputSchema, strict: false };
  const lists = [
    mcp,
    { jsonrpc: "2.0", id: 1, result: mcp },
    [{ type: "function", function: declared }],
    { model: "m", tools: [{ type: "web_search" }, { type: "function", ...declared }] },
    [
      { name, description, input_schema: inputSchema },
      { type: "bash_20250124", name: "bash" },
    ],
  ];
  for (const [index, list] of lists.entries()) {
    const site = project(t, { "tools.json": list });
    const manifest = index % 2 ? "m.json" : "m.yaml";
    assert.equal((await site.run(`init ${manifest} --from tools.json`)).code, 0);
    const { tools } = await readManifest(site.path(manifest));
    assert.deepEqual(tools, [{ name, description, effect: "write", inputSchema }]);
  }
});

test("MCP's annotations become effects, its names portable, and the result serves", async (t) => {
  const tools = [
    { name: "cart.add", title: "Add", inputSchema },
    {
      name: "cart_add",
      annotations: { readOnlyHint: true },
      inputSchema,
      outputSchema: inputSchema,
    },
    { name: "2-créer", annotations: { destructiveHint: true }, inputSchema },
  ];
  const site = project(t, { "tools.json": { tools, nextCursor: "2" } });
  const { out } = await site.run("init --from tools.json");
  assert.match(out, /Renamed "cart.add" to "cart_add_2".*more tools/s);
  const manifest = await readManifest(site.path("callgate.yaml"));
  assert.deepEqual(
    manifest.tools.map((tool) => [tool.name, tool.effect, tool.audiences]),
    [
      ["cart_add_2", "write", undefined],
      ["cart_add", "read", undefined],
      ["_2-creer", "destructive", ["staff"]],
    ],
  );

  assert.deepEqual(manifest.tools[1].outputSchema, inputSchema);

  const visitor = await visit((await site.serve("--handlers handlers.mjs --env .env")).send);
  assert.match((await visitor.call("cart_add")).problems[0].message, /not available yet/);
});

test("an import from PHP says that any visitor may confirm its tools", async (t) => {
  const tools = [{ name, description, inputSchema }];
  const site = project(t, { "tools.json": { adapter: "callgate/php", tools } });
  const { out } = await site.run("init --from tools.json --server https://shop.example/tools.php");
  assert.match(out, /Each tool starts as a write that any visitor may confirm/);
});

test("a list that is not one writes nothing, and one that cannot load says where", async (t) => {
  const site = project(t, {
    "other.json": { name: "shop" },
    "nameless.json": [{ description }],
    "broken.json": [{ name, input_schema: { type: "objet" } }],
  });
  assert.match((await site.run("init --from other.json")).errors, /tools array/);
  assert.match((await site.run("init --from nameless.json")).errors, /Tool 1 .* no name/);
  const { code, out } = await site.run("init --from broken.json");
  assert.equal(code, 1);
  assert.match(out, /callgate\.yaml:8:7: .*objet/);
});
