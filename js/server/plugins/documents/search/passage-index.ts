// The index of passages. Each is kept in its own language, so that its words get the right stems.
import type { Passage } from "../passages.js";
import { LanguageIndex } from "./language-index.js";
import { LANGUAGES } from "./languages.js";
import { bestOf, queryOf } from "./query.js";
import { languagesOf, wordsOf } from "./words.js";

/** The words of a passage that tell its language. */
const SAMPLE_WORDS = 100;

export class PassageIndex {
  readonly #indexes = new Map(LANGUAGES.map((each) => [each, new LanguageIndex(each)]));
  /** Every page's copy of a footer, by its text. Only the first is indexed. */
  readonly #footers = new Map<string, Set<Passage>>();

  add(passage: Passage): void {
    if (passage.isFooter) {
      const copies = this.#footers.get(passage.text) ?? new Set();
      this.#footers.set(passage.text, copies.add(passage));
      if (copies.size > 1) {
        return;
      }
    }
    this.#index(passage);
  }

  /** A short passage that shows no language, such as a list of prices, is indexed in each. */
  #index(passage: Passage): void {
    const words = wordsOf(passage.text);
    const languages = languagesOf([...wordsOf(passage.title), ...words.slice(0, SAMPLE_WORDS)]);
    for (const language of words.length < SAMPLE_WORDS ? languages : languages.slice(0, 1)) {
      this.#indexes.get(language)?.add(passage, words);
    }
  }

  remove(passage: Passage): void {
    for (const index of this.#indexes.values()) {
      index.remove(passage);
    }
    const copies = passage.isFooter ? this.#footers.get(passage.text) : undefined;
    const [first, second] = copies ?? [];
    copies?.delete(passage);
    if (first === passage) {
      second ? this.#index(second) : this.#footers.delete(passage.text);
    }
  }

  /** The best passages first. Those in another language than the query's are a last resort. */
  search(text: string): Passage[] {
    const words = wordsOf(text.replaceAll("-", " "));
    const likely = languagesOf(words);
    const search = (isOwnLanguage: boolean) =>
      [...this.#indexes]
        .filter(([language]) => likely.includes(language) === isOwnLanguage)
        .flatMap(([language, index]) => index.search(queryOf(words, language, likely)));
    const hits = search(true);
    return bestOf(hits.length > 0 ? hits : search(false)).map(({ passage }) => passage);
  }
}
