// How values and decisions look, in the live view and the playground alike.
import { stringifyJson } from "callgate";
import { element } from "./dom.js";

export type Tone = "good" | "bad" | "waiting" | "busy";

const LONGEST_TEXT = 2000;

export const badge = (tone: Tone, text: string) => element("span", `badge ${tone}`, text);

export const shorten = (text: string) =>
  text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text;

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

  const block = element("pre", "json");
  append(block, whole, kept, "");
  return block;
}
