// The index of passages. Each is kept in its own language, so that its words get the right stems.
import { DOCUMENT_LIMITS } from "../limits.js";
import type { Passage } from "../passages.js";
import { LanguageIndex } from "./language-index.js";
import { LANGUAGES, type Language } from "./languages.js";
import { queryOf } from "./query.js";
import { languagesOf, wordsOf } from "./words.js";

export class PassageIndex {
  readonly #indexes = new Map(LANGUAGES.map((each) => [each, new LanguageIndex(each)]));
  /** Every page's copy of a footer, by its text. Only the first is indexed. */
  readonly #footers = new Map<string, Set<Passage>>();
  /** A passage with no word of grammar, such as a table, is in the language of the one before. */
  #language = LANGUAGES[0] as Language;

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

  #index(passage: Passage): void {
    const words = wordsOf(passage.text);
    const [language, other] = languagesOf([...words, ...wordsOf(passage.title)]);
    this.#language = other ? this.#language : (language as Language);
    this.#indexes.get(this.#language)?.add(passage, words);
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
    const spoken = languagesOf(words);
    const search = (isSpoken: boolean) =>
      [...this.#indexes]
        .filter(([language]) => spoken.includes(language) === isSpoken)
        .flatMap(([language, index]) => index.search(queryOf(words, language, spoken)));
    const hits = search(true);
    return (hits.length > 0 ? hits : search(false))
      .sort((a, b) => b.score - a.score)
      .slice(0, DOCUMENT_LIMITS.passages)
      .map(({ passage }) => passage);
  }
}
