// Follows docs/openapi.md with its own files and commands, on other ports.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { createClient } from "callgate";
import { pythonFolder } from "../../scripts/lib/stacks.js";
import { launchBrowser, visit } from "../support/browser.js";
import { example } from "../support/manual.js";
import { confirmInWidget, newSecret, useModel } from "./guide.js";
import { installedProject } from "./support.js";

const browser = await launchBrowser();
after(() => browser.close());

const block = (marker) => example("docs/openapi.md", marker);

test("a FastAPI service is imported from its own document, and called", async (t) => {
  const project = installedProject({
    "shop.py": block("# shop.py"),
    "sign.py": block("import jwt"),
  });
  Object.assign(project.env, {
    PATH: `${pythonFolder()}:${project.env.PATH}`,
    OPENAPI_SHOP_KEY: newSecret(),
    CALLGATE_IDENTITY_SECRET: newSecret(),
  });
  const uvicorn = /uvicorn.*/
    .exec(block("uvicorn"))[0]
    .replace("8000 &", "$PORT --log-level error");
  const api = await project.start(t, uvicorn);
  const { stdout } = await project.run(block("--from http").replace("http://127.0.0.1:8000", api));
  assert.doesNotMatch(stdout, /Left out/);

  const model = await useModel(t, project, [
    ["check_stock", { sku: "A-100" }],
    ["release", { sku: "A-100" }],
    ["reserve", { sku: "A-100", units: 11 }],
    ["reserve", { sku: "A-100", units: 2 }],
  ]);
  const origin = await project.start(t, block("npx callgate serve"));
  const { page, close } = await visit(browser, origin);
  t.after(close);
  await confirmInWidget(page);

  const [stock, release, tooMany, reserved] = model.told();
  assert.deepEqual([stock.units, reserved], [3, { sku: "A-100", units: 2 }]);
  assert.deepEqual(
    [release, tooMany].map(({ error }) => error.problems[0].code),
    ["unknown_tool", "maximum"],
  );

  const signing = await project.run('python -c "import sign; print(sign.identity(42))"');
  const endpoint = `${origin}/api/assistant`;
  const client = await createClient({
    endpoint,
    identity: signing.stdout.trim(),
    confirm: () => true,
  });
  t.after(() => client.close());
  const { problems } = await client.run({ name: "reserve", arguments: { sku: "A-100", units: 4 } });
  assert.match(problems[0].message, /409.*Only 3 are left/);
  const listed = await project.run("npx callgate journal list --user 42 --status failed --json");
  assert.equal(JSON.parse(listed.stdout)[0].audience, "member");
});
