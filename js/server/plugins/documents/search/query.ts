// A visitor's question, and whether a passage answers it. Finding nothing matters as much as
// finding the right passage, since only then does the question reach the inbox.
import { DOCUMENT_LIMITS } from "../limits.js";
import type { Passage } from "../passages.js";
import type { Language } from "./languages.js";
import { wordsOf } from "./words.js";

/** The share of a query that a passage must have, if it has all of a phrase, and if only a part. */
const LEAST_SHARE = { whole: 0.28, part: 0.55 };

export interface Term {
  word: string;
  /** The word joined to each neighbour, for "wi fi" and for a phrase that has synonyms. */
  pairs: string[];
  isCommon: boolean;
  /** A bit for each term next to it in one phrase, as "credit" is to "cards". */
  neighbours: number;
}

export interface Query {
  terms: Term[];
  language: Language;
  /** Whether the question may be in `language`. */
  isOwnLanguage: boolean;
  asksForOffer: boolean;
}

export interface Hit {
  passage: Passage;
  score: number;
  /** A bit for each term that the passage has. */
  matched: number;
}

/** The best few, each passage once. */
export function bestOf(hits: Hit[]): Hit[] {
  return hits
    .sort((a, b) => b.score - a.score)
    .filter((hit, at) => hits.findIndex(({ passage }) => passage === hit.passage) === at)
    .slice(0, DOCUMENT_LIMITS.passages);
}

/** The query for passages in `language`. `likely` has the languages that `words` may be in. */
export function queryOf(words: string[], language: Language, likely: Language[]): Query {
  const { stem } = language;
  const terms: Term[] = [];
  let previous: Term | undefined;
  for (const [at, word] of words.entries()) {
    if (likely.some(({ stopWords }) => stopWords.has(word))) {
      previous = likely.some(({ joiners }) => joiners.has(word)) ? previous : undefined;
    } else if (terms.length < DOCUMENT_LIMITS.queryWords && !terms.some((t) => t.word === word)) {
      const pairs = [`${words[at - 1] ?? ""}${word}`, `${word}${words[at + 1] ?? ""}`];
      const term = {
        word,
        pairs: pairs.filter((pair) => stem(pair) !== stem(word)),
        isCommon: likely.some((each) => each.common.has(each.stem(word))),
        neighbours: 0,
      };
      if (previous && !term.isCommon) {
        term.neighbours |= 1 << terms.indexOf(previous);
        previous.neighbours |= 1 << terms.length;
      }
      previous = term.isCommon ? undefined : term;
      terms.push(term);
    }
  }
  const asksForOffer = likely.some((each) => each.asksForOffer.test(words.join(" ")));
  return { terms, language, isOwnLanguage: likely.includes(language), asksForOffer };
}

/** Whether `asked` has all of a subject's stems, or those of one of its parts: "Pool and spa". */
function namesSubject(subject: string, asked: Set<string>, language: Language): boolean {
  const { stem, stopWords, common } = language;
  return subject.split(/ (?:and|or|et|ou|&) |[,.:/|–—]/i).some((part) => {
    const words = wordsOf(part.replaceAll("-", " ")).filter((word) => !stopWords.has(word));
    const stems = words.map(stem).filter((each) => !common.has(each) && !/^\d+$/.test(each));
    return stems.length > 0 && stems.every((each) => asked.has(each));
  });
}

/**
 * A question often has details that no page mentions, so a passage need not have all of it. But
 * half a phrase is usually another thing: "gift cards" is no answer on "credit cards".
 * `weights` says how much each term tells, and `asked` has every stem that stands for one.
 */
export function relevanceTest(query: Query, weights: number[], asked: Set<string>) {
  const { terms, language, isOwnLanguage, asksForOffer } = query;
  const onlyCommon = terms.every(({ isCommon }) => isCommon);
  const required = [...terms.entries()].filter(([, { isCommon }]) => onlyCommon || !isCommon);
  const weightOf = (some: typeof required) =>
    some.reduce((sum, [at]) => sum + Number(weights[at]), 0);
  const total = weightOf(required);

  return ({ passage, matched }: Hit): boolean => {
    const found = required.filter(([at]) => matched & (1 << at));
    const share = weightOf(found) / total;
    if (share > LEAST_SHARE.part || share < LEAST_SHARE.whole || !isOwnLanguage) {
      return share > LEAST_SHARE.part;
    }
    const hasWholePhrase = found.some(([, { neighbours }]) => (neighbours & ~matched) === 0);
    return (
      hasWholePhrase ||
      (!asksForOffer && (found.length > 1 || namesSubject(passage.subject, asked, language)))
    );
  };
}
