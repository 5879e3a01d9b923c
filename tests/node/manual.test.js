// The README and docs/ as a whole. Examples that need a server or a page run beside those tests.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { compileSchema, createGate } from "callgate";
import { build } from "esbuild";
import { parse } from "yaml";
import { filesIn, root } from "../../scripts/lib/shell.js";
import { project, stockTool } from "../support/command.js";
import { example, tokensOf } from "../support/manual.js";
import { startProvider } from "../support/providers.js";

const { dependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

const PAGES = ["README.md", "CHANGELOG.md", "NOTICES.md", ...filesIn(["docs"], /\.md$/)];

function blocksIn(...languages) {
  return PAGES.flatMap((page) =>
    tokensOf(page, "code")
      .filter(({ lang }) => languages.includes(lang))
      .map(({ text }) => ({ page, text })),
  );
}

/** As GitHub derives them from headings. */
function anchorsOf(page) {
  return tokensOf(page, "heading").map(({ text }) =>
    text
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
}

/** What `code` prints, as a program in a project that has the package. */
async function outputIn(site, code) {
  site.write("example.mjs", code);
  const options = { cwd: site.path(""), env: {} };
  return (await promisify(execFile)(process.execPath, ["example.mjs"], options)).stdout;
}

const outputOf = (t, code) => outputIn(project(t), code);

test("every relative link leads to a file, and to a heading in it", () => {
  const links = PAGES.flatMap((page) =>
    [...tokensOf(page, "link"), ...tokensOf(page, "image")].map(({ href }) => ({ page, href })),
  ).filter(({ href }) => !URL.canParse(href));

  const broken = links.filter(({ page, href }) => {
    const [path, anchor] = href.split("#");
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(root, target)) || (anchor && !anchorsOf(target).includes(anchor));
  });
  assert.ok(links.length > 0);
  assert.deepEqual(broken, []);
});

test("every manifest loads, with no warning", async () => {
  const manifests = blocksIn("json", "yaml").filter(({ text }) => /^ *"?tools"?:/m.test(text));
  assert.ok(manifests.length > 0);
  for (const { page, text } of manifests) {
    assert.deepEqual((await createGate(parse(text))).warnings(), [], page);
  }
});

test("every script parses, and imports only what the package exports", async () => {
  const external = ["node:*", "ai", "express", ...Object.keys(dependencies)];
  for (const { page, text } of blocksIn("js", "ts")) {
    await build({
      stdin: { contents: text, sourcefile: page, resolveDir: root, loader: "ts" },
      tsconfigRaw: { compilerOptions: { verbatimModuleSyntax: true } },
      external: [...external, "zod", "next/*", "standardwebhooks", "./handlers.mjs", "*.wasm"],
      bundle: true,
      format: "esm",
      write: false,
      logLevel: "silent",
    });
  }
});

test("the README's server refuses what breaks its rule, and runs what is confirmed", async (t) => {
  const replies = [4, 3].map((units) => ({ calls: [{ name: "reserve", arguments: { units } }] }));
  const provider = await startProvider("openai-chat", replies);
  t.after(provider.close);
  const server = example("README.md", "createEndpoint(")
    .replace("model: {", `$& url: "${provider.url}",`)
    .replace("createServer(", "const server = $&")
    .replace("listen(3000)", 'listen(0, "127.0.0.1")');
  assert.ok(server.includes(provider.url));

  const code = `
    import { once } from "node:events";
    import { createClient } from "callgate";
    Object.assign(process.env, { MODEL: "test", MODEL_KEY: "test" });
    ${server}
    await once(server, "listening");
    const client = await createClient({
      endpoint: \`http://127.0.0.1:\${server.address().port}/api/assistant\`,
      confirm: () => true,
      onRecord: ({ status, result }) => console.log(status, result),
    });
    for await (const event of client.chat("Put four aside.")) {}
    await client.close();
    await endpoint.close();
    server.close().closeAllConnections();`;
  assert.equal(await outputOf(t, code), "denied undefined\ndone { reserved: 3 }\n");
});

test("the gate and the lone schema print what their page says", async (t) => {
  const gate = example("docs/reference/checking.md", "createGate(");
  assert.equal(await outputOf(t, gate), "Do you ship to Malta?\n");
  const schema = example("docs/reference/checking.md", "compileSchema(");
  assert.equal(await outputOf(t, schema), `${schema.split("// ")[1]}`);
});

test("the sample schema and rules load", async () => {
  const schema = await compileSchema(example("docs/reference/schemas.md", '"sku"'));
  assert.equal(schema.validate('{"sku":"AB-1234"}').valid, true);

  const { rules } = JSON.parse(`{${example("docs/reference/rules.md", '"rules"')}}`);
  const gate = await createGate({
    tools: [{ ...stockTool, inputSchema: { type: "object" }, rules }],
  });
  const call = { name: stockTool.name, arguments: { quantity: 2, price: 251, amount: 1 } };
  const { problems } = gate.check(call, { user: { refundLimit: 1 } });
  assert.deepEqual(
    problems.map(({ message }) => message),
    [rules[0].message],
  );
});

test("`readManifest` reads a new project's manifest", async (t) => {
  const site = project(t);
  await site.run("init");

  const code = `${example("docs/reference/manifest.md", "readManifest")}
    const session = await endpoint.openSession();
    console.log((await session.submit({ name: "unanswered", arguments: { question: "?" } })).status);
    await endpoint.close();`;
  assert.equal(await outputIn(site, code), "done\n");
});

test("a loop of one's own runs a call and gives the model its result", async (t) => {
  const call = { name: stockTool.name, arguments: { sku: "A-100" } };
  const provider = await startProvider("anthropic", [{ calls: [call] }, { text: "Three." }]);
  t.after(provider.close);

  const code = `
    import { createGate } from "callgate";
    const gate = await createGate({ tools: [${JSON.stringify(stockTool)}] });
    const [model, system] = ["test", "Be brief."];
    const post = (body) => fetch("${provider.url}", { method: "POST", body });
    const show = (event) => process.stdout.write(event.text ?? "");
    const run = ({ args }) => ({ status: "done", result: \`3 of \${args.sku}\` });
    ${example("docs/reference/providers.md", "gate.turn(")}`;
  assert.equal(await outputOf(t, code), "Three.");
  assert.match(JSON.stringify(provider.requests[1].body.messages.at(-1)), /3 of A-100/);
});
