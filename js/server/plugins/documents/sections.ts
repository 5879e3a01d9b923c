// Splits a page into the sections under its headings, leaving out what is not its content.
import { Parser } from "htmlparser2";
import { marked } from "marked";
import { parse as parseYaml } from "yaml";

export interface Section {
  /** The headings above it, outermost first. */
  headings: string[];
  anchor: string | undefined;
  paragraphs: string[];
}

export interface Page {
  title: string | undefined;
  /** Where the page says that it is published. */
  url: string | undefined;
  sections: Section[];
}

const SKIPPED = /^(script|style|template|noscript|svg|nav|aside|button|select|dialog|iframe)$/;
const SKIPPED_ROLES = /^(navigation|banner|contentinfo|search|complementary)$/;
const BLOCKS = /^(p|div|li|tr|dt|dd|br|pre|blockquote|section|article|summary|address|figcaption)$/;

function tidy(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** As GitHub and most site generators make it. */
function slugOf(heading: string): string {
  return heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");
}

class Splitter {
  readonly page: Page = { title: undefined, url: undefined, sections: [] };
  readonly #levels: string[] = [];
  #section: Section = { headings: [], anchor: undefined, paragraphs: [] };
  #text = "";
  #anchor: string | undefined;
  /** How deep the parser is in elements that are left out, and in `main` or `article`. */
  #skipped = 0;
  #content = 0;

  onopentag(name: string, attributes: Record<string, string>): void {
    const { role = "", hidden, rel, href, id } = attributes;
    // An article's own header holds its heading, and the page's holds the site's menu.
    const isFrame = (name === "header" || name === "footer") && this.#content === 0;
    const isSkipped = SKIPPED.test(name) || SKIPPED_ROLES.test(role) || hidden !== undefined;
    if (this.#skipped > 0 || isFrame || isSkipped) {
      this.#skipped++;
    } else if (name === "link" && rel === "canonical") {
      this.page.url = href;
    } else if (/^(h[1-6]|title)$/.test(name) || BLOCKS.test(name)) {
      this.#endParagraph();
      this.#anchor = id;
    }
    this.#content += Number(name === "main" || name === "article");
  }

  ontext(text: string): void {
    this.#text += this.#skipped > 0 ? "" : text;
  }

  onclosetag(name: string): void {
    this.#content -= Number(name === "main" || name === "article");
    if (this.#skipped > 0) {
      this.#skipped--;
    } else if (name === "title") {
      this.page.title ??= this.#take();
    } else if (/^h[1-6]$/.test(name)) {
      this.#startSection(Number(name[1]));
    } else if (name === "td" || name === "th") {
      this.#text += " | ";
    } else if (BLOCKS.test(name)) {
      this.#endParagraph();
    }
  }

  onend(): void {
    this.#endParagraph();
  }

  #take(): string {
    const text = tidy(this.#text).replace(/ ?\|$/, "");
    this.#text = "";
    return text;
  }

  #startSection(level: number): void {
    this.#levels.length = level - 1;
    this.#levels.push(this.#take());
    this.#section = {
      headings: this.#levels.filter(Boolean),
      anchor: this.#anchor,
      paragraphs: [],
    };
  }

  #endParagraph(): void {
    const text = this.#take();
    if (text && this.#section.paragraphs.push(text) === 1) {
      this.page.sections.push(this.#section);
    }
  }
}

export function readHtml(html: string): Page {
  const splitter = new Splitter();
  new Parser(splitter).end(html);
  return splitter.page;
}

/** Front matter may give a `title` and a `url`. */
export function readMarkdown(text: string): Page {
  const [matter = "", yaml = ""] = /^\s*---[ \t]*\n(.*?\n)---[ \t]*(?:\n|$)/s.exec(text) ?? [];
  const { title, url } = Object(parseYaml(yaml));
  const { sections } = readHtml(marked.parse(text.slice(matter.length), { async: false }));
  for (const section of sections.filter(({ headings }) => headings.length > 1)) {
    section.anchor ??= slugOf(section.headings.at(-1) as string);
  }
  return { title: title?.toString(), url: url?.toString(), sections };
}

export function readPlain(text: string): Page {
  const paragraphs = text
    .split(/\n\s*\n/)
    .map(tidy)
    .filter(Boolean);
  const sections = paragraphs.length > 0 ? [{ headings: [], anchor: undefined, paragraphs }] : [];
  return { title: undefined, url: undefined, sections };
}
