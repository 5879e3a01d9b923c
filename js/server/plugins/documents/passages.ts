// Splits a file, once it is Markdown, into the passages that a search can give.
import { parse } from "node:path";
import { type MarkedToken, marked, type Token, type Tokens } from "marked";
import { readPage } from "./formats/read.js";
import { DOCUMENT_LIMITS } from "./limits.js";

export interface Passage {
  title: string;
  text: string;
  /** Absolute or from the site's root if the page is published; otherwise the file's path. */
  url: string;
  /** The nearest heading, or the question that the passage answers. */
  subject: string;
  isFooter?: boolean;
}

export interface DocumentFile {
  file: string;
  /** Within the folder, with forward slashes. */
  path: string;
  /** Where the folder is published. */
  base: string | undefined;
}

/** A paragraph or a table's row. A passage that starts inside a table repeats its `header`. */
interface Block {
  text: string;
  header?: string;
}

interface Section {
  /** The headings above it, outermost first. */
  headings: string[];
  anchor?: string | undefined;
  question?: string;
  blocks: Block[];
}

/** A link's address, as it can be opened from outside the page at `page`. */
function resolveLink(href: string, page: string): string {
  const root = page.startsWith("/") ? "file://" : "";
  return URL.canParse(href, root + page) ? new URL(href, root + page).href.replace(root, "") : href;
}

/** Plain text, but for links and struck-out words, which keep their Markdown. */
function textOf(tokens: Token[], link: (text: string, href: string) => string): string {
  const texts = (tokens as MarkedToken[]).map((token) => {
    const inner = "tokens" in token && token.tokens && textOf(token.tokens, link);
    const text = inner || ("text" in token ? token.text : "\n");
    if (token.type === "link") {
      return text === token.href || token.href[0] === "#" ? text : link(text, token.href);
    }
    return token.type === "del" ? `~~${text}~~` : text;
  });
  return texts.join("").replace(/[^\S\n]{2,}|[^\S \n]/g, " ");
}

function blocksOf(token: MarkedToken, page: string): Block[] {
  const inline = (tokens: Token[]) =>
    textOf(tokens, (text, href) => `[${text}](${resolveLink(href, page)})`).trim();
  const within = (tokens: Token[]) => tokens.flatMap((each) => blocksOf(each as MarkedToken, page));
  switch (token.type) {
    case "table": {
      const row = (cells: Tokens.TableCell[]) =>
        cells.map((cell) => inline(cell.tokens)).join(" | ");
      const header = row(token.header);
      return [{ text: header }, ...token.rows.map((cells) => ({ text: row(cells), header }))];
    }
    case "list":
      return token.items.flatMap((item, at) => {
        const [first, ...others] = within(item.tokens);
        const marker = token.ordered ? `${Number(token.start) + at}.` : "-";
        return first ? [{ text: `${marker} ${first.text}` }, ...others] : [];
      });
    case "blockquote":
      return within(token.tokens);
    default:
      return [{ text: inline([token]) }].filter(({ text }) => text);
  }
}

/** A heading starts a section. So does a paragraph that is one question, as in an FAQ. */
function sectionsOf(markdown: string, page: string): Section[] {
  const levels: string[] = [];
  const sections: Section[] = [{ headings: [], blocks: [] }];
  for (const token of marked.lexer(markdown) as MarkedToken[]) {
    const last = sections.at(-1) as Section;
    if (token.type === "heading") {
      const [, anchor] = /\{#(\S+)\}$/.exec(token.text) ?? [];
      levels.length = token.depth - 1;
      levels.push(
        textOf(token.tokens, String)
          .replace(/\{#\S+\}$/, "")
          .trim(),
      );
      sections.push({ headings: levels.filter(Boolean), anchor, blocks: [] });
      continue;
    }
    const blocks = blocksOf(token, page);
    const [question] = /^[^\n.!?]{5,150}\?$/m.exec(blocks[0]?.text.split("\n", 1)[0] ?? "") ?? [];
    if (question && token.type === "paragraph" && !(last.question && last.blocks.length < 2)) {
      sections.push({ ...last, question, blocks });
    } else {
      for (const block of blocks) {
        last.blocks.push(block);
      }
    }
  }
  // A heading with nothing under it may be a statement, such as "Free delivery above €50".
  return sections.flatMap((section, at) => {
    const [text] = section.headings.slice(-1);
    const next = sections[at + 1];
    const isParent = next && (next.question || next.headings.length > section.headings.length);
    if (section.blocks.length > 0) {
      return section;
    }
    return text && !isParent ? { ...section, blocks: [{ text }] } : [];
  });
}

/** Whole blocks while they fit, then whole sentences, then whole words. */
function piecesOf(blocks: Block[]): string[] {
  const most = DOCUMENT_LIMITS.passageLength;
  const part = new RegExp(
    `\\S.{0,${most - 1}}$|\\S.{0,${most - 2}}[.!?](?=\\s)|\\S.{0,${most - 1}}(?=\\s)|\\S{${most}}`,
    "gsu",
  );
  const pieces: string[] = [];
  for (const { text: whole, header } of blocks) {
    for (const text of whole.length < most ? [whole] : (whole.match(part) ?? [])) {
      const last = pieces.at(-1);
      if (last !== undefined && last.length + text.length < most) {
        pieces[pieces.length - 1] = `${last}\n${text}`;
      } else {
        pieces.push(header && header.length < most ? `${header}\n${text}` : text);
      }
    }
  }
  return pieces;
}

/** A heading's anchor, as GitHub and most site generators make it. */
function slugOf(heading: string): string {
  const words = heading.toLowerCase().replace(/[^\p{L}\p{N} _-]/gu, "");
  return encodeURIComponent(words.replaceAll(" ", "-"));
}

/** Throws if the file cannot be read, or has no text. A draft has no passages. */
export async function passagesOf({ file, path, base }: DocumentFile): Promise<Passage[]> {
  const page = await readPage(file, path);
  if (!page) {
    return [];
  }
  if (page.markdown.length > DOCUMENT_LIMITS.textBytes) {
    throw new Error(`Expected at most ${DOCUMENT_LIMITS.textBytes >> 20} MiB of text.`);
  }
  const escaped = path.split("/").map(encodeURIComponent).join("/");
  const slug = escaped.replace(/\.(md|markdown)$/i, "");
  const address = page.url ?? (base === undefined ? escaped : base.replace(/\/?$/, "/") + slug);

  const split = (markdown: string, isFooter: boolean) =>
    sectionsOf(markdown, address).flatMap(({ headings, anchor, question, blocks }) => {
      const names = headings.length > 1 || !page.title ? headings : [page.title, ...headings];
      const title = [...new Set(names)].join(" › ") || parse(path).name;
      const heading = headings.at(-1) ?? (isFooter ? "" : title);
      const fragment = anchor ?? (slug !== escaped && headings.length > 1 ? slugOf(heading) : "");
      return piecesOf(blocks).map((text) => ({
        title: title.slice(0, DOCUMENT_LIMITS.titleLength).toWellFormed(),
        text,
        url: fragment ? `${address}#${fragment}` : address,
        subject: (question ?? heading).slice(0, DOCUMENT_LIMITS.titleLength),
        isFooter,
      }));
    });
  const footer = split(page.footer ?? "", true).filter(({ text, subject }) => text !== subject);
  const passages = [...split(page.markdown, false), ...footer];
  if (passages.length === 0) {
    throw new Error("It has no text. A scan needs OCR, and a page's scripts are not run.");
  }
  return passages;
}
