// The passages of one language, by the stems of their words, ranked with BM25.
// tests/node/server/document-search.test.js scores this on the sites in tests/support/sites.
import { DOCUMENT_LIMITS } from "../limits.js";
import type { Passage } from "../passages.js";
import type { Language } from "./languages.js";
import { type Hit, type Query, relevanceTest, type Term } from "./query.js";
import { isMisspelling, wordsOf } from "./words.js";

/** How many times a word counts in a passage's title, and again in its subject. */
const HEADING_WEIGHT = 2;
/** What a match is worth beside the word's own stem, and a common word beside any other. */
const WORTH = { family: 0.8, synonym: 0.6, misspelling: 0.6, common: 0.4 };

interface Entry {
  passage: Passage;
  length: number;
}

/** The passages that have a stem, and how many times each has it. */
interface Postings {
  entries: Entry[];
  counts: number[];
}

export class LanguageIndex {
  readonly #postings = new Map<string, Postings>();
  readonly #entries = new Map<Passage, Entry>();
  /** Each word that was indexed, and its stem. */
  readonly #stems = new Map<string, string>();
  #totalLength = 0;

  constructor(private readonly language: Language) {}

  /** `words` are those of the passage's text. */
  add(passage: Passage, words: string[]): void {
    const entry = { passage, length: words.length };
    this.#entries.set(passage, entry);
    this.#totalLength += entry.length;
    this.#eachStem(passage, words, ({ entries, counts }, weight) => {
      if (entries.at(-1) === entry) {
        counts[counts.length - 1] = (counts.at(-1) as number) + weight;
      } else {
        entries.push(entry);
        counts.push(weight);
      }
    });
  }

  remove(passage: Passage): void {
    const entry = this.#entries.get(passage);
    if (entry) {
      this.#entries.delete(passage);
      this.#totalLength -= entry.length;
      const seen = new Set<Postings>();
      this.#eachStem(passage, wordsOf(passage.text), (postings) => seen.add(postings));
      for (const { entries, counts } of seen) {
        const at = entries.indexOf(entry);
        entries.splice(at, 1);
        counts.splice(at, 1);
      }
    }
  }

  #eachStem(passage: Passage, words: string[], visit: (found: Postings, weight: number) => void) {
    const each = (word: string, weight: number) => {
      if (word.includes("-")) {
        // So that "e-bike" meets both "ebike" and "bike".
        for (const part of [word.replaceAll("-", ""), ...word.split("-")]) {
          each(part, weight);
        }
      } else if (!this.language.stopWords.has(word)) {
        visit(this.#postingsOf(word), weight);
      }
    };
    for (const word of words) {
      each(word, 1);
    }
    for (const word of wordsOf(`${passage.isFooter ? "" : passage.title} ${passage.subject}`)) {
      each(word, HEADING_WEIGHT);
    }
  }

  #postingsOf(word: string): Postings {
    let stem = this.#stems.get(word);
    if (stem === undefined) {
      stem = this.language.stem(word);
      this.#stems.set(word, stem);
    }
    let postings = this.#postings.get(stem);
    if (!postings) {
      postings = { entries: [], counts: [] };
      this.#postings.set(stem, postings);
    }
    return postings;
  }

  /** The indexed stems of a word's family and of its synonyms. */
  #relatives(word: string): [string, number][] {
    const { endings, synonyms } = this.language;
    const stem = this.language.stem(word);
    const roots = endings
      .filter(
        (ending) =>
          stem.endsWith(ending) && stem.length - ending.length >= (ending.length > 2 ? 3 : 4),
      )
      .map((ending) => stem.slice(0, stem.length - ending.length));
    const family = roots.flatMap((root) => endings.map((ending) => root + ending));
    const found: [string, number][] = [
      ...(synonyms.get(stem) ?? []).map((each): [string, number] => [each, WORTH.synonym]),
      ...family.map((each): [string, number] => [each, WORTH.family]),
      [stem, 1],
    ];
    return found.filter(([each]) => this.#postings.get(each)?.entries.length);
  }

  /** The stems of indexed words that `typed` misspells or, if it stands alone or is long, begins. */
  #guesses(typed: string, isAlone: boolean): [string, number][] {
    const isPrefix = typed.length >= (isAlone ? 4 : 6) && !/\d/.test(typed);
    const first = typed.charCodeAt(0);
    const guesses: [string, number][] = [];
    for (const [word, stem] of this.#stems) {
      if (
        word.charCodeAt(0) === first &&
        ((isPrefix && word.startsWith(typed)) || isMisspelling(typed, word))
      ) {
        guesses.push([stem, WORTH.misspelling]);
      }
    }
    return guesses.slice(0, DOCUMENT_LIMITS.queryWords);
  }

  /** The indexed stems that stand for a word of the query, each with its worth. */
  #stemsFor({ word, pairs, isCommon }: Term, { terms, isSpoken }: Query): Map<string, number> {
    const { stem, synonyms } = this.language;
    const stems = [...pairs, word].flatMap((each) => this.#relatives(each));
    const mayBeMistyped = stems.length === 0 && isSpoken && !isCommon && !synonyms.has(stem(word));
    return new Map(mayBeMistyped ? this.#guesses(word, terms.length === 1) : stems);
  }

  /** Each passage that has one of the stems, with BM25's score for how often it does. */
  #matches(stems: Map<string, number>): Map<Entry, number> {
    const average = this.#totalLength / this.#entries.size || 1;
    const matches = new Map<Entry, number>();
    for (const [stem, worth] of stems) {
      const { entries, counts } = this.#postings.get(stem) as Postings;
      entries.forEach((entry, at) => {
        const count = counts[at] as number;
        const score = (worth * count) / (count + 0.6 + (0.6 * entry.length) / average);
        matches.set(entry, Math.max(score, matches.get(entry) ?? 0));
      });
    }
    return matches;
  }

  /** The best passages that answer, best first. */
  search(query: Query): Hit[] {
    const size = this.#entries.size;
    const stems = query.terms.map((term) => this.#stemsFor(term, query));
    const candidates = new Map<Entry, Hit>();
    const weights = query.terms.map(({ isCommon }, at) => {
      const matches = this.#matches(stems[at] as Map<string, number>);
      const rarity = Math.log(1 + (size - matches.size + 0.5) / (matches.size + 0.5));
      for (const [entry, score] of matches) {
        const hit = candidates.get(entry) ?? { passage: entry.passage, score: 0, matched: 0 };
        hit.score += score * rarity * (isCommon ? WORTH.common : 1);
        hit.matched |= 1 << at;
        candidates.set(entry, hit);
      }
      // A word that much of the site has, such as its name, says little about what is asked.
      return 1 - matches.size / (size + 5);
    });

    const asked = new Set(stems.flatMap((each) => [...each.keys()]));
    const answers = relevanceTest(query, weights, asked);
    const hits: Hit[] = [];
    for (const hit of [...candidates.values()].sort((a, b) => b.score - a.score)) {
      if (answers(hit) && hits.push(hit) === DOCUMENT_LIMITS.passages) {
        break;
      }
    }
    return hits;
  }
}
