import assert from "node:assert/strict";
import { test } from "node:test";
import { project } from "../../support/command.js";

for (const [name, settings] of Object.entries({
  vendure: ["VENDURE_URL", "VENDURE_KEY"],
  woocommerce: ["WOOCOMMERCE_URL", "WOOCOMMERCE_KEY", "WOOCOMMERCE_SECRET"],
  stripe: ["STRIPE_KEY"],
})) {
  test(`the ${name} example has no warning, passes its cases and probes clean`, async (t) => {
    const site = project(t);
    assert.match((await site.run(`init --example ${name}`)).out, /CALLGATE_SMTP_URL/);
    for (const setting of settings) {
      assert.ok(site.read(".env").includes(`\n${setting}=\n`), setting);
    }
    const files = "callgate.yaml callgate.test.yaml";
    const [lint, cases, probe] = await Promise.all(
      ["lint callgate.yaml", `test ${files}`, `probe ${files}`].map((line) => site.run(line)),
    );
    assert.equal(lint.out, "0 errors, 0 warnings.\n");
    assert.deepEqual([cases.code, probe.code], [0, 0], cases.out + probe.out);
  });
}

test("an address that is left empty in .env stops the server, and is named once", async (t) => {
  const site = project(t);
  await site.run("init --example woocommerce");
  const { errors } = await site.pipe(" ", "serve --port 0 --env .env");
  assert.deepEqual(errors.match(/\w+(?= is not set)/g), ["WOOCOMMERCE_URL", "WOOCOMMERCE_KEY"]);
});

test("an example that does not exist writes nothing, and the others are named", async (t) => {
  const site = project(t);
  const { code, errors } = await site.run("init --example ../dist");
  assert.equal(code, 2);
  assert.match(errors, /There are: airline, stripe, vendure, woocommerce/);
  assert.throws(() => site.read("callgate.yaml"));
});
