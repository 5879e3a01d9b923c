// The loader takes its keys from manifest.schema.json, but reads their values itself. This walks the
// schema beside a manifest that uses every key, so a key that the loader ignores fails here.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import Ajv from "ajv";
import { createGate } from "callgate";
import { soak } from "../../support/soak.js";

const address = new URL(import.meta.resolve("callgate/manifest.schema.json"));
const schema = JSON.parse(readFileSync(address, "utf8"));
const fitsSchema = new Ajv({ allowUnionTypes: true, strictRequired: false }).compile(schema);

const declared = { description: "A tool.", inputSchema: { properties: { a: {} } } };
const { manifest: resolved } = await createGate({
  egress: { origins: ["https://a.test"], privateOrigins: ["http://b.test:8080"] },
  links: ["https://c.test"],
  let: { shared: "1" },
  userSchema: { type: "object" },
  tools: [
    {
      ...declared,
      name: "request",
      audiences: ["staff"],
      title: { fr: "Demander" },
      let: { own: "1" },
      rules: [
        { require: "true", message: "No.", otherwise: "staff" },
        { once: "args.a", message: "Done already." },
      ],
      choices: { "/a": "[1]" },
      preview: [{ label: "Total", value: "1", currency: "EUR" }],
      view: [{ label: "Name", value: "result.a" }],
      personal: ["/a"],
      askVisitor: ["a"],
      result: { model: ["/a"], page: ["/b"] },
      backgroundAfterMs: 5,
      run: {
        http: {
          method: "POST",
          url: "https://a.test/{a}",
          headers: { key: { secret: "KEY", prefix: "Key " }, accept: "text/plain" },
          query: { q: "{a}" },
          body: {},
        },
      },
    },
    {
      ...declared,
      name: "query",
      outputSchema: {},
      result: { model: [""] },
      run: {
        http: {
          url: "https://a.test",
          headers: { key: { basic: "user", secret: "KEY" } },
          graphql: "{ a }",
          variables: {},
          doneIf: "true",
          failedIf: "false",
          value: "response.body",
          partial: true,
        },
      },
    },
    { builtin: "contact", run: { webhook: { url: "https://a.test", secret: "KEY" } } },
    { builtin: "handover", run: { webhook: { url: { secret: "URL" }, body: { a: "{notice}" } } } },
    { ...declared, name: "plain" },
    { ...declared, name: "catalogue", effect: "read", hold: false },
  ],
});
const full = { $schema: "manifest.schema.json", ...resolved };

const named = (node) => (node.$ref ? schema.definitions[node.$ref.split("/").at(-1)] : node);

/** The first choice of an `anyOf` that `value` has the type and the required keys of. */
function branchFor(value, { anyOf = [] }) {
  return anyOf.map(named).find(({ type = "string", required = [] }) => {
    const isOfType = [type].flat().includes(Array.isArray(value) ? "array" : typeof value);
    return isOfType && required.every((key) => key in value);
  });
}

/** Each `{ path, value, node }`: a value of the manifest, and the part of the schema for it. */
function* places(value, given, path) {
  const whole = named(given);
  const node = whole.type ? whole : (branchFor(value, whole) ?? whole);
  yield { path, value, node };
  for (const [key, content] of Object.entries(typeof value === "object" ? value : {})) {
    const child = node.items ?? node.properties?.[key] ?? node.additionalProperties;
    if (child) {
      yield* places(content, child, [...path, key]);
    }
  }
}
const everyPlace = [...places(full, schema, [])];

function changed(path, value) {
  const holder = { top: JSON.parse(JSON.stringify(full)) };
  const keys = ["top", ...path];
  keys.slice(0, -1).reduce((parent, key) => parent[key], holder)[keys.at(-1)] = value;
  return JSON.parse(JSON.stringify(holder.top) ?? "null");
}

async function load(manifest) {
  try {
    const gate = await createGate(JSON.stringify(manifest));
    const loaded = { manifest: gate.manifest, problems: [] };
    gate.dispose();
    return loaded;
  } catch ({ problems }) {
    return { problems };
  }
}

/** What the core lists when it is given a word that resembles none that it knows. */
async function choicesAt(path, value) {
  const { problems } = await load(changed(path, value));
  const lists = problems.map(({ message }) => /Expected one of: (.*)\.$/.exec(message)?.[1]);
  return lists.find(Boolean).split(", ").sort();
}

test("the schema has the core's keys and choices, and the sample uses every key", async () => {
  assert.ok(fitsSchema(full));
  const unused = new Set(everyPlace.flatMap(({ node }) => Object.values(node.properties ?? {})));
  for (const { path, value, node } of everyPlace) {
    if (node.properties) {
      const keys = path.at(-1) === "run" ? ["http", "webhook"] : Object.keys(node.properties);
      assert.deepEqual(await choicesAt(path, { zzzz: 1 }), keys.sort());
      for (const key of Object.keys(value)) {
        unused.delete(node.properties[key]);
      }
    } else if (node.enum) {
      assert.deepEqual(await choicesAt(path, "zzzz"), node.enum.toSorted());
    }
  }
  assert.deepEqual([...unused], []);
});

test("the schema has the core's defaults", async () => {
  const withDefaults = everyPlace.filter(({ node }) => node.default !== undefined);
  assert.ok(withDefaults.length > 15);
  for (const { path, node } of withDefaults) {
    const without = changed(path, undefined);
    // The default method takes no body.
    delete without.tools[0].run?.http.body;
    // Only a read may say `hold`.
    delete without.tools.at(-1).hold;
    const { manifest } = await load(without);
    const found = path.reduce((parent, key) => parent[key], manifest);
    assert.equal(found, node.default, path.join("/"));
  }
});

soak("the schema accepts what loads, and refuses each wrong type and bound", async () => {
  const others = [undefined, null, true, 1, 1.5, "", "a", "a b", "/a~", [], {}];
  for (const { path, value, node } of everyPlace) {
    const { minimum, maximum } = node;
    const bounds = maximum ? [minimum - 1, minimum, maximum, maximum + 1] : [];
    for (const other of [...others, ...bounds]) {
      const manifest = changed(path, other);
      const { problems } = await load(manifest);
      const about = `${path.join("/")} = ${JSON.stringify(other)}`;
      const isOtherType = other !== undefined && typeof other !== typeof value;
      if (problems.length === 0) {
        assert.ok(fitsSchema(manifest), about);
      } else if (maximum || (isOtherType && !Array.isArray(node.type))) {
        assert.ok(!fitsSchema(manifest), about);
      }
    }
  }
});
