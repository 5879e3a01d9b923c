// HTML as Markdown. Turndown converts; this file chooses what a reader would see as the content.
import Turndown from "turndown";
import { escapeMarkdown, type Page, superscript } from "./page.js";
import { isDataTable, tableOf } from "./table.js";

const { createDocument } = (await import("@mixmark-io/domino" as string)).default as {
  createDocument(html: string, force: true): Document;
};

const UNSEEN_TAGS = /^(script|style|template|noscript|nav|select|textarea|dialog|iframe|title)$/;
/** Roles, ids and classes of navigation and of cookie notices. "menu" may be a restaurant's. */
const UNSEEN_NAMES =
  /(^| )(nav(bar|igation|header|footer)?|breadcrumbs?|toc|skip(-link)?|cookie-(banner|bar|consent|notice))( |$)/i;
const FOOTER_NAMES = /(^| )((site-|page-)?footer|contentinfo|sidebar|complementary)( |$)/i;
const INLINE_TAGS = /^(span|a|b|strong|em|i|small|del|s|strike|ins|label|time|font)$/;
const STRUCK_OUT = /line-through|\b(old|was)-price|price-+(old|was)\b/;
const CONTACT_LINKS = 'a[href^="tel:"], a[href^="mailto:"]';

function namesOf(element: Element): string {
  return `${element.getAttribute("role")} ${element.id} ${element.getAttribute("class")}`;
}

function textOf(node: Node | null | undefined): string {
  return node?.textContent ?? "";
}

function all(within: ParentNode, selector: string): Element[] {
  return Array.from(within.querySelectorAll(selector));
}

/** A button that unfolds an FAQ's answer is content. One such as "Add to cart" is not. */
function isQuestion(button: Element): boolean {
  const next = button.nextElementSibling ?? button.parentElement?.nextElementSibling;
  return (
    textOf(button).includes("?") ||
    button.hasAttribute("aria-expanded") ||
    /^(h\d|dt)$/.test(button.parentElement?.localName ?? "") ||
    /^(div|p)$/.test(next?.localName ?? "")
  );
}

/** Whether a footer's link leads within the site, and stands in no sentence. */
function isNavigation(link: Element): boolean {
  const beside = [link.previousSibling, link.nextSibling].filter(
    (node) => node?.nodeName === "#text",
  );
  return (
    !/^\w+:/.test(link.getAttribute("href") ?? "") && !/\p{L}/u.test(beside.map(textOf).join())
  );
}

/** `panels` has the ids that some control unfolds. */
function isUnseen(element: Element, panels: Set<string | null>): boolean {
  const name = element.localName;
  if (element.hasAttribute("hidden") && element.getAttribute("hidden") !== "until-found") {
    const before = element.previousElementSibling;
    const isFolded = before?.localName === "button" || before?.querySelector("button");
    return !isFolded && !panels.has(element.id);
  }
  return (
    UNSEEN_TAGS.test(name) ||
    (name === "button" && !isQuestion(element)) ||
    (/^(div|[ou]l|a)$/.test(name) && UNSEEN_NAMES.test(namesOf(element)))
  );
}

/** A picture's or icon's words. In a table, a tick often has none but its file's or class's name. */
function labelOf(picture: Element): string {
  const label =
    ["alt", "aria-label", "title"].map((name) => picture.getAttribute(name)).find(Boolean) ??
    textOf(picture.querySelector("title"));
  if (label || !picture.closest("td")) {
    return label;
  }
  const file = picture.getAttribute("src")?.split("/").at(-1);
  const written = `${file} ${picture.getAttribute("class")} ${picture.innerHTML}`;
  const names = written.replaceAll("_", " ");
  if (/\b(cross|times|xmark|close|no|non)\b/i.test(names)) {
    return "✗";
  }
  return /\b(tick|check|checkmark|yes|oui|ok)\b/i.test(names) ? "✓" : "";
}

/** Whether neighbours need a space: `<span>Table for 4</span><span>12 €</span>` do, a split word not. */
function areApart(left: Node | null, right: Node | null): boolean {
  if (!textOf(left) || !textOf(right) || right?.nodeName === "SUP") {
    return false;
  }
  const joint = textOf(left).slice(-2) + textOf(right).charAt(0);
  return [left, right].some((node) => node?.nodeName === "#text")
    ? /\d\d$/.test(joint)
    : /(?<!\d[.,]|[\s\p{Sc}('’-])[\d\p{Lu}\p{Sc}]$|\d\p{L}$/u.test(joint);
}

/** Removes what is not content, and moves the footer and sidebars into `footer`. */
function prune(parent: Element, footer: Element, panels: Set<string | null>): void {
  for (const element of Array.from(parent.children ?? [])) {
    const name = element.localName;
    const isOutermost = () => !parent.closest("main, article, section, [role=main]");
    const isBanner = name === "header" || element.getAttribute("role") === "banner";
    const isFooter =
      /^(footer|aside)$/.test(name) || (name === "div" && FOOTER_NAMES.test(namesOf(element)));

    if (isUnseen(element, panels)) {
      element.remove();
    } else if (isBanner && isOutermost() && !element.querySelector("h1")) {
      for (const link of all(element, CONTACT_LINKS)) {
        footer.appendChild(footer.ownerDocument.createElement("p")).appendChild(link);
      }
      element.remove();
    } else if (/^(img|svg)$/.test(name) || (/^(i|span)$/.test(name) && !element.firstChild)) {
      const label = labelOf(element);
      element.replaceWith(label && ` ${label} `);
    } else {
      prune(element, footer, panels);
      if (isFooter && isOutermost() && !element.querySelector("h1, main")) {
        footer.appendChild(element);
      } else if (INLINE_TAGS.test(name)) {
        if (areApart(element.previousSibling, element)) {
          element.before(" ");
        }
        if (areApart(element, element.nextSibling)) {
          element.after(" ");
        }
      }
    }
  }
}

const turndown = new Turndown({ codeBlockStyle: "fenced", bulletListMarker: "-" });
turndown.escape = escapeMarkdown;

function rule(filter: Turndown.Filter, replacement: (text: string, node: HTMLElement) => string) {
  turndown.addRule(String(filter), { filter, replacement });
}

const oneLine = (text: string) => text.replace(/\s+/g, " ").trim();

rule(["b", "strong", "i", "em"], (text) => text);
rule(["button", "summary"], (text) => `\n\n${text}\n\n`);
rule(
  (node) =>
    /^(DEL|S|STRIKE)$/.test(node.nodeName) ||
    STRUCK_OUT.test(`${node.getAttribute("style")} ${node.getAttribute("class")}`),
  (text) => text.replace(/\S.*\S|\S/g, "~~$&~~"),
);
rule("sup", (text, node) => {
  const before = node.previousSibling ?? node.parentNode?.previousSibling;
  const sign = textOf(before?.previousSibling).slice(-2);
  return superscript(sign + textOf(before), text, textOf(node.nextSibling).slice(0, 2));
});
rule("a", (text, node) => {
  const href = node.getAttribute("href")?.trim() ?? "";
  if (!text.trim() || /^(#|javascript:|data:|$)/i.test(href)) {
    return /^\W*[#¶§🔗]\W*$/u.test(text) ? "" : text;
  }
  const address = `(<${href.replace(/[<>|\s]/g, encodeURIComponent)}>)`;
  return text.includes("\n\n") ? `${text}\n\n[→]${address}\n\n` : `[${oneLine(text)}]${address}`;
});
rule(["h1", "h2", "h3", "h4", "h5", "h6"], (text, node) => {
  const id = node.id || node.querySelector("[id]")?.id;
  const anchor = id ? ` {#${encodeURIComponent(id)}}` : "";
  return `\n\n${"#".repeat(Number(node.nodeName[1]))} ${oneLine(text)}${anchor}\n\n`;
});

/** Each cell's Markdown, kept as Turndown converts it until its table is written. */
const cells = new WeakMap<Node, string>();
rule(["td", "th", "caption"], (text, node) => {
  cells.set(node, oneLine(text));
  return `\n\n${text}\n\n`;
});
rule("table", (text, node) =>
  isDataTable(node) ? tableOf(node as HTMLTableElement, (cell) => cells.get(cell) ?? "") : text,
);

export function readHtml(html: string): Page {
  const document = createDocument(html, true);
  const { title, body } = document;
  const url = document.querySelector("link[rel=canonical]")?.getAttribute("href") ?? undefined;
  const panels = all(body, "[aria-controls]").map((each) => each.getAttribute("aria-controls"));
  const footer = document.createElement("div");
  prune(body, footer, new Set(panels));

  for (const link of all(footer, "a").filter(isNavigation)) {
    link.remove();
  }
  return { title, url, markdown: turndown.turndown(body), footer: turndown.turndown(footer) };
}
