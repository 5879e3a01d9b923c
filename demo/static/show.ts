// How values and decisions look, in the live view and the playground alike.
import { stringifyJson } from "callgate";
import { type Child, element } from "./dom.js";
import { inline } from "./yaml.js";

export type Tone = "good" | "bad" | "waiting" | "busy";

const LONGEST_TEXT = 2000;
const LONGEST_VALUE = 300;

export const badge = (tone: Tone, text: string) => element("span", `badge ${tone}`, text);

export const shorten = (text: string, length = LONGEST_TEXT) =>
  text.length > length ? `${text.slice(0, length)}…` : text;

export type Row = [name: string, text: string];

/** A name and the start of its value, for each look-up or `let` value behind a verdict. */
export function showValues(label: string, rows: Row[]): Child {
  const items = rows.flatMap(([name, text]) => [
    element("dt", "", shorten(name, LONGEST_VALUE)),
    element("dd", "", shorten(text, LONGEST_VALUE)),
  ]);
  return rows.length > 0 && labelled(label, element("dl", "code values", ...items));
}

/** A look-up as a rule would write it. */
export const lookupName = (tool: string, args: object) => `${tool}(${inline(args)})`;

export function labelled(label: string, content: HTMLElement): HTMLElement {
  return element("div", "", element("p", "caption", label), content);
}

interface JsonOptions {
  /** The members that this lacks are struck out. */
  kept?: unknown;
  /** A value that fits in this many characters, with its indent, stays on one line. */
  width?: number;
}

/** `whole` as coloured JSON. */
export function showJson(whole: unknown, { kept = whole, width = 36 }: JsonOptions = {}) {
  function append(parent: HTMLElement, value: unknown, keptValue: unknown, indent: string): void {
    const text = stringifyJson(value);
    if (typeof value !== "object" || value === null) {
      parent.append(element("span", typeof value === "string" ? "string" : "literal", text));
      return;
    }
    const isList = Array.isArray(value);
    const isShort = text.length <= Math.max(2, width - indent.length);
    const keptMembers = new Map(Object.entries(keptValue ?? {}));

    parent.append(isList ? "[" : "{");
    for (const [position, [key, content]] of Object.entries(value).entries()) {
      const isKept = keptMembers.has(key);
      const member = element(isKept ? "span" : "del", "", !isList && `${JSON.stringify(key)}: `);
      append(member, content, isKept ? keptMembers.get(key) : content, `${indent}  `);
      parent.append(position > 0 ? ", " : "", isShort ? "" : `\n${indent}  `, member);
    }
    parent.append(isShort ? "" : `\n${indent}`, isList ? "]" : "}");
  }

  const block = element("pre", "code");
  append(block, whole, kept, "");
  return block;
}
