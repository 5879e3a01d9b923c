import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { ManifestError, readManifest } from "callgate/server";
import { project } from "../../support/command.js";

const tool = {
  name: "book",
  description: "Réserver un créneau.\nUn seul.",
  inputSchema: {
    properties: { id: { const: 9007199254740993n }, country: { enum: ["NO", "on"] } },
  },
};
const yaml = `# Outils
tools:
  - name: book
    description: |-
      Réserver un créneau.
      Un seul.
    inputSchema:
      properties:
        id: { const: 9007199254740993 }
        country: { enum: [NO, on] }
`;
const json = `{
\t"tools": [{
\t\t"name": "book",
\t\t"description": "Réserver un créneau.\\nUn seul.",
\t\t"inputSchema": {"properties": {"id": {"const": 9007199254740993}, "country": {"enum": ["NO", "on"]}}}
\t}]
}`;

async function problemsOf(t, name, content) {
  const file = project(t, { [name]: content }).path(name);
  const error = await readManifest(file).then(assert.fail, (caught) => caught);
  assert.ok(error instanceof ManifestError, error.stack);
  const [{ line, column }] = error.problems;
  assert.ok(error.message.includes(`${file}:${line}:${column}: `));
  return error.problems.map((problem) => `${problem.line}:${problem.column} ${problem.message}`);
}

test("a manifest reads the same however an editor saved it", async (t) => {
  const site = project(t);
  const savings = [
    (text) => text,
    (text) => `\ufeff${text}`,
    (text) => text.replaceAll("\n", "\r\n"),
    (text) => text.replaceAll("\n", "\r"),
    (text) => `\n\n${text}\n\n`,
  ];
  const files = { "a.yaml": yaml, "b.YML": `---\n${yaml}...\n`, "c.json": json, "d.yaml": json };
  for (const [name, text] of Object.entries(files)) {
    for (const save of savings) {
      site.write(name, save(text));
      assert.deepEqual(await readManifest(pathToFileURL(site.path(name))), { tools: [tool] });
    }
  }
});

test("YAML's anchors and merges are followed, and __proto__ is a key like any other", async (t) => {
  const text = `tools:
  - &first { builtin: contact, limit: &few { perDay: 3 } }
  - { <<: *first, name: other, inputSchema: { properties: { __proto__: {} } } }
  - { builtin: handover, limit: *few }`;
  const { tools } = await readManifest(project(t, { "a.yaml": text }).path("a.yaml"));
  assert.deepEqual(
    tools.map(({ limit }) => limit.perDay),
    [3, 3, 3],
  );
  assert.deepEqual(Object.keys(tools[1].inputSchema.properties), ["__proto__"]);
});

test("a file that cannot be read, or is not UTF-8, is named with the cause", async (t) => {
  const site = project(t, {
    "marked.yaml": Buffer.from(`\ufeff${yaml}`, "utf16le"),
    "bare.json": Buffer.from('{"tools":[]}', "utf16le"),
    "latin.yaml": Buffer.from(yaml, "latin1"),
  });
  for (const name of ["marked.yaml", "bare.json", "latin.yaml"]) {
    await assert.rejects(readManifest(site.path(name)), { message: /\.\w+ is not UTF-8 text/ });
  }
  await assert.rejects(readManifest(site.path("none.yaml")), /none\.yaml: no such file/);
  await assert.rejects(readManifest(site.path("node_modules")), /node_modules: .*directory/);
});

test("a problem has the line and column of its key, in YAML and in JSON", async (t) => {
  const inYaml = "tools:\r\n  - builtin: contact\r\n    efect: read\r\n  - name: a\r\n";
  const found = await problemsOf(t, "a.yaml", inYaml);
  assert.match(found[0], /^3:5 Unknown key "efect". Did you mean "effect"/);
  assert.match(found[1], /^4:5 The key "description" is required/);

  const inJson = '\ufeff{"tools": [\n\t{"title": "🚲", "builtin": "contcat"}]}';
  assert.match((await problemsOf(t, "a.json", inJson))[0], /^2:17 Unknown value "contcat"/);
});

test("what is malformed or ambiguous is refused at its place", async (t) => {
  const start = "tools:\n  - builtin: contact\n";
  const doubling = Array.from({ length: 40 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`);
  const cases = [
    ["a.json", '{"tools": [],\n}', /^2:1 /],
    ["a.json", '{\n  // none yet\n  "tools": []}', /^2:3 /],
    ["a.json", '{"tools": [],\n "tools": []}', /^2:\d+ .*"tools"/],
    ["a.json", "", /^1:1 /],
    ["a.yaml", "", /^1:1 Expected an object/],
    ["a.yaml", "some words", /^1:1 Expected an object/],
    ["a.yaml", `${start}tools: []`, /^3:1 .*unique/],
    ["a.yaml", "tools:\n\t- builtin: contact", /^2:1 Tabs/],
    ["a.yaml", `version:\u00a01\n${start}`, /^1:1 .*no-break space/],
    ["a.yaml", `${start}\u00a0\u00a0  title: Write`, /^3:1 .*no-break space/],
    ["a.yaml", `\`\`\`yaml\n${start}\`\`\``, /^1:1 .*Markdown/],
    ["a.yaml", `${start}---\ntools: []`, /^3:1 Expected one document/],
    ["a.yaml", `${start}    rules: [{ require: ! true, message: m }]`, /^3:\d+ .*"!".*quotes/],
    ["a.yaml", `${start}    inputSchema: { enum: [01000] }`, /^3:27 .*01000 as the number 1000/],
    ["a.yaml", `${start}    title: Note: we reply by mail`, /^3:12 .*": ".*quotes/],
    ["a.yaml", `${start}      title: Write`, /^2:14 .*next line is indented/],
    ["a.yaml", `${start}    timeoutMs: .inf`, /^3:16 .*Infinity/],
    ["a.yaml", `${start}    coerce: yes`, /^3:5 Expected a boolean, got "yes"/],
    ["a.yaml", `${start}    limit: *few`, /^3:12 .*few/],
    ["a.yaml", "tools: &all [*all]", /^1:\d+ /],
    ["a.yaml", `a0: &a0 [x]\n${doubling.join("\n")}`, /alias/],
  ];
  for (const [name, text, expected] of cases) {
    assert.match((await problemsOf(t, name, text))[0], expected, text);
  }
});
