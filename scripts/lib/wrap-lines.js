// Node prints the whole line on which an uncaught error was thrown, and a minified file is one line.

const WIDTH = 300;
const BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/** A segment of a source map begins with its column, less that of the segment before it. */
const COLUMN = /^[g-z\d+/]*[A-Za-f]/;

/**
 * @param {string} segment
 * @returns {number}
 */
function columnsMoved(segment) {
  const digits = [...(COLUMN.exec(segment)?.[0] ?? "")];
  return digits.reduceRight((value, digit) => value * 32 + (BASE64.indexOf(digit) % 32), 0) / 2;
}

/**
 * Breaks long lines between statements, and keeps the source map true. The map's segments start
 * where tokens do, so no break falls inside a string.
 * @param {string} code
 * @param {string} mappings
 * @returns {{ code: string, mappings: string }}
 */
export function wrapLines(code, mappings) {
  const segmentsByLine = mappings.split(";");
  const wrapped = code.split("\n").flatMap((text, line) => {
    const pieces = [];
    /** @type {string[]} */
    let segments = [];
    let start = 0;
    let column = 0;
    for (const segment of (segmentsByLine[line] ?? "").split(",")) {
      column += columnsMoved(segment);
      if (column - start > WIDTH && text[column - 1] === ";") {
        pieces.push({ text: text.slice(start, column), segments });
        segments = [segment.replace(COLUMN, "A")];
        start = column;
      } else {
        segments.push(segment);
      }
    }
    return [...pieces, { text: text.slice(start), segments }];
  });
  return {
    code: wrapped.map(({ text }) => text).join("\n"),
    mappings: wrapped.map(({ segments }) => segments.join(",")).join(";"),
  };
}
