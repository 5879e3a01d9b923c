import assert from "node:assert/strict";
import { test } from "node:test";
import { readNumber, writeNumber } from "../../../js/wording/number.ts";

test("a number is read as its locale writes it, with the digits that were typed", () => {
  const typings = [
    ["de", "1.500", "1500"],
    ["de", "1.234.567,8", "1234567.8"],
    ["de", "1,500", "1.500"],
    ["de-CH", "1’234.50", "1234.50"],
    ["fr", "1 234,50", "1234.50"],
    ["fr", " 1\u202f234\u00a0567 ", "1234567"],
    ["fr", "8.20", "8.20"],
    ["fr", "\u2212,5", "-0.5"],
    ["en", "1,500", "1500"],
    ["en", "2,5", "2.5"],
    ["en", "0,125", "0.125"],
    ["en", "+007", "7"],
    ["en", "1.5e3", "1.5e3"],
    ["en", "9,007,199,254,740,993", "9007199254740993"],
    ["en-IN", "12,34,567.5", "1234567.5"],
    ["ja", "１２３", "123"],
    ["ar", "١٢٣", "123"],
  ];
  for (const [locale, typed, expected] of typings) {
    assert.equal(readNumber(typed, locale, false), expected, `${locale} ${typed}`);
  }
});

test("what could be two numbers, or is none, is not read", () => {
  const typings = [
    ["fr", "1.500"],
    ["fr", "1,234.50"],
    ["de", "1,234.50"],
    ["en", "1.234,50"],
    ...[
      "1,2,3",
      "1 2",
      "12,34,56",
      "1.2.3",
      "1,234,5",
      "",
      "-",
      ".",
      "e5",
      "5 €",
      "0x10",
      "2²",
    ].map((typed) => ["en", typed]),
  ];
  for (const [locale, typed] of typings) {
    assert.equal(readNumber(typed, locale, false), undefined, `${locale} ${typed}`);
  }
  assert.equal(readNumber("1,000", "fr", true), undefined);
  assert.equal(readNumber("1.000", "en", true), undefined);
});

test("what is written reads back the same in every locale", () => {
  for (const locale of ["en", "fr", "de", "de-CH", "es", "pl", "hi", "ar", "fa"]) {
    for (const text of ["1.500", "-1234.567", "1500", "0.001", "1e-7"]) {
      assert.equal(readNumber(writeNumber(text, locale), locale, false), text, locale);
    }
  }
});
