/** A file of any format, as Markdown. A heading may end in `{#anchor}`. */
export interface Page {
  markdown: string;
  /** The footer and sidebars, which a site repeats on every page. */
  footer?: string;
  title?: string | undefined;
  /** Where the page says that it is published. */
  url?: string | undefined;
}

/** Text that Markdown reads as it is. */
export function escapeMarkdown(text: string): string {
  return text.replace(/[\\`*_[\]<>|~#]|^\s*[-+=]|(?<=^\s*\d+)[.)](?!\d)/g, (found) =>
    found.trim().replace(/./, "\\$&"),
  );
}

/** Raised text, written so that its digits do not join the number before: €39⁹⁹ is €39.99. */
export function superscript(before: string, raised: string, after: string): string {
  const isCents = /\d$/.test(before) && /^\d\d(?!\d)/.test(raised);
  if (
    isCents &&
    (/\p{Sc}[\d\s,.]+$/u.test(before.slice(-12)) || /^\d\d\s?\p{Sc}/u.test(raised + after))
  ) {
    return `.${raised}`;
  }
  const isAfterPoint = /\d[.,]$/.test(before) && /^\d\d(?!\d)/.test(raised);
  return isAfterPoint
    ? raised
    : raised.replace(/^\d+/, (digits) => digits.replace(/./g, (at) => "⁰¹²³⁴⁵⁶⁷⁸⁹".charAt(+at)));
}
