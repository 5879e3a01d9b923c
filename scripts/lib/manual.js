// The manual as web pages, which the static demo carries so that it links to no other host.
import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { Marked } from "marked";
import { root } from "./shell.js";

/**
 * A browser would download a source file rather than show it, unless it is named as text.
 * @param {string} path
 * @returns {string}
 */
function publishedName(path) {
  return /\.(md|png|svg)$/.test(path) ? path.replace(/\.md$/, ".html") : `${path}.txt`;
}

/**
 * @param {string} path of a Markdown file, from the project's root
 * @param {Set<string>} linked gains the files that the page links to
 * @returns {string}
 */
function render(path, linked) {
  const marked = new Marked({
    walkTokens(token) {
      if ((token.type === "link" || token.type === "image") && !/^(\w+:|#)/.test(token.href)) {
        const [file = ""] = token.href.split("#");
        const target = posix.join(dirname(path), file);
        if (statSync(join(root, target), { throwIfNoEntry: false })?.isFile()) {
          linked.add(target);
          token.href = publishedName(file) + token.href.slice(file.length);
        } else {
          // A folder has no page, so only the link's words are kept.
          token.type = "text";
        }
      }
    },
    renderer: {
      heading({ tokens, text, depth }) {
        // The anchors are GitHub's, which the manual's own links use.
        const id = text
          .toLowerCase()
          .replace(/[^\p{L}\d _-]/gu, "")
          .replaceAll(" ", "-");
        return `<h${depth} id="${id}">${this.parser.parseInline(tokens)}</h${depth}>\n`;
      },
    },
  });
  const body = marked.parse(readFileSync(join(root, path), "utf8"), { async: false });
  const title = /<h1 .*/.exec(body)?.[0].replace(/<.*?>/g, "") ?? "callgate";
  const home = "../".repeat(path.split("/").length);
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<link rel="icon" href="${home}icon.svg">
<link rel="stylesheet" href="${home}style.css">
<header class="bar">
  <span class="brand"><img src="${home}icon.svg" alt="" width="28" height="28">callgate</span>
  <a href="${home}index.html">Demo</a>
  <a href="${home}manual/README.html">Manual</a>
</header>
<main class="manual">${body}</main>
</html>
`;
}

/**
 * Writes the README, and every file that its links lead to, into `folder`.
 * @param {string} folder
 * @returns {void}
 */
export function buildManual(folder) {
  const files = new Set(["README.md"]);
  for (const path of files) {
    const target = join(folder, publishedName(path));
    const content = path.endsWith(".md") ? render(path, files) : readFileSync(join(root, path));
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, content);
  }
}
