import type { Title } from "callgate";
import type { Language } from "../../model/types.js";
import { en, type Words } from "./en.js";
import { fr } from "./fr.js";

export const WORDS: Record<Language, Words> = { en, fr };

const listeners: (() => void)[] = [];

const asked = new URLSearchParams(location.search).get("lang") ?? navigator.language;
export let language: Language = asked.toLowerCase().startsWith("fr") ? "fr" : "en";
export let words = WORDS[language];

/** Calls `draw` now, and again whenever the language changes. */
export function inEachLanguage(draw: () => void): void {
  listeners.push(draw);
  draw();
}

/** The choice goes in the address, so that it survives a reload and can be shared. */
export function switchLanguage(): void {
  language = language === "en" ? "fr" : "en";
  words = WORDS[language];
  const address = new URL(location.href);
  address.searchParams.set("lang", language);
  history.replaceState(null, "", address);
  for (const draw of listeners) {
    draw();
  }
}

export function duration(milliseconds: number): string {
  const number = new Intl.NumberFormat(language, { maximumSignificantDigits: 2 });
  if (milliseconds < 1) {
    return `${number.format(milliseconds * 1000)}\u00a0µs`;
  }
  return milliseconds < 1000
    ? `${number.format(milliseconds)}\u00a0ms`
    : `${number.format(milliseconds / 1000)}\u00a0s`;
}

export const euros = (amount: number) =>
  amount.toLocaleString(language, {
    style: "currency",
    currency: "EUR",
    trailingZeroDisplay: "stripIfInteger",
  });

/** A manifest's text, which may be given by language. */
export const inLanguage = (text: Title) => (typeof text === "string" ? text : text[language]);
