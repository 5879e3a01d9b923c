// Chooses the visitor's language and fills in its texts.
import { english, type Messages } from "./en.js";
import { french } from "./fr.js";

/** A text, or texts by language tag: `{ en: "Book", fr: "Réserver" }`. */
export type LocalText = string | Record<string, string>;

const languages = new Map<string, Partial<Messages>>([
  ["en", english],
  ["fr", french],
]);

const TIME_UNITS = [
  ["hour", 3600],
  ["minute", 60],
] as const;

const watchers = new Set<() => void>();

/**
 * Adds a language, or rewords part of one. What it leaves out comes from the parent language
 * ("fr" for "fr-CA"), then from English.
 *
 *     addLanguage("de", { "chat.send": "Senden", "card.confirm": "Bestätigen" });
 */
export function addLanguage(tag: string, messages: Partial<Messages>): void {
  for (const [key, text] of Object.entries(messages)) {
    if (!Object.hasOwn(english, key)) {
      throw new TypeError(`addLanguage("${tag}"): the widget has no message "${key}".`);
    }
    if (typeof text !== "string") {
      throw new TypeError(`addLanguage("${tag}"): "${key}" must be text, not ${typeof text}.`);
    }
  }
  const name = new Intl.Locale(tag).baseName.toLowerCase();
  languages.set(name, { ...languages.get(name), ...messages });
  for (const watcher of watchers) {
    watcher();
  }
}

/** Calls `watcher` when a language is added or the page changes its own, until `signal` aborts. */
export function watchLanguage(watcher: () => void, signal: AbortSignal): void {
  const observer = new MutationObserver(watcher);
  observer.observe(document.documentElement, { attributeFilter: ["lang"] });
  watchers.add(watcher);
  signal.addEventListener("abort", () => {
    observer.disconnect();
    watchers.delete(watcher);
  });
}

/** The language of the nearest `lang` attribute, through shadow roots, else the browser's. */
export function languageOf(node: Element): Language {
  const tag = node.closest("[lang]")?.getAttribute("lang");
  const root = node.getRootNode();
  return !tag && root instanceof ShadowRoot
    ? languageOf(root.host)
    : new Language(tag || navigator.language);
}

export class Language {
  /** The language that the widget's own texts are in. */
  readonly tag: string;
  readonly requested: string;
  /** "fr-ca", "fr", "en": what was asked for, then what stands in for it. */
  readonly #preferences: string[];
  readonly #messages: Messages;

  constructor(requested: string) {
    this.requested = requested;
    const parts = requested.toLowerCase().split(/[-_]/);
    const tags = parts.map((_, dropped) => parts.slice(0, parts.length - dropped).join("-"));
    this.#preferences = [...tags, "en"];
    this.tag = this.#preferences.find((tag) => languages.has(tag)) ?? "en";
    this.#messages = Object.assign(
      {},
      ...this.#preferences.map((tag) => languages.get(tag)).reverse(),
    );
  }

  say(key: keyof Messages, values: Record<string, string | number | bigint> = {}): string {
    const forms = "count" in values ? this.#messages[key].split("|") : [this.#messages[key]];
    const isOne = forms.length > 1 && this.#isSingular(Number(values.count));
    return (forms.at(isOne ? 0 : -1) ?? "").replace(/\{(\w+)\}/g, (placeholder, name) => {
      const value = values[name] ?? placeholder;
      return typeof value === "string" ? value : this.number(value);
    });
  }

  /** Like `say`, for a key made from data. */
  find(key: string, values?: Record<string, string | number | bigint>): string | undefined {
    return Object.hasOwn(english, key) ? this.say(key as keyof Messages, values) : undefined;
  }

  /** The owner's text in this language, else in English, else in the first one given. */
  choose(text: LocalText | undefined): string | undefined {
    if (typeof text !== "object") {
      return text;
    }
    const texts = new Map(Object.entries(text).map(([tag, value]) => [tag.toLowerCase(), value]));
    const tag = this.#preferences.find((preference) => texts.has(preference));
    return tag ? texts.get(tag) : Object.values(text)[0];
  }

  number(value: number | bigint): string {
    return value.toLocaleString(this.tag, { maximumFractionDigits: 20 });
  }

  /** In words: a date input follows the browser's language, where 01/05 may be January or May. */
  date(moment: Date, timeStyle?: "short"): string {
    // Unlike Intl.DateTimeFormat, this does not throw on a year that no date can hold.
    return moment.toLocaleString(this.tag, { dateStyle: "full", timeStyle });
  }

  /** "in 30 seconds", rounded up so that the moment has come by then. */
  timeUntil(epochMs: number): string {
    const seconds = Math.max(1, (epochMs - Date.now()) / 1000);
    const [unit, length] = TIME_UNITS.find(([, size]) => seconds > size) ?? ["second", 1];
    return new Intl.RelativeTimeFormat(this.tag).format(Math.ceil(seconds / length), unit);
  }

  #isSingular(count: number): boolean {
    return new Intl.PluralRules(this.tag).select(count) === "one";
  }
}
