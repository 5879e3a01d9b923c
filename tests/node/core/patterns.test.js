// The matcher in the WebAssembly build, against Node's RegExp in Unicode mode.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { compileSchema, SchemaError } from "callgate";
import { seeded } from "../../support/random.js";
import { rounds } from "../../support/soak.js";

const CHARACTERS = [..."aaabbb1_ -.\né€É😀\u00a0"];
const ATOMS = String.raw`a a a b b 1 é 😀 . . \d \D \w \W \s \S \n \. \x61 \u00e9 \u{1F600}
  \uD83D\uDE00 \cJ \p{L} \P{Ll} \p{Script=Latin} [ab] [^a] [a-é] [^\w\s] [\W1] [-a] [] [^]`.split(
  /\s+/,
);
const QUANTIFIERS = "* + ? *? +? ?? {0} {2} {3} {2,} {0,2} {1,3} {2,4}?".split(" ");

function randomPattern(random, depth) {
  const quantifier = () => (random.chance(0.4) ? random.pick(QUANTIFIERS) : "");
  const group = (openers) => `${random.pick(openers)}${randomPattern(random, depth - 1)})`;
  const term = () => {
    if (random.chance(0.12)) {
      return random.pick(["^", "$", "\\b", "\\B"]);
    }
    if (depth > 0 && random.chance(0.15)) {
      return group(["(?=", "(?!", "(?<=", "(?<!"]);
    }
    const atom = depth > 0 && random.chance(0.25) ? group(["(", "(?:"]) : random.pick(ATOMS);
    return atom + quantifier();
  };
  const sequence = () => [term(), ...random.some(2, term)].join("");
  return random.chance(0.3) ? `${sequence()}|${random.some(2, term).join("")}` : sequence();
}

/** Tries each start in turn, because V8's own search also starts inside a surrogate pair. */
function reference(pattern) {
  const expression = new RegExp(`^[^]*?(?:${pattern})`, "u");
  return (text) => expression.test(text);
}

/** Compares the answers on each text, and counts those that match. */
async function compare(pattern, texts) {
  const expected = reference(pattern);
  const schema = await compileSchema({ pattern });
  const matching = texts.filter((text) => {
    const { valid } = schema.validate(JSON.stringify(text));
    assert.equal(valid, expected(text), `/${pattern}/ on ${JSON.stringify(text)}`);
    return valid;
  });
  schema.dispose();
  return matching.length;
}

function randomTexts(random, count) {
  return Array.from({ length: count }, () =>
    random.some(8, () => random.pick(CHARACTERS)).join(""),
  );
}

function isValidInNode(pattern) {
  try {
    return Boolean(new RegExp(pattern, "u"));
  } catch {
    return false;
  }
}

test("generated patterns match what RegExp matches", async () => {
  const random = seeded(1);
  const patterns = rounds(600, 3000);
  const texts = 20;
  let matching = 0;
  for (let round = 0; round < patterns; round += 1) {
    const pattern = randomPattern(random, 2);
    const anchored = random.chance(0.3) ? `^(?:${pattern})$` : pattern;
    matching += await compare(anchored, randomTexts(random, texts));
  }
  const share = matching / (patterns * texts);
  assert.ok(share > 0.2 && share < 0.8, `both answers are common, but ${share} matched`);
});

test("jumbled syntax loads if RegExp takes it, and otherwise loads or is refused cleanly", async () => {
  const random = seeded(2);
  const pieces = [..."ab1,-^$.*+?|(){}[]\\", "(?:", "(?=", "(?<!", "{1", "\\b", "\\d", "\\u0061"];
  let compared = 0;
  for (let round = 0; round < 4000; round += 1) {
    const pattern = random.some(7, () => random.pick(pieces)).join("");
    if (isValidInNode(pattern) && !pattern.includes("\\1")) {
      await compare(pattern, randomTexts(random, 5));
      compared += 1;
      continue;
    }
    const schema = await compileSchema({ pattern }).catch((error) => {
      assert.ok(error instanceof SchemaError, error);
      assert.match(error.problems[0].message, /at character \d+ of the pattern/);
    });
    if (schema) {
      // What is loose must mean what it does without the u flag, on text where the flag is idle.
      const loose = new RegExp(pattern);
      for (const text of ["", "a", "a-b", "{1", "]", "a}", "1,", pattern]) {
        assert.equal(schema.validate(JSON.stringify(text)).valid, loose.test(text), pattern);
      }
      schema.dispose();
    }
  }
  assert.ok(compared > 500);
});

test("every Unicode property holds the characters that it does in RegExp", async (t) => {
  const file = new URL("../../../src/text/pattern/unicode_tables.inc", import.meta.url);
  const tables = readFileSync(file, "utf8");
  if (!tables.startsWith(`// Unicode ${process.versions.unicode}.`)) {
    t.skip(`the tables are not of this Node's Unicode ${process.versions.unicode}`);
    return;
  }
  // Every code point of the crowded planes, and a sample of the rest. JSON has no lone surrogates.
  let all = "";
  for (let point = 0; point <= 0x10ffff; point += point < 0x20000 ? 1 : 257) {
    all += point >= 0xd800 && point < 0xe000 ? "" : String.fromCodePoint(point);
  }
  const properties = [...tables.matchAll(/Kind::k(\w+), "([\w ]+)"/g)];
  assert.ok(properties.length > 60);
  for (const [, kind, names] of properties) {
    const name = `${kind === "Script" ? "sc=" : ""}${names.split(" ").at(-1)}`;
    for (const [inside, outside] of ["pP", "Pp"]) {
      const members = all.replace(new RegExp(`\\${outside}{${name}}+`, "gu"), "");
      const schema = await compileSchema({ pattern: `^\\${inside}{${name}}*$` });
      assert.ok(schema.validate(JSON.stringify(members)).valid, `\\${inside}{${name}}`);
      schema.dispose();
    }
  }
});

test("a pattern that stalls a backtracking matcher answers on the largest argument", async () => {
  const schema = await compileSchema({ pattern: "^([a-zA-Z]+ ?)*$" });
  const letters = "a".repeat(2 ** 20 - 3);
  assert.equal(schema.validate(`"${letters}"`).valid, true);
  assert.equal(schema.validate(`"${letters}!"`).problems[0].code, "pattern");
});

test("a search that runs out of work refuses the value, even under `not`", async () => {
  const schema = await compileSchema(
    { not: { pattern: "a{5000}b" } },
    { limits: { work: 50_000 } },
  );
  assert.equal(schema.validate('"aaa"').valid, true);
  assert.equal(schema.validate(`"${"a".repeat(4000)}"`).problems[0].code, "too_large");
});

test("a backreference is a load error at its place", async () => {
  await assert.rejects(compileSchema({ properties: { code: { pattern: "(a)\\1" } } }), (error) => {
    assert.equal(error.problems[0].path, "/properties/code/pattern");
    assert.match(error.problems[0].message, /Backreferences are not supported.*character 4/);
    return true;
  });
});
