// Scores the search on the small sites in tests/support/sites. Their pages, questions and labels are
// model-written. A site's `answered` gives, for each question, part of its passage's heading.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { parse } from "yaml";
import { LANGUAGES } from "../../../js/server/plugins/documents/search/languages.ts";
import { queryOf } from "../../../js/server/plugins/documents/search/query.ts";
import { startLibrary } from "../../support/documents.js";

const SITES = new URL("../../support/sites/", import.meta.url);
const SHOP = new URL("../../../demo/shop/documents/", import.meta.url);

function filesIn(folder) {
  return readdirSync(folder).map((name) => [name, readFileSync(new URL(name, folder), "utf8")]);
}

test("most questions find their passage first, and most that have none find nothing", async (t) => {
  const [first, among, nothing] = [[], [], []];
  for (const [, text] of filesIn(SITES)) {
    const { pages, answered, unanswered } = parse(text);
    const files = Object.entries(pages).map(([name, page]) => [`${name}.md`, page]);
    const { search } = await startLibrary(t, Object.fromEntries(files));
    for (const [question, heading] of Object.entries(answered)) {
      const headings = (await search(question)).map(({ title }) => title.split(" › ").at(-1));
      first.push(headings[0]?.includes(heading));
      among.push(headings.some((each) => each.includes(heading)));
    }
    for (const question of unanswered) {
      nothing.push((await search(question)).length === 0);
    }
  }
  for (const [name, results, least] of [
    ["first", first, 0.85],
    ["among the five", among, 0.92],
    ["nothing", nothing, 0.85],
  ]) {
    const right = results.filter(Boolean).length;
    t.diagnostic(`${name}: ${right} of ${results.length}`);
    assert.ok(right >= least * results.length, `${name}: ${right} of ${results.length}`);
  }
});

test("words of one family meet", async (t) => {
  const { search } = await startLibrary(t, {
    "a.md": "Nous remboursons sous huit jours.",
    "b.md": "You may cancel until noon.",
    "c.md": "Les vélos sont livrés montés.",
  });
  for (const [query, url] of [
    ["remboursement", "a.md"],
    ["rembourser", "a.md"],
    ["cancellation", "b.md"],
    ["livraison velo", "c.md"],
  ]) {
    assert.equal((await search(query))[0]?.url, url, query);
  }
});

test("half of a phrase, or a word that only looks alike, is no answer", async (t) => {
  const { search } = await startLibrary(t, {
    ...Object.fromEntries(filesIn(SHOP)),
    "helmets.md": "# Do you rent helmets?\n\nYes, for €5 a day.",
    "gifts.md": "# Gift cards\n\nThey are valid for a year.",
  });
  for (const query of [
    "Do you take credit cards?",
    "credit cards",
    "Do you rent trailers?",
    "Can I rent a trailer?",
    "trailer rental",
    "carts",
  ]) {
    assert.deepEqual(await search(query), [], query);
  }
  assert.equal((await search("Can I rent a helmet?"))[0].url, "helmets.md");
});

test("a word that is repeated counts once", async (t) => {
  const { search } = await startLibrary(t, { "a.md": "Call the workshop.", "b.md": "Call us." });
  assert.equal((await search(`${"call ".repeat(98)}workshop`))[0].url, "a.md");
});

test("a word that is repeated is looked for once, as in a short query", () => {
  for (const language of LANGUAGES) {
    const { terms } = queryOf(Array(100).fill("call"), language, [language]);
    assert.deepEqual(
      terms.map(({ word }) => word),
      ["call"],
    );
  }
});
