// Writes values as YAML. The text of `yamlLines` loads as the value that it was made from.
import { stringifyJson } from "callgate";
import { element } from "./dom.js";

/** A list or a map that fits in this many characters, with its indent, stays on one line. */
const WIDTH = 46;

const RESERVED = /^(true|false|null)$/i;
const WORD = /^\p{L}[\p{L}\d_. ]*$/u;
const SENTENCE = /^\p{L}(?!.*(: | #))[^\p{C}\u00a0\u2028\u2029]*[^\s:\p{C}]$/u;

const isScalar = (value: unknown) => typeof value !== "object" || value === null;

/** Text goes without quotes where it matches `plain`, since YAML then reads it as it is. */
function scalar(value: unknown, plain: RegExp): string {
  const isPlain =
    typeof value === "string" &&
    value === value.trim() &&
    plain.test(value) &&
    !RESERVED.test(value);
  return isPlain ? value : stringifyJson(value);
}

const membersOf = (value: unknown) =>
  Object.entries(Object(value)).filter(([, member]) => member !== undefined);

/** On one line. Whatever is nested more than `depth` deep is left out, and shown as "…". */
export function inline(value: unknown, depth = Number.POSITIVE_INFINITY): string {
  if (isScalar(value)) {
    return scalar(value, WORD);
  }
  const isList = Array.isArray(value);
  const members = membersOf(value).map(
    ([key, member]) => (isList ? "" : `${inline(key)}: `) + inline(member, depth - 1),
  );
  const text = depth > 0 ? members.join(", ") : "…";
  return isList ? `[${text}]` : `{${text}}`;
}

/** One element for each line, so that a long one can wrap under its own indent. */
export function yamlLines(value: object, indent = "", opening = indent): HTMLElement[] {
  return membersOf(value).flatMap(([key, member], index) => {
    const start = index === 0 ? opening : indent;
    const label = Array.isArray(value) ? "-" : `${inline(key)}:`;
    const text = isScalar(member) ? scalar(member, SENTENCE) : inline(member);
    const fits = isScalar(member) || text.length <= Math.max(2, WIDTH - `${start}${label}`.length);
    if (!fits && label === "-") {
      return yamlLines(member as object, `${indent}  `, `${start}- `);
    }
    const line = element("span", "line", start, element("span", "literal", label));
    line.append(fits ? ` ${text}\n` : "\n");
    line.style.setProperty("--indent", `${indent.length + 2}ch`);
    return fits ? [line] : [line, ...yamlLines(member as object, `${indent}  `)];
  });
}
