// Reads the manual, so that tests can run what it prints.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { marked } from "marked";
import { root } from "../../scripts/lib/shell.js";

/** The Markdown tokens of one type, at any depth, in a page such as "docs/reference/server.md". */
export function tokensOf(page, type) {
  const tokens = [];
  marked.walkTokens(marked.lexer(readFileSync(join(root, page), "utf8")), (token) => {
    if (token.type === type) {
      tokens.push(token);
    }
  });
  return tokens;
}

/** The first code block of a page that holds `marker`. */
export function example(page, marker) {
  const block = tokensOf(page, "code").find(({ text }) => text.includes(marker));
  if (!block) {
    throw new Error(`${page} has no example with ${marker}`);
  }
  return `${block.text}\n`;
}
