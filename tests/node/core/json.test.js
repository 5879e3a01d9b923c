import assert from "node:assert/strict";
import { test } from "node:test";
import { parseJson, stringifyJson } from "callgate";
import { seeded } from "../../support/random.js";

test("an integer beyond 2^53 is a bigint, and any other number a number", () => {
  const cases = [
    ["9007199254740991", 9007199254740991],
    ["9007199254740992", 9007199254740992n],
    ["-9007199254740993", -9007199254740993n],
    ["9007199254740993.0", 9007199254740993n],
    ["9.007199254740993e15", 9007199254740993n],
    ["1e400", 10n ** 400n],
    ["6.02e23", 6.02e23],
    ["1.7976931348623157e308", Number.MAX_VALUE],
    ["0.12345678901234567", 0.12345678901234566],
    ['"9007199254740993"', "9007199254740993"],
  ];
  for (const [text, value] of cases) {
    assert.equal(parseJson(text), value, text);
    assert.deepEqual(parseJson(`{"a\\"":[${text}]}`), { 'a"': [value] }, text);
  }
});

test("__proto__ is an ordinary key both ways", () => {
  const text = '{"__proto__":{"__proto__":9007199254740993},"constructor":1}';
  assert.equal(Object.getPrototypeOf(parseJson(text)), Object.prototype);
  assert.equal(stringifyJson(parseJson(text)), text);
});

test("values that JSON.stringify handles come out the same", () => {
  const random = seeded(1);
  const scalars = [null, undefined, true, -0, 1.5, Number.NaN, "é\ud800\n", new Date(0), () => 1];
  const value = (depth) => {
    if (depth === 0 || random.chance(0.3)) {
      return random.pick(scalars);
    }
    const items = random.some(3, () => value(depth - 1));
    return random.chance(0.5) ? items : { ...items };
  };
  for (let round = 0; round < 500; round++) {
    const sample = [value(4)];
    assert.equal(stringifyJson(sample), JSON.stringify(sample));
  }
});

test("what JSON.stringify would lose or refuse is written, but for a cycle", () => {
  assert.equal(stringifyJson([1n, new Map([["a", new Set([2])]])]), '[1,{"a":[2]}]');
  assert.equal(stringifyJson(undefined), "null");
  const cycle = {};
  cycle.self = cycle;
  assert.throws(() => stringifyJson(cycle), TypeError);
});

test("a cycle is found on its first round, and a shared part is not one", () => {
  let reads = 0;
  const cycle = {
    get rows() {
      reads += 1;
      return [1, 2];
    },
  };
  cycle.children = [{ parent: cycle }];
  assert.throws(() => stringifyJson(cycle), TypeError);
  assert.equal(reads, 1);

  const shared = [1];
  assert.equal(stringifyJson([[[shared]], shared, [shared]]), "[[[[1]]],[1],[[1]]]");
});
