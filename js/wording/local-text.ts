// The owner's texts by language, and the locale whose formats go with a language.

/** A text, or texts by language tag: `{ en: "Book", fr: "Réserver" }`. */
export type LocalText = string | Readonly<Record<string, string>>;

/** "fr_CA" gives ["fr-ca", "fr"]. */
export function tagsOf(language: string): string[] {
  const parts = language.toLowerCase().split(/[-_]/);
  return parts.map((_, dropped) => parts.slice(0, parts.length - dropped).join("-"));
}

/** The text in `language`, or in another region's form of it. Undefined if there is neither. */
export function textIn(text: LocalText | undefined, language: string): string | undefined {
  if (typeof text !== "object") {
    return text;
  }
  const wanted = tagsOf(language);
  const given = Object.keys(text);
  const exact = wanted.map((tag) => given.find((key) => tagsOf(key)[0] === tag)).find(Boolean);
  const key = exact ?? given.find((each) => tagsOf(each).at(-1) === wanted.at(-1));
  return key && text[key];
}

/** The text in `language`, else in English, else the first one given. */
export function chooseText(text: LocalText, language: string): string {
  return textIn(text, language) ?? textIn(text, "en") ?? Object.values(text)[0] ?? "";
}

/** `language` as `Intl` takes it. A page's `lang` may be anything, and English stands in. */
export function localeOf(language: string): string {
  try {
    return Intl.NumberFormat.supportedLocalesOf(language.replaceAll("_", "-"))[0] ?? "en";
  } catch {
    return "en";
  }
}
