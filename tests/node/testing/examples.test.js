// Every example, the sample shop and each manifest in the manual: its cases pass, each tool has one,
// and probe finds no hole.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { filesIn, root } from "../../../scripts/lib/shell.js";
import { project } from "../../support/command.js";
import { example, tokensOf } from "../../support/manual.js";
import { fromYaml } from "./support.js";

const read = (file) => readFileSync(join(root, file), "utf8");

async function assertSound(t, manifest, cases) {
  const variables = [...manifest.matchAll(/\$\{([A-Z_]+)\}/g)].map(
    ([, name]) => `${name}=https://shop.example\n`,
  );
  const site = project(t, {
    "callgate.yaml": manifest,
    "cases.yaml": cases,
    ".env": variables.join(""),
  });
  const tested = await site.run("test callgate.yaml cases.yaml --env .env");
  assert.equal(tested.code, 0, tested.out + tested.errors);
  const { value } = await site.json("probe callgate.yaml cases.yaml --env .env");
  assert.deepEqual(
    [value.findings?.map(({ message }) => message), value.untested],
    [[], []],
    value.error,
  );
}

for (const name of readdirSync(join(root, "examples"))) {
  test(`examples/${name} is sound`, (t) =>
    assertSound(
      t,
      read(`examples/${name}/callgate.yaml`),
      read(`examples/${name}/callgate.test.yaml`),
    ));
}

test("the sample shop is sound", (t) =>
  assertSound(t, read("demo/shop/manifest.json"), read("demo/shop/manifest.test.yaml")));

const GUIDES = {
  ...fromYaml(read("tests/node/testing/guides.yaml")),
  "docs/policy.md": fromYaml(example("docs/testing.md", "after:")),
};

for (const page of ["README.md", ...filesIn(["docs"], /\.md$/)]) {
  const manifests = tokensOf(page, "code").filter(
    ({ lang, text }) => ["yaml", "json"].includes(lang) && /^ *"?tools"?:/m.test(text),
  );
  for (const { text } of manifests) {
    const names = fromYaml(text).tools.map(({ name, builtin }) => name ?? builtin);
    test(`the manifest of ${names.join(" and ")} in ${page} is sound`, (t) => {
      const cases = GUIDES[page]?.filter(({ name }) => names.includes(name)) ?? [];
      assert.ok(cases.length > 0, "Give it a case in tests/node/testing/guides.yaml.");
      return assertSound(t, text, cases);
    });
  }
}
