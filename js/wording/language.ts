// Chooses the visitor's language and fills in its texts.
import { english, type Messages } from "./en.js";
import { french } from "./fr.js";
import { chooseText, type LocalText, localeOf, tagsOf, textIn } from "./local-text.js";

const languages = new Map<string, Partial<Messages>>([
  ["en", english],
  ["fr", french],
]);

const TIME_UNITS = [
  ["hour", 3600],
  ["minute", 60],
] as const;

/** Called when a language is added. */
export const watchers = new Set<() => void>();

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

export class Language {
  /** The language that the widget's own texts are in. */
  readonly tag: string;
  /** The language that the page or the browser asked for. */
  readonly requested: string;
  /** The locale of numbers and dates, which follows `requested` even where its texts are lacking. */
  readonly locale: string;
  readonly #messages: Messages;
  /** English stands in for some of its texts. */
  readonly #showsEnglish: boolean;

  constructor(requested: string) {
    this.requested = requested;
    this.locale = localeOf(requested);
    const tags = tagsOf(requested);
    const own = Object.assign({}, ...tags.map((tag) => languages.get(tag)).reverse());
    this.tag = tags.find((tag) => languages.has(tag)) ?? "en";
    this.#messages = { ...english, ...languages.get("en"), ...own };
    this.#showsEnglish = Object.keys(own).length < Object.keys(english).length;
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
    return text && chooseText(text, this.requested);
  }

  /** Like `choose`, but undefined unless the text is in a language that the widget is showing. */
  match(text: LocalText | undefined): string | undefined {
    return textIn(text, this.requested) ?? (this.#showsEnglish ? textIn(text, "en") : undefined);
  }

  number(value: number | bigint): string {
    return value.toLocaleString(this.locale, { maximumFractionDigits: 20 });
  }

  /** A date in words. A date input follows the browser's language, where 01/05 may be January or May. */
  date(moment: Date, timeStyle?: "short", dateStyle: "full" | "medium" = "full"): string {
    // Unlike Intl.DateTimeFormat, this does not throw on a year that no date can hold.
    return moment.toLocaleString(this.locale, { dateStyle, timeStyle });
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
