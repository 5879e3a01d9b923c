// The passages of one language, by the stems of their words, ranked with BM25.
// A passage is given only if it covers most of what was asked: see `answers`.
// tests/node/server/document-search.test.js scores this on the sites in tests/support/sites.
import { DOCUMENT_LIMITS } from "../limits.js";
import type { Passage } from "../passages.js";
import type { Language } from "./languages.js";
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

/** A word of the query. */
interface Wanted {
  /** The indexed stems that stand for it, each with its worth. */
  stems: Map<string, number>;
  isCommon: boolean;
}

export interface Hit {
  passage: Passage;
  score: number;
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
      .filter((ending) => stem.endsWith(ending) && stem.length - ending.length >= 4)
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
    const isPrefix = typed.length >= (isAlone ? 4 : 6);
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

  #wanted(words: string[], isStopWord: (word: string) => boolean, mayGuess: boolean): Wanted[] {
    const { stem, common, synonyms } = this.language;
    const wanted = new Map<string, Wanted>();
    for (const [at, word] of words.entries()) {
      if (isStopWord(word) || wanted.has(stem(word)) || wanted.size === DOCUMENT_LIMITS.queryWords) {
        continue;
      }
      // Two words may be one in the documents, as "wi fi" is, or have a synonym together.
      const pairs = [words[at - 1]?.concat(word), words[at + 1] && word + words[at + 1]];
      const joined = pairs.filter((pair) => pair && stem(pair) !== stem(word)) as string[];
      const stems = [...joined, word].flatMap((each) => this.#relatives(each));
      const isCommon = common.has(stem(word));
      const isUnknown = stems.length === 0 && !isCommon && !synonyms.has(stem(word));
      const guesses = isUnknown && mayGuess ? this.#guesses(word, words.length === 1) : [];
      wanted.set(stem(word), { stems: new Map([...guesses, ...stems]), isCommon });
    }
    return [...wanted.values()];
  }

  /** Each passage that has the word, with BM25's score for how often it does. */
  #matches({ stems }: Wanted): Map<Entry, number> {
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

  /** Whether the query names all of the passage's subject, or of one of its parts: "Pool and spa". */
  #namesSubject({ subject }: Passage, asked: Set<string>): boolean {
    const { stem, stopWords, common } = this.language;
    return subject.split(/ (?:and|or|et|ou|&) |[,:/|–—]/i).some((part) => {
      const words = wordsOf(part.replaceAll("-", " ")).filter((word) => !stopWords.has(word));
      const stems = words.map(stem).filter((each) => !common.has(each) && !/^\d+$/.test(each));
      return stems.length > 0 && stems.every((each) => asked.has(each));
    });
  }

  /** The best passages that answer, best first. */
  search(words: string[], isStopWord: (word: string) => boolean, mayGuess: boolean): Hit[] {
    const wanted = this.#wanted(words, isStopWord, mayGuess);
    const onlyCommon = wanted.every(({ isCommon }) => isCommon);
    const candidates = new Map<Entry, Hit & { covered: number; words: number }>();
    let total = 0;
    for (const word of wanted) {
      const matches = this.#matches(word);
      const size = this.#entries.size;
      const rarity = Math.log(1 + (size - matches.size + 0.5) / (matches.size + 0.5));
      // A word that much of the site has, such as its name, says little about what is asked.
      const weight = word.isCommon && !onlyCommon ? 0 : 1 - matches.size / (size + 5);
      total += weight;
      for (const [entry, score] of matches) {
        let hit = candidates.get(entry);
        if (!hit) {
          hit = { passage: entry.passage, score: 0, covered: 0, words: 0 };
          candidates.set(entry, hit);
        }
        hit.score += score * rarity * (word.isCommon ? WORTH.common : 1);
        hit.covered += weight;
        hit.words += Number(weight > 0);
      }
    }

    const asked = new Set(wanted.flatMap(({ stems }) => [...stems.keys()]));
    const answers = ({ passage, covered, words }: Hit & { covered: number; words: number }) =>
      covered / total > (words > 1 ? 0.4 : 0.55) ||
      (covered / total > 0.25 && this.#namesSubject(passage, asked));
    const hits: Hit[] = [];
    for (const hit of [...candidates.values()].filter(({covered}) => covered / total > 0.25).sort((a, b) => b.score - a.score)) {
      if (answers(hit) && hits.push(hit) === DOCUMENT_LIMITS.passages) {
        break;
      }
    }
    return hits;
  }
}
