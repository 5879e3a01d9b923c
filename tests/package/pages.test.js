// One page, with the core, the client and the widget, delivered in each way that the manual names.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchBrowser, serveSite, visit } from "../support/browser.js";
import { example } from "../support/manual.js";
import { startProvider } from "../support/providers.js";
import { installedProject } from "./support.js";

const browser = await launchBrowser();
after(() => browser.close());

const MANIFEST = { tools: [{ builtin: "contact" }, { builtin: "unanswered" }] };
const CONTACT = { name: "contact", arguments: { name: "Visitor", email: "visitor@example.com" } };

/** A project with the page, and its endpoint running on an origin of its own. */
async function siteProject(t, folderOf) {
  const provider = await startProvider("openai-chat", [{ calls: [CONTACT] }, { text: "Sent." }]);
  t.after(provider.close);
  const project = installedProject({ "callgate.json": MANIFEST });
  const model = `CALLGATE_MODEL_NAME=test CALLGATE_MODEL_URL=${provider.url}`;
  const origin = await project.start(t, `${model} node_modules/.bin/callgate serve --origin '*'`);

  const folder = folderOf?.(origin);
  const entry = (name) =>
    folder ? `${folder}/${name}.js` : `callgate/${name}`.replace("/index", "");
  project.write(
    "main.js",
    `import { createClient, createGate } from "${entry("index")}";
    import { registerWebMcp } from "${entry("webmcp")}";
    import "${entry("widget")}";
    globalThis.callgate = { createClient, createGate, registerWebMcp };`,
  );
  project.write(
    "index.html",
    `<!doctype html><title>Shop</title><link rel="icon" href="data:,">
    <script type="module" src="/main.js"></script>
    <callgate-chat endpoint="${origin}/api/assistant"></callgate-chat>`,
  );
  return project;
}

async function serveFolder(t, folder) {
  const site = await serveSite({ folders: { "/": folder } });
  t.after(site.close);
  return site.url;
}

/** Runs in the page. */
async function useCoreAndClient({ manifest, worker }) {
  const { createClient, createGate } = globalThis.callgate;
  const endpoint = document.querySelector("callgate-chat").getAttribute("endpoint");
  const call = { name: "unanswered", arguments: { question: "Où ?" } };
  const answers = [(await createGate(manifest)).check(call).decision];
  for (const options of [{ worker: false }, { worker }]) {
    const client = await createClient({ endpoint, storage: false, ...options });
    answers.push((await client.run(call)).status);
    answers.push((await client.check({ ...call, arguments: "{}" })).problems[0].code);
  }
  return answers.join();
}

async function assertWorks(t, url, worker = true) {
  const { page, messages, close } = await visit(browser, url);
  t.after(close);
  const workers = [];
  page.on("worker", (each) => workers.push(each));

  await page.locator("[part=launcher]").waitFor();
  const answers = await page.evaluate(useCoreAndClient, { manifest: MANIFEST, worker });
  assert.equal(answers, "allow,done,required,done,required");
  assert.equal(workers.length, 1);

  await page.locator("[part=launcher]").click();
  await page.getByRole("textbox").fill("Please contact me.");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Confirm" }).click();
  await page.getByText("Sent.").first().waitFor();
  assert.deepEqual(
    messages.filter((message) => !message.startsWith("debug: [vite]")),
    [],
  );
}

test("Vite's development server needs no configuration", async (t) => {
  const project = await siteProject(t);
  project.borrow("vite");
  await assertWorks(t, await project.start(t, "vite --host 127.0.0.1 --port $PORT"));
});

test("Vite builds it with no configuration and no warning", async (t) => {
  const project = await siteProject(t);
  project.borrow("vite");
  assert.deepEqual(await project.run("vite build --logLevel warn"), { stdout: "", stderr: "" });
  await assertWorks(t, await serveFolder(t, project.path("dist")));
});

test("esbuild bundles it with the manual's commands", async (t) => {
  const project = await siteProject(t);
  project.borrow("esbuild");
  const { stderr } = await project.run(example("docs/reference/installing.md", "npx esbuild"));
  assert.doesNotMatch(stderr, /warning/i);
  await project.run("cp index.html public");
  await assertWorks(t, await serveFolder(t, project.path("public")));
});

test("a bundle that is not an ES module says what it needs, and works once given it", async (t) => {
  const project = installedProject({
    "main.js": 'import * as callgate from "callgate"; globalThis.callgate = callgate;',
    "public/index.html": '<!doctype html><script src="/main.js"></script>',
  });
  project.borrow("esbuild");
  await project.run(`
    esbuild main.js --bundle --outdir=public
    cp -R node_modules/callgate/dist public/elsewhere`);
  const { page, close } = await visit(browser, await serveFolder(t, project.path("public")));
  t.after(close);

  const decide = (worker) =>
    page.evaluate(
      async (options) => {
        const client = await globalThis.callgate.createClient(options);
        return (await client.check({ name: "unanswered", arguments: { question: "?" } })).decision;
      },
      { manifest: MANIFEST, storage: false, worker },
    );
  await assert.rejects(decide(false), /Bundle as an ES module/);
  await page.evaluate(async () =>
    globalThis.callgate.loadCore(await fetch("/elsewhere/callgate.wasm")),
  );
  assert.equal(await decide(false), "allow");
  assert.equal(await decide("/elsewhere/worker.js"), "allow");
});

test("a plain script tag loads a copy of dist", async (t) => {
  const project = await siteProject(t, () => "/callgate");
  await project.run("mkdir public && cp index.html main.js public");
  await project.run(example("docs/reference/installing.md", "cp -R"));
  await assertWorks(t, await serveFolder(t, project.path("public")));
});

test("a plain script tag loads it from another origin, with only the worker copied", async (t) => {
  const project = await siteProject(t, (origin) => `${origin}/callgate`);
  await project.run(
    "mkdir site && cp index.html main.js node_modules/callgate/dist/worker.js site",
  );
  await assertWorks(t, await serveFolder(t, project.path("site")), "/worker.js");
});
