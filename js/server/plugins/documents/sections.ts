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

const SKIPPED = /^(script|style|template|noscript|svg|nav|aside|select|dialog|iframe)$/;
const SKIPPED_ROLES = /^(navigation|banner|contentinfo|search|complementary)$/;
/** The ids and classes by which a page marks the same parts. "menu" may be a restaurant's. */
const SKIPPED_NAMES = /(^|\s)(nav|navbar|navigation|breadcrumbs?|footer)(\s|$)/i;
const BLOCKS =
  /^(p|div|li|tr|dt|dd|[bh]r|pre|blockquote|section|article|summary|address|figcaption|button)$/;
const CONTENT = /^(main|article|section)$/;
const HEADING = /^h[1-6]$/;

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
  #isInHeading = false;
  /** How deep the parser is in elements that are left out, and in those of `CONTENT`. */
  #skipped = 0;
  #content = 0;
  /** The ids of panels that a button unfolds, as the answers of an FAQ are. */
  readonly #panels = new Set<string | undefined>();

  onopentag(name: string, attributes: Record<string, string>): void {
    const { rel, href, id, "aria-controls": panel } = attributes;
    if (this.#skipped > 0 || this.#isSkipped(name, attributes)) {
      this.#skipped++;
    } else if (name === "link" && rel === "canonical") {
      this.page.url = href;
    } else if (HEADING.test(name) || name === "title") {
      this.#endParagraph();
      this.#anchor = id;
      this.#isInHeading = name !== "title";
    } else if (BLOCKS.test(name)) {
      this.#endParagraph();
    }
    if (panel && this.#skipped === 0) {
      this.#panels.add(panel);
    }
    this.#content += Number(CONTENT.test(name));
  }

  ontext(text: string): void {
    this.#text += this.#skipped > 0 ? "" : text;
  }

  onclosetag(name: string): void {
    this.#content -= Number(CONTENT.test(name));
    if (this.#skipped > 0) {
      this.#skipped--;
    } else if (name === "title") {
      this.page.title ??= this.#take();
    } else if (HEADING.test(name)) {
      this.#isInHeading = false;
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

  #isSkipped(name: string, attributes: Record<string, string>): boolean {
    const { role = "", hidden, id, class: classes } = attributes;
    // An article's own header holds its heading, and the page's holds the site's menu.
    const isFrame = (name === "header" || name === "footer") && this.#content === 0;
    const isNamed = /^(div|[ou]l)$/.test(name) && SKIPPED_NAMES.test(`${id} ${classes}`);
    const isHidden = hidden !== undefined && hidden !== "until-found" && !this.#panels.has(id);
    const isControl = name === "button" && !this.#isInHeading && !("aria-expanded" in attributes);
    return (
      SKIPPED.test(name) || SKIPPED_ROLES.test(role) || isFrame || isNamed || isHidden || isControl
    );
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
    if (this.#isInHeading) {
      this.#text += " ";
      return;
    }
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
