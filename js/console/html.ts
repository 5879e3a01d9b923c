// Every page is built with this tag, so text is escaped unless it is itself built with the tag.

export class Html {
  constructor(readonly markup: string) {}
}

export type Content = Html | string | number | false | null | undefined | readonly Content[];

// Invisible characters that reorder or hide the text around them. Staff approve what they read, so
// these are shown by their code instead of being obeyed.
const INVISIBLE =
  /(?![\t\n\r])[\p{Cc}\u200b\u202a-\u202e\u2060\ufeff\u2066-\u2069\u{e0000}-\u{e007f}]/gu;

function render(content: Content): string {
  if (content instanceof Html) {
    return content.markup;
  }
  if (Array.isArray(content)) {
    return content.map(render).join("");
  }
  if (content === false || content === null || content === undefined) {
    return "";
  }
  return String(content)
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`)
    .replace(INVISIBLE, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}

/** Values are safe between tags and inside quoted attributes. */
export function html(parts: TemplateStringsArray, ...values: Content[]): Html {
  return new Html(parts.map((part, index) => part + render(values[index])).join(""));
}
