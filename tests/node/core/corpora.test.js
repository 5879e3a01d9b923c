// Outside cases, through the WebAssembly build: the official suite and schemas from real use.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compileSchema, createGate, SchemaError } from "callgate";
import { corpusRows, corpusText, needsCorpora } from "../../support/corpora.js";

/** The cases on which `open(schema)` disagrees with the label. One that fails to load has all. */
async function differences(t, file, open) {
  const found = [];
  let total = 0;
  for (const { id, schema, tests } of corpusRows(file)) {
    total += tests.length;
    try {
      const checker = await open(schema);
      for (const { valid, text } of tests) {
        const { problems } = checker.validate(text);
        if (valid !== (problems.length === 0)) {
          found.push(`${id}: ${problems[0]?.message ?? `accepted ${text.slice(0, 100)}`}`);
        }
      }
      checker.dispose();
    } catch (error) {
      assert.ok(error instanceof SchemaError, error);
      found.push(...tests.map(() => `${id}: ${error.problems[0].message}`));
    }
  }
  t.diagnostic(`${file}: ${total - found.length} of ${total}`);
  for (const difference of found) {
    t.diagnostic(difference);
  }
  return { found, total };
}

for (const dialect of ["2020-12", "draft-07", "draft-04"]) {
  test(`passes the official ${dialect} suite`, needsCorpora, async (t) => {
    const resources = JSON.parse(corpusText("suite/remotes.json"));
    const { found } = await differences(t, `suite/${dialect}.jsonl`, (schema) =>
      compileSchema(schema, { dialect, formats: false, resources }),
    );
    assert.deepEqual(found, []);
  });
}

for (const topic of ["patterns", "formats"]) {
  test(`passes the official suite's optional cases on ${topic}`, needsCorpora, async (t) => {
    const { found } = await differences(t, `suite/${topic}.jsonl`, compileSchema);
    assert.deepEqual(found, []);
  });
}

test("agrees on every call to a real tool schema", needsCorpora, async (t) => {
  const { found } = await differences(t, "tools.jsonl", compileSchema);
  assert.deepEqual(found, []);
});

test("gives those calls the same verdicts through a gate", needsCorpora, async (t) => {
  const { found } = await differences(t, "tools.jsonl", async (inputSchema) => {
    const tool = { name: "sample", description: "A sample.", effect: "read", inputSchema };
    const gate = await createGate({ version: 1, tools: [tool] });
    return {
      validate: (text) => gate.check({ name: "sample", arguments: text }),
      dispose: () => gate.dispose(),
    };
  });
  assert.deepEqual(found, []);
});

test("agrees on 99.8% of the cases from public repositories", needsCorpora, async (t) => {
  const { found, total } = await differences(t, "wild.jsonl", compileSchema);
  assert.ok(found.length <= total * 0.002, found.join("\n"));
});
