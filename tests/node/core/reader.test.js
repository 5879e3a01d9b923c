// The core's JSON reader against JSON.parse, on generated and damaged text.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compileSchema } from "callgate";
import { seeded } from "../../support/random.js";

const SPACES = ["", "", "", " ", "\n", "\t", "\r\n"];
const NUMBERS = ["0", "-0", "7", "-12", "3.0", "0.5", "1e3", "1E-2", "2.5e+10", "123456789012"];
const PIECES = [
  "a",
  "é",
  "😀",
  " ",
  "\\n",
  '\\"',
  "\\\\",
  "\\/",
  "\\u0000",
  "\\ud83d\\ude00",
  "~/",
];
const DAMAGE = [..."{}[]\",:\\.-+eE0 1tn'\n\u0001\u00a0\ufeff"];

function textOf(random, depth) {
  const space = () => random.pick(SPACES);
  const content = () => random.some(20, () => random.pick(PIECES)).join("");
  const child = () => space() + textOf(random, depth - 1) + space();
  switch (random.below(depth > 0 ? 5 : 3)) {
    case 0:
      return random.pick(["true", "false", "null"]);
    case 1:
      return random.pick(NUMBERS);
    case 2:
      return `"${content()}"`;
    case 3:
      return `[${random.some(4, child).join(",")}]`;
    default: {
      const member = (_, index) => `${space()}"${"kk".repeat(index)}"${space()}:${child()}`;
      return `{${random.some(4, member).join(",")}}`;
    }
  }
}

function damage(random, text) {
  const characters = [...text];
  const added = random.some(1, () => random.pick(DAMAGE));
  characters.splice(random.below(characters.length + 1), random.below(2), ...added);
  return characters.join("");
}

/** Whether JSON.parse reads it, and with no half surrogate pair or infinite number. */
function isSound(text) {
  try {
    JSON.parse(text, (_, value) => {
      assert.ok(typeof value !== "string" || value.isWellFormed());
      assert.ok(typeof value !== "number" || Number.isFinite(value));
      return value;
    });
    return true;
  } catch {
    return false;
  }
}

test("reads the value that JSON.parse reads", async () => {
  const random = seeded(1);
  for (let round = 0; round < 1500; round++) {
    const text = textOf(random, 3);
    const schema = await compileSchema({ const: JSON.parse(text) });
    assert.deepEqual(schema.validate(text).problems, [], text);
    schema.dispose();
  }
});

for (const [stage, source] of [
  ["scanner", true],
  ["judge", { not: false }],
]) {
  test(`the ${stage} accepts damaged text exactly when JSON.parse does`, async () => {
    const schema = await compileSchema(source);
    const random = seeded(2);
    let refused = 0;
    for (let round = 0; round < 20_000; round++) {
      const text = damage(random, textOf(random, 3));
      const { valid, problems } = schema.validate(text);
      // A number too small for a double would reach a handler as 0.
      if (problems[0]?.code !== "too_large") {
        assert.equal(valid, isSound(text), JSON.stringify(text));
      }
      refused += valid ? 0 : 1;
    }
    assert.ok(refused > 5000 && refused < 15_000, `${refused} refused`);
  });

  test(`the ${stage} refuses a key given twice, however it is spelt`, async () => {
    const schema = await compileSchema(source);
    for (const text of ['{"a":1,"a":1}', '{"a":1,"\\u0061":2}', '[{"é":1,"b":2,"\\u00e9":3}]']) {
      assert.equal(schema.validate(text).problems[0]?.code, "malformed_json", text);
    }
    assert.ok(schema.validate('{"a":{"a":1},"b":{"a":1}}').valid);
  });
}
