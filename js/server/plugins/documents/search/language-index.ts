// The passages of one language, by the stems of their words, ranked with BM25.
// tests/node/server/document-search.test.js scores this on the sites in tests/support/sites.
import { DOCUMENT_LIMITS } from "../limits.js";
import type { Passage } from "../passages.js";
import type { Language } from "./languages.js";
import { bestOf, type Hit, type Query, relevanceTest, type Term } from "./query.js";
import { isMisspelling, wordsOf } from "./words.js";

/** How many times a word counts in a passage's title, and again in its subject. */
const HEADING_WEIGHT = 2;
/** What a match is worth beside the word's own stem, and a common word beside any other. */
const WORTH = { family: 0.8, synonym: 0.6, misspelling: 0.6, common: 0.4 };

/** A passage in the index. A search adds up in its `score`, `matched` and `best`, then zeroes them. */
interface Entry extends Hit {
  length: number;
  best: number;
}

/** The passages that have a stem, and how many times each has it. */
interface Postings {
  stem: string;
  entries: Entry[];
  counts: number[];
}

function headingWords({ title, subject, isFooter }: Passage): string[] {
  return wordsOf(isFooter ? subject : `${title} ${subject}`);
}

export class LanguageIndex {
  readonly #postings = new Map<string, Postings>();
  readonly #entries = new Map<Passage, Entry>();
  /** Each word that was met, with the postings of its stem, or those of its parts. */
  readonly #words = new Map<string, Postings[]>();
  #totalLength = 0;

  constructor(private readonly language: Language) {}

  /** `words` are those of the passage's text. */
  add(passage: Passage, words: string[]): void {
    const entry = { passage, length: words.length, score: 0, matched: 0, best: 0 };
    this.#entries.set(passage, entry);
    this.#totalLength += entry.length;
    this.#count(entry, words, 1);
    this.#count(entry, headingWords(passage), HEADING_WEIGHT);
  }

  remove(passage: Passage): void {
    const entry = this.#entries.get(passage);
    if (entry) {
      this.#entries.delete(passage);
      this.#totalLength -= entry.length;
      const words = [...wordsOf(passage.text), ...headingWords(passage)];
      for (const { entries, counts } of new Set(words.flatMap((word) => this.#postingsOf(word)))) {
        const at = entries.indexOf(entry);
        entries.splice(at, 1);
        counts.splice(at, 1);
      }
    }
  }

  #count(entry: Entry, words: string[], weight: number): void {
    for (const word of words) {
      for (const { entries, counts } of this.#postingsOf(word)) {
        if (entries.at(-1) === entry) {
          (counts[counts.length - 1] as number) += weight;
        } else {
          entries.push(entry);
          counts.push(weight);
        }
      }
    }
  }

  #postingsOf(word: string): Postings[] {
    let found = this.#words.get(word);
    if (!found) {
      // So that "e-bike" meets both "ebike" and "bike".
      const parts = [...new Set([word.replaceAll("-", ""), ...word.split("-")])];
      const stems = parts
        .filter((part) => !this.language.stopWords.has(part))
        .map(this.language.stem);
      found = stems.map((stem) => {
        const postings = this.#postings.get(stem) ?? { stem, entries: [], counts: [] };
        this.#postings.set(stem, postings);
        return postings;
      });
      this.#words.set(word, found);
    }
    return found;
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
    for (const word of this.#words.keys()) {
      if (
        word.charCodeAt(0) === first &&
        ((isPrefix && word.startsWith(typed)) || isMisspelling(typed, word.replaceAll("-", "")))
      ) {
        for (const { stem } of this.#postingsOf(word).slice(0, 1)) {
          guesses.push([stem, WORTH.misspelling]);
        }
      }
    }
    return guesses.slice(0, DOCUMENT_LIMITS.queryWords);
  }

  /** The indexed stems that stand for a word of the query, each with its worth. */
  #stemsFor({ word, pairs, isCommon }: Term, { terms, isOwnLanguage }: Query): Map<string, number> {
    const { stem, synonyms } = this.language;
    const stems = [...pairs, word].flatMap((each) => this.#relatives(each));
    const mayBeMistyped =
      stems.length === 0 && isOwnLanguage && !isCommon && !synonyms.has(stem(word));
    return new Map(mayBeMistyped ? this.#guesses(word, terms.length === 1) : stems);
  }

  /** The entries that have one of the stems. Each one's `best` is BM25's score for how often. */
  #matches(stems: Map<string, number>): Entry[] {
    const average = this.#totalLength / this.#entries.size || 1;
    const matches: Entry[] = [];
    for (const [stem, worth] of stems) {
      const { entries, counts } = this.#postings.get(stem) as Postings;
      entries.forEach((entry, at) => {
        const count = counts[at] as number;
        if (entry.best === 0) {
          matches.push(entry);
        }
        const score = (worth * count) / (count + 0.6 + (0.6 * entry.length) / average);
        entry.best = Math.max(entry.best, score);
      });
    }
    return matches;
  }

  /** The best passages that answer, best first. */
  search(query: Query): Hit[] {
    const size = this.#entries.size;
    const stems = query.terms.map((term) => this.#stemsFor(term, query));
    const candidates: Entry[] = [];
    const weights = query.terms.map(({ isCommon }, at) => {
      const matches = this.#matches(stems[at] as Map<string, number>);
      const rarity = Math.log(1 + (size - matches.length + 0.5) / (matches.length + 0.5));
      for (const entry of matches) {
        if (entry.matched === 0) {
          candidates.push(entry);
        }
        entry.score += entry.best * rarity * (isCommon ? WORTH.common : 1);
        entry.matched |= 1 << at;
        entry.best = 0;
      }
      // A word that much of the site has, such as its name, says little about what is asked.
      return 1 - matches.length / (size + 5);
    });

    const asked = new Set(stems.flatMap((each) => [...each.keys()]));
    const answers = relevanceTest(query, weights, asked);
    let hits: Hit[] = [];
    for (const entry of candidates) {
      if (entry.score > (hits[DOCUMENT_LIMITS.passages - 1]?.score ?? 0) && answers(entry)) {
        hits = bestOf([...hits, { ...entry }]);
      }
      entry.score = 0;
      entry.matched = 0;
    }
    return hits;
  }
}
