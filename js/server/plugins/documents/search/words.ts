// Words as the search compares them: without case or accents, and allowing for typos.
import { LANGUAGES, type Language } from "./languages.js";

/** Hyphenated words stay whole. A link's address is not searched, unless it is for mail or phone. */
export function wordsOf(text: string): string[] {
  const plain = text
    .replace(/\]\((?!mailto:|tel:)[^\s)]*\)/g, "")
    .toLowerCase()
    .normalize("NFKD")
    .replace(/\p{Mark}+/gu, "")
    .replaceAll("œ", "oe");
  return plain.match(/[\p{L}\p{N}]+(?:-[\p{L}\p{N}]+)*/gu) ?? [];
}

/** The languages with the most stop words among `words`: all of them, if there are none. */
export function languagesOf(words: string[]): Language[] {
  const counts = LANGUAGES.map(
    ({ stopWords }) => words.filter((word) => stopWords.has(word)).length,
  );
  return LANGUAGES.filter((_, at) => counts[at] === Math.max(...counts));
}

/** Letters that are mistaken for each other: neighbours on a keyboard, and those of like sound. */
const CONFUSED = "qwertyuiop asdfghjkl zxcvbnm aze aeiaoeuyi cskc";

/**
 * Whether `typed` is `word` with one typo. Most short words are one letter from another word, as
 * "cards" is from "carts", so they may only have two letters swapped.
 */
export function isMisspelling(typed: string, word: string): boolean {
  const longest = Math.max(typed.length, word.length);
  if (Math.abs(typed.length - word.length) > 1 || longest < 4 || /\d/.test(typed)) {
    return false;
  }
  let at = 0;
  while (at < longest && typed[at] === word[at]) {
    at++;
  }
  const [ours, theirs] = [typed.slice(at), word.slice(at)];
  if (ours === theirs.charAt(1) + theirs.charAt(0) + theirs.slice(2)) {
    return true;
  }
  const [a, b] = [ours.charAt(0), theirs.charAt(0)];
  const isConfused = CONFUSED.includes(a + b) || CONFUSED.includes(b + a);
  return (
    longest >= 6 &&
    (ours.slice(1) === theirs ||
      ours === theirs.slice(1) ||
      (isConfused && ours.slice(1) === theirs.slice(1)))
  );
}
