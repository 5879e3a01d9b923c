// The index of passages. Words are compared without case, accents or the commonest endings.
import MiniSearch, { type SearchResult } from "minisearch";
import { DOCUMENT_LIMITS } from "./limits.js";
import type { Passage } from "./passages.js";

const STOP_WORDS = new Set(
  `a about an and any are as at be by can could do does for from have how i if in is it me my of on
  or our please s should that the there this to we what when where which who why will with would you
  your au aux avec avez c ce ces cette combien comment d dans de des du en est et etes faire faut il
  j je l la le les m ma mes mon n ne nos notre nous ou par pas peut peux pour pourquoi pouvez puis qu
  quand que quel quelle quelles quels qui quoi sa se ses son sont sur t un une vos votre vous y`.split(
    /\s+/,
  ),
);

/** Of a query's words, the share that a passage must have, unless one is in its title. */
const LEAST_MATCHED = 1 / 3;

function termOf(word: string): string | null {
  const plain = word
    .toLowerCase()
    .normalize("NFKD")
    .replace(/\p{Mark}/gu, "")
    .replace("œ", "oe");
  if (STOP_WORDS.has(plain)) {
    return null;
  }
  // Singular and plural need only meet: "batteries" and "battery", "chevaux" and "cheval".
  return plain.length <= 3
    ? plain
    : plain
        .replace(/(?<!e)aux$/, "al")
        .replace(/(?<!s)s$|(?<=u)x$/, "")
        .replace(/(?<=....)(ing|ed)$/, "")
        .replace(/(?<=...)(ie|y)$/, "i")
        .replace(/(?<=...)e$/, "");
}

function wordsOf(text: string): string[] {
  return text.match(/[\p{L}\p{N}\p{Mark}]+/gu) ?? [];
}

/** A number or a short word that differs by one character is another word. */
function typosIn(term: string): number {
  return /\d/.test(term) || term.length < 5 ? 0 : term.length < 7 ? 1 : 2;
}

export class PassageIndex {
  readonly #index = new MiniSearch<Passage & { id: number }>({
    fields: ["title", "text"],
    tokenize: wordsOf,
    processTerm: termOf,
    searchOptions: { boost: { title: 2 }, prefix: (term) => term.length > 3, fuzzy: typosIn },
  });
  readonly #passages = new Map<number, Passage>();
  #lastId = 0;

  /** Answers what `remove` takes. */
  add(passage: Passage): number {
    const id = ++this.#lastId;
    this.#index.add({ ...passage, id });
    this.#passages.set(id, passage);
    return id;
  }

  remove(id: number): void {
    this.#index.remove({ ...(this.#passages.get(id) as Passage), id });
    this.#passages.delete(id);
  }

  /** The best passages first. */
  search(query: string): Passage[] {
    const asked = new Set(wordsOf(query).map(termOf).filter(Boolean)).size;
    const filter = ({ queryTerms, match }: SearchResult) =>
      queryTerms.length >= asked * LEAST_MATCHED ||
      queryTerms.some((term) => match[term]?.includes("title"));
    return this.#index
      .search(query, { filter })
      .slice(0, DOCUMENT_LIMITS.passages)
      .map(({ id }) => this.#passages.get(id) as Passage);
  }
}
