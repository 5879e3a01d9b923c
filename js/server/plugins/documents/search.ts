// The index of passages. Words are compared without case, accents or the commonest endings.
import MiniSearch, { type SearchResult } from "minisearch";
import { DOCUMENT_LIMITS } from "./limits.js";
import type { Passage } from "./passages.js";

const STOP_WORDS = new Set(
  `a about am an and any are as at be by can could do does for from have hello hi how i if in is it
  know like me my of on or our please possible s should tell thank thanks that the there this to
  want we what when where whether which who why will with would you your
  aimerais au aux avec avez bonjour c ce ces cette combien comment d dans de des du en est
  et etes faire faut il j je l la le les m ma merci mes mon n ne nos notre nous ou par pas
  peut peux pour pourquoi pouvez puis qu quand que quel quelle quelles quels qui quoi sa
  savoir se ses si son sont sur t un une veux vos votre voudrais vous y`.split(/\s+/),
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

/** Compounds without their hyphens, so that "ebike" and "e-bike" meet. */
function compoundsOf(text: string): string[] {
  const chains = text.match(/[\p{L}\p{N}\p{Mark}-]+/gu) ?? [];
  return chains.filter((chain) => chain.includes("-")).map((chain) => chain.replaceAll("-", ""));
}

/** A number or a short word that differs by one character is another word. */
function typosIn(term: string): number {
  return /\d/.test(term) || term.length < 5 ? 0 : term.length < 7 ? 1 : 2;
}

class Words extends MiniSearch<Passage & { id: number }> {
  /** Mends two swapped letters, which the library would count as two mistakes. */
  respell(word: string): string {
    const isKnown = (spelling: string) => this._index.has(termOf(spelling) ?? "");
    if (!termOf(word) || isKnown(word) || !/^\p{L}{4,30}$/u.test(word)) {
      return word;
    }
    const swaps = Array.from(
      { length: word.length - 1 },
      (_, at) => word.slice(0, at) + word[at + 1] + word[at] + word.slice(at + 2),
    );
    return swaps.find(isKnown) ?? word;
  }
}

export class PassageIndex {
  readonly #index = new Words({
    fields: ["title", "text"],
    tokenize: (text) => [...wordsOf(text), ...compoundsOf(text)],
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
    const words = wordsOf(query).map((word) => this.#index.respell(word));
    const asked = new Set(words.map(termOf).filter(Boolean)).size;
    const filter = ({ queryTerms, match }: SearchResult) =>
      queryTerms.length >= asked * LEAST_MATCHED ||
      queryTerms.some((term) => match[term]?.includes("title"));
    return this.#index
      .search([...words, ...compoundsOf(query)].join(" "), { filter })
      .slice(0, DOCUMENT_LIMITS.passages)
      .map(({ id }) => this.#passages.get(id) as Passage);
  }
}
