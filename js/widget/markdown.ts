// A model's Markdown as nodes. marked only splits the text into tokens; each element is made here,
// from a fixed list, so raw HTML stays text and nothing is ever fetched.
import type { MarkedToken, Token, Tokens } from "marked";
import { appendAll, type Child, element } from "./dom.js";
import { Lexer, Tokenizer } from "./lexer.js";
import { MAX_MARKDOWN_DEPTH, MAX_MARKDOWN_LENGTH, MAX_TABLE_CELLS } from "./limits.js";

const LINK_PROTOCOLS = ["http:", "https:", "mailto:"];

const ENTITIES = new Map([
  ["&amp;", "&"],
  ["&lt;", "<"],
  ["&gt;", ">"],
  ["&quot;", '"'],
  ["&apos;", "'"],
  ["&#39;", "'"],
  ["&nbsp;", "\u00a0"],
]);

/** One tilde means "about" or "to", as in "2~3 days". Only a pair strikes text out. */
class PairedTildes extends Tokenizer {
  override del(...given: Parameters<Tokenizer["del"]>): Tokens.Del | undefined {
    return given[0].startsWith("~~") ? super.del(...given) : undefined;
  }
}

/** Whether a link to this address may work. Any other is shown as its text alone. */
type MayLink = (address: string) => boolean;

export function renderMarkdown(source: string, mayLink: MayLink): Child[] {
  if (source.length <= MAX_MARKDOWN_LENGTH && mostCells(source) <= MAX_TABLE_CELLS) {
    try {
      const lexer = new Lexer({ gfm: true, breaks: true, tokenizer: new PairedTildes() });
      return renderAll(lexer.lex(source), 0, mayLink).map(withDirection);
    } catch {
      // Nested too deeply for the lexer's stack.
    }
  }
  return [element("p", { class: "plain", dir: "auto" }, source)];
}

/** Each block runs in the direction of its own first letter. */
function withDirection(block: Child): Child {
  if (block instanceof HTMLElement) {
    block.dir = "auto";
  }
  return block;
}

/** Short rows are padded to the header's width, so a small text can describe millions of cells. */
function mostCells(source: string): number {
  const lines = source.split(/\r\n?|\n/);
  return lines.length * Math.max(...lines.map((line) => line.split("|").length));
}

function renderAll(tokens: Token[], depth: number, mayLink: MayLink): Child[] {
  return tokens.flatMap((token) =>
    depth > MAX_MARKDOWN_DEPTH ? token.raw : render(token as MarkedToken, depth, mayLink),
  );
}

function render(token: MarkedToken, depth: number, mayLink: MayLink): Child | Child[] {
  const inside = (parent: { tokens: Token[] }) => renderAll(parent.tokens, depth + 1, mayLink);
  switch (token.type) {
    case "space":
    case "def":
      return undefined;
    case "br":
    case "hr":
      return element(token.type);
    case "strong":
    case "em":
    case "del":
    case "blockquote":
      return appendAll(element(token.type), inside(token));
    case "paragraph":
      return appendAll(element("p"), inside(token));
    case "heading":
      // Not h1 to h6: a reply must not rewrite the outline of the page around it.
      return appendAll(element("p", { class: "heading" }), inside(token));
    case "codespan":
      return element("code", {}, token.text);
    case "code":
      return element("pre", {}, element("code", {}, token.text));
    case "list":
      return appendAll(
        token.ordered ? element("ol", { start: String(token.start) }) : element("ul"),
        token.items.map((item) => appendAll(element("li", { dir: "auto" }), inside(item))),
      );
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "table":
      return renderTable(token, inside);
    case "link":
      return renderLink(token.href, inside(token), mayLink);
    case "image":
      // Not even a link: an image's address is the usual way to carry a conversation off the site.
      return token.text;
    case "html":
      // The only way to break a line in a table's cell.
      return /^<br ?\/?>$/i.test(token.raw.trim()) ? element("br") : token.raw;
    case "escape":
      return token.text;
    case "text":
      return token.tokens ? inside({ tokens: token.tokens }) : decodeEntities(token.text);
    default:
      return token.raw;
  }
}

function decodeEntities(text: string): string {
  return text.replace(/&#?\w+;/g, (entity) => ENTITIES.get(entity) ?? entity);
}

export function renderLink(address: string, content: Child[], mayLink: MayLink): Child | Child[] {
  let url: URL;
  try {
    // The model does not know which page it is on, so only a path from the root may be relative.
    url = new URL(decodeEntities(address), address.startsWith("/") ? location.href : undefined);
  } catch {
    return content;
  }
  if (!LINK_PROTOCOLS.includes(url.protocol) || !mayLink(url.href)) {
    return content;
  }
  const link = element("a", {
    href: url.href,
    // The text of a link can say anything, so its real address is one hover away.
    title: url.href,
    target: url.origin !== location.origin && url.protocol !== "mailto:" && "_blank",
    rel: "noopener noreferrer nofollow",
  });
  appendAll(link, content);
  if (!link.textContent?.trim()) {
    link.append(url.href);
  }
  return link;
}

function renderTable(table: Tokens.Table, inside: (cell: Tokens.TableCell) => Child[]): Child {
  const row = (tag: "th" | "td", cells: Tokens.TableCell[]) =>
    appendAll(
      element("tr"),
      cells.map((cell) => appendAll(element(tag, { class: cell.align ?? false }), inside(cell))),
    );
  const body = table.rows.map((cells) => row("td", cells));

  // It may scroll sideways, so the keyboard must be able to reach it.
  return element(
    "div",
    { class: "table", tabindex: "0" },
    element(
      "table",
      {},
      element("thead", {}, row("th", table.header)),
      appendAll(element("tbody"), body),
    ),
  );
}
