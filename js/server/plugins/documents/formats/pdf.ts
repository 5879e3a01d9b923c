// A PDF as Markdown. It only places text on pages, so headings, paragraphs and the columns of a
// table are told from sizes and gaps.
import { extractTextItems, getDocumentProxy, type StructuredTextItem } from "unpdf";
import { DOCUMENT_LIMITS } from "../limits.js";
import { escapeMarkdown, type Page, superscript } from "./page.js";

const BULLET = /^([•▪◦●—\p{Co}]|\d\d?[.)])$/u;

interface Line {
  /** More than one if wide gaps part the text. */
  cells: string[];
  size: number;
  y: number;
  right: number;
  page: number;
}

function linesOf(items: StructuredTextItem[], page: number): Line[] {
  const lines: Line[] = [];
  for (const [at, { str, x, y, width, fontSize }] of items.entries()) {
    const [line, size] = [lines.at(-1), Math.round(fontSize * 2) / 2];
    if (!str.trim()) {
      continue;
    }
    if (!line || Math.abs(y - line.y) > 0.7 * Math.max(size, line.size)) {
      lines.push({ cells: [str], size, y, right: x + width, page });
      continue;
    }
    const gap = (x - line.right) / line.size;
    const isNewCell = gap > 1.1 && !BULLET.test(`${line.cells.at(-1)}`);
    const before = isNewCell ? "" : (line.cells.pop() as string);
    const isRaised = size < line.size && y > line.y + 0.2 * line.size;
    const after = items.slice(at + 1, at + 3).map((item) => item.str);
    const text = isRaised ? superscript(before, str, after.join("").slice(0, 2)) : str;
    line.cells.push(before && gap > 0.12 ? `${before} ${text}` : before + text);
    line.right = x + width;
  }
  return lines;
}

/** Leaves out page numbers, and all but the first of a line that tops or ends several pages. */
function withoutMargins(pages: Line[][]): Line[] {
  const seen = new Set<string>();
  return pages.flatMap((lines, page) =>
    lines.filter(({ cells, y }, at) => {
      const text = cells.join().replace(new RegExp(`\\b${page + 1}\\b`), "#");
      const isMargin = at === 0 || at === lines.length - 1;
      const key = `${Math.round(y)} ${text}`;
      return (
        !isMargin ||
        cells.length > 1 ||
        (/\D/.test(text.replace("#", "")) && !seen.has(key) && seen.add(key))
      );
    }),
  );
}

function markdownOf(lines: Line[]): string {
  const lengths = new Map<number, number>();
  for (const { size, cells } of lines) {
    lengths.set(size, (lengths.get(size) ?? 0) + cells.join().length);
  }
  const [body = 0] = [...lengths].sort((a, b) => b[1] - a[1])[0] ?? [];
  const headingSizes = [...lengths.keys()]
    .filter((size) => size > body * 1.1)
    .sort((a, b) => b - a);

  const margin = lines.reduce((most, { right }) => Math.max(most, right), 0);
  const blocks: { text: string; first: Line }[] = [];
  for (const [at, line] of lines.entries()) {
    const [block, above] = [blocks.at(-1), lines[at - 1] ?? line];
    const text = line.cells.map((cell) => escapeMarkdown(cell.trim())).join(" | ");
    const drop = (above.y - line.y) / line.size;
    const isNear = above.size === line.size && drop > 0 && drop < 1.7;
    if (block && line.cells.length > 1 && block.first.cells.length === line.cells.length) {
      block.text += `\n| ${text}`;
    } else if (block && isNear && line.cells.length + above.cells.length === 2) {
      const isHyphenated = /\p{Ll}-$/u.test(`${above.cells[0]}`);
      const isBreak =
        BULLET.test(text.charAt(0)) || (above.right < margin / 3 && line.size <= body);
      block.text += isHyphenated ? text : `${isBreak ? "\n" : " "}${text}`;
    } else {
      blocks.push({ text, first: line });
    }
  }
  return blocks
    .map(({ text, first: { size, cells, page } }) => {
      const level = Math.min(headingSizes.indexOf(size) + 1, 6);
      if (cells.length > 1 && text.includes("\n")) {
        return `| ${text.replace("\n", `\n${"|-".repeat(cells.length)}\n`)}`;
      }
      const isHeading = level > 0 && text.length < DOCUMENT_LIMITS.titleLength;
      return isHeading ? `${"#".repeat(level)} ${text} {#page=${page + 1}}` : text;
    })
    .join("\n\n");
}

export async function readPdf(bytes: Uint8Array): Promise<Page> {
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 }).catch((cause) => {
    const isEncrypted = cause.name === "PasswordException";
    throw isEncrypted ? new Error("It is encrypted. Save it without a password.") : cause;
  });
  try {
    if (pdf.numPages > DOCUMENT_LIMITS.pdfPages) {
      throw new Error(`Expected at most ${DOCUMENT_LIMITS.pdfPages} pages, not ${pdf.numPages}.`);
    }
    const { items } = await extractTextItems(pdf);
    return { markdown: markdownOf(withoutMargins(items.map(linesOf))) };
  } finally {
    await pdf.loadingTask.destroy();
  }
}
