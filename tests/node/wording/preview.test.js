import assert from "node:assert/strict";
import { test } from "node:test";
import { Language } from "../../../js/wording/language.ts";
import { chooseText } from "../../../js/wording/local-text.ts";
import { formatPreview, previewText } from "../../../js/wording/preview.ts";
import { joinSentences } from "../../../js/wording/problem-text.ts";
import { Wording } from "../../../js/wording/tool.ts";

const lines = [
  { label: "Items", value: ["Bell", "Lamp"] },
  { label: { en: "Refund", fr: "Remboursement" }, value: 1234.5, currency: "EUR" },
  { label: { fr: "Retrait" }, value: "2031-07-01T13:30:00Z", type: "timestamp" },
];

const spaced = (text) => text.replace(/[\u00a0\u202f]/g, " ");

test("a preview takes its reader's language, money and time formats", () => {
  const [items, refund, pickup] = spaced(
    previewText({ lines }, { language: "fr_FR", timeZone: "Europe/Paris" }),
  ).split("\n");
  assert.deepEqual([items, refund], ["Items : Bell; Lamp", "Remboursement : 1 234,50 €"]);
  assert.match(pickup, /^Retrait : mar\. 1 juil\. 2031.* 15:30 UTC\+2$/);

  assert.match(
    spaced(previewText({ lines }, { language: "not a tag", timeZone: "America/New_York" })),
    /Refund: €1,234\.50\nRetrait: Tue, Jul 1, 2031.* 9:30 AM EDT$/,
  );
});

test("no digit is rounded away, and text that looks like a date stays text", () => {
  const given = [
    { label: "", value: [2031, 0.12345, 9007199254740993n, "2031-07-01"] },
    { label: "", value: 10.5, currency: "JPY" },
  ];
  assert.deepEqual(
    formatPreview({ lines: given }, { language: "en" }).flatMap((line) => line.values),
    ["2031", "0.12345", "9,007,199,254,740,993", "2031-07-01", "¥10.5"],
  );
});

test("a record's line break cannot forge a line", () => {
  const forged = [{ label: "Item", value: "Bell\r\nRefund: €900" }];
  assert.equal(previewText({ lines: forged }, { language: "en" }), "Item: Bell Refund: €900");
});

test("a text comes in the nearest language, else in English, else in the first", () => {
  const text = { de: "de", "fr-CA": "fr-CA", EN: "en", pt: "pt", "pt-BR": "pt-BR" };
  const chosen = ["pt-br", "pt-PT", "fr", "ja"].map((language) => chooseText(text, language));
  assert.deepEqual(chosen, ["pt-BR", "pt", "fr-CA", "en"]);
  assert.equal(chooseText({ de: "de", fr: "fr" }, "en"), "de");
});

test("a label in another language gives way to the manifest's own words", () => {
  const french = { fr: "En français" };
  const labels = {
    book: {
      name: french,
      fields: { "/at": french },
      choices: { a: french },
      rules: { No: french },
    },
  };
  const words = (language) => {
    const wording = new Wording({ name: "book", title: "Book?" }, new Language(language), labels);
    const rule = wording.problem({ code: "rule", path: "", message: "No" });
    return [wording.name(), wording.field("/at", "at", "When"), wording.choice("a"), rule];
  };
  assert.deepEqual(words("en"), ["Book", "When", undefined, "No"]);
  assert.deepEqual(words("fr-CA"), Array(4).fill("En français"));
});

test("a rule and a refinement speak in their owner's words", () => {
  const wording = new Wording({ name: "book" }, new Language("fr"), undefined);
  const messages = { en: "Too late.", fr: "Trop tard." };
  assert.equal(wording.problem({ code: "rule", message: "Too late.", messages }), "Trop tard.");
  assert.equal(wording.problem({ code: "refinement", message: "Pas lundi." }), "Pas lundi.");
});

test("an item reads as one text, and keeps only the addresses that its site allows", () => {
  const item = { text: { en: "Bell", fr: "Sonnette" }, detail: "2027-03-14", amount: 9 };
  const value = [
    { ...item, url: "/bell", image: "https://cdn.example/b.png" },
    { text: "Lamp", url: "http://other.example/", image: "https://other.example/l.png" },
  ];
  const reader = { language: "en", timeZone: "America/Los_Angeles" };
  const site = { origin: "https://shop.example", links: ["https://cdn.example"] };
  const preview = { lines: [{ label: "Items", value, currency: "EUR", type: "timestamp" }] };
  assert.equal(previewText(preview, reader), "Items: Bell (Sun, Mar 14, 2027) – €9.00; Lamp");
  assert.deepEqual(
    formatPreview(preview, { ...reader, ...site })[0].items.map(({ url, image }) => [url, image]),
    [
      ["https://shop.example/bell", "https://cdn.example/b.png"],
      [undefined, undefined],
    ],
  );
});

test("an owner's message gets a full stop only if it has none and another follows", () => {
  assert.equal(
    joinSentences(["Sold out ", "Sold out ", "Really?", "Say “no.”", "Up to 20 €", "Sorry"]),
    "Sold out. Really? Say “no.” Up to 20 €. Sorry",
  );
});
