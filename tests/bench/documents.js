// `npm run bench:documents`: indexing and searching generated pages through an endpoint, beside
// MiniSearch alone on the same sections, which has no file to read and no call to journal.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createEndpoint } from "callgate/server";
import MiniSearch from "minisearch";
import { seeded } from "../support/random.js";
import { inFreshProcess, median, printTable, rounded } from "./measure.js";

const random = seeded(14);
const syllable = () => random.pick([..."bcdfglmnprtv"]) + random.pick([..."aeiouéè"]);
const VOCABULARY = Array.from(
  { length: 20_000 },
  () => syllable() + syllable() + random.some(2, syllable).join(""),
);

/** As in real text, a word's frequency falls with its rank. */
function words(count) {
  const word = () => VOCABULARY[Math.floor(VOCABULARY.length ** (random.below(1e6) / 1e6)) - 1];
  return Array.from({ length: count }, word).join(" ");
}

/** Six sections of 120 words. Every other page is HTML, with a menu. */
function writePage(folder, number) {
  const sections = Array.from({ length: 6 }, () => ({ title: words(3), text: words(120) }));
  const markdown = sections.map(({ title, text }) => `## ${title}\n\n${text}\n\n`).join("");
  const html = sections.map(({ title, text }) => `<h2>${title}</h2><p>${text}</p>`).join("");
  const [name, text] = number % 2 ? ["md", markdown] : ["html", `<nav>${words(50)}</nav>${html}`];
  writeFileSync(join(folder, `${number}.${name}`), text);
  return sections;
}

async function throughEndpoint(folder, documents) {
  const tools = [
    { builtin: "documents", timeoutMs: 120_000, limit: { perMinute: 1000, perSession: 1000 } },
  ];
  const endpoint = await createEndpoint({ tools, documents, database: join(folder, "bench.db") });
  const session = await endpoint.openSession();
  return {
    close: () => endpoint.close(),
    async search(query) {
      return (await session.submit({ name: "documents", arguments: { query } })).result.passages;
    },
  };
}

function alone(sections) {
  const index = new MiniSearch({
    fields: ["title", "text"],
    searchOptions: { prefix: true, fuzzy: 0.2 },
  });
  index.addAll(sections.map((section, id) => ({ ...section, id })));
  return { search: (query) => index.search(query), close() {} };
}

async function measure(kind, pages) {
  const folder = mkdtempSync(join(tmpdir(), "callgate-documents-"));
  const documents = join(folder, "documents");
  mkdirSync(documents);
  const sections = Array.from({ length: pages }, (_, page) => writePage(documents, page)).flat();
  const heap = () => (globalThis.gc() ?? process.memoryUsage().heapUsed) / 1e6;

  const [before, start] = [heap(), performance.now()];
  const searcher = kind === "callgate" ? await throughEndpoint(folder, documents) : alone(sections);
  await searcher.search(sections[0].title);
  const [indexMs, megabytes] = [performance.now() - start, heap() - before];

  const times = [];
  for (let round = 0; round < 100; round++) {
    const asked = performance.now();
    assert.ok((await searcher.search(random.pick(sections).title)).length > 0);
    times.push(performance.now() - asked);
  }
  const repeated = performance.now();
  await searcher.search(`${VOCABULARY[0]} `.repeat(100).slice(0, 500));
  const repeatedMs = performance.now() - repeated;
  await searcher.close();
  rmSync(folder, { recursive: true });
  return {
    pages,
    search: kind,
    "start to first answer, ms": rounded(indexMs),
    "heap, MB": rounded(megabytes),
    "median search, ms": rounded(median(times)),
    "slowest of 100, ms": rounded(Math.max(...times)),
    "commonest word 100 times, ms": rounded(repeatedMs),
  };
}

const [kind, pages] = process.argv.slice(2);
if (kind) {
  console.log(JSON.stringify(await measure(kind, Number(pages))));
} else {
  const rowsAt = (count) =>
    ["callgate", "MiniSearch alone"].map((each) => inFreshProcess("documents.js", [each, count]));
  printTable("Documents of 740 words each", ["200", "2000"].flatMap(rowsAt));
}
