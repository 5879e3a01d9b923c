// The texts and numbers in a value, each with what its key says that it is. An id of 7 is also a
// quantity of 7 and the id of room 7, and only their keys tell them apart.
import { isObject } from "../../server/config/check.js";

export type Scalar = string | number | bigint;

export type Path = (string | number)[];

export interface Leaf {
  value: Scalar;
  /** The same for `42` and `"42"`, and for an email in either case. */
  text: string;
  /** Where it is. A position, or a key that looks like an id, is a step into a list. */
  path: Path;
  /** What it is or identifies, in singular words: `["order"]` for `orderId` and `orders[0].id`. */
  name: string[];
  /** Its key ends in a word such as `id` or `email`. */
  isId: boolean;
  /** Its key says that it is an amount or a count. */
  isMeasure: boolean;
  /** The name of the innermost list or keyed map that it is in. */
  list?: string[] | undefined;
  /** It is a map's key, and `path` leads to that key's value. */
  isKey?: true;
}

export const ID_WORD =
  /^(id|uid|uuid|key|sub|no|nr|num|number|ref|reference|code|e?mail|phone|username|login)$/;
const MEASURE_WORD = new RegExp(
  "^(amount|sum|net|gross|credit|deposit|discount|total|subtotal|price|cost|fee|tax|balance|due|paid|quantity|qty|count|stock|capacity|" +
    "left|remaining|available|limit|max|min|age|size|weight|duration|year|rate|percent|level|tier)$",
);
const PLURAL = /(?<![su])s$/;
const DATA_KEY = /^\d|\d\d|[-_#]\d|@/;

export function wordsOf(key: string): string[] {
  const words = key.match(/\p{Lu}?\p{Ll}+|\p{Lu}+s?(?!\p{Ll})/gu) ?? [];
  return words.map((word) =>
    word
      .toLowerCase()
      .replace(/ies$/, "y")
      .replace(/(?<=ss|x|ch)es$/, "")
      .replace(PLURAL, ""),
  );
}

export const isNumeric = ({ text }: Leaf) => /^-?(0|[1-9]\d*)(\.\d+)?$/.test(text);

/** With fewer digits than this, a number often equals others by chance. */
export const DISTINCT_DIGITS = 3;

export const isSmall = (leaf: Leaf) => isNumeric(leaf) && leaf.text.length < DISTINCT_DIGITS;

export const isEmail = ({ text }: Leaf) => /^[^\s@]+@[^\s@]+$/.test(text);

const isItem = (step: Path[number]) => typeof step === "number" || DATA_KEY.test(step);

/** Which step of a leaf's path enters its innermost list or keyed map, or -1. */
export const itemStepOf = ({ isKey, path }: Leaf) =>
  isKey ? path.length - 1 : path.findLastIndex(isItem);

export const shareWord = (left: string[], right: string[]) =>
  left.some((word) => right.includes(word));

type Place = Omit<Leaf, "value" | "text">;

function placeIn(parent: Place, step: Path[number]): Place {
  const path = [...parent.path, step];
  if (typeof step === "number" || isItem(step)) {
    return { ...parent, path, isMeasure: false, list: parent.name };
  }
  const words = wordsOf(step.replace(/(?<=mail)_?address$/i, ""));
  const name = words.slice(0, words.findLastIndex((word) => !ID_WORD.test(word)) + 1);
  const isId = name.length < words.length;
  const isMeasure =
    !isId && (MEASURE_WORD.test(name.at(-1) ?? "") || name.includes("per") || PLURAL.test(step));
  return { path, name: name.length > 0 ? name : parent.name, isId, isMeasure, list: parent.list };
}

/** A copy of `value` with each text, number and key as `change` gives it. `name` names the whole. */
export function mapLeaves<Value>(
  value: Value,
  change: (leaf: Leaf) => Scalar,
  name: string[] = [],
) {
  function leafAt(place: Place, found: Scalar): Leaf {
    const leaf = { ...place, value: found, text: String(found).toLowerCase() };
    return { ...leaf, isMeasure: place.isMeasure && isNumeric(leaf) };
  }
  function copy(found: unknown, place: Place): unknown {
    if (Array.isArray(found)) {
      return found.map((item, index) => copy(item, placeIn(place, index)));
    }
    if (isObject(found)) {
      const members = Object.entries(found).map(([key, member]) => {
        const inner = placeIn(place, key);
        const keyed = { ...place, path: inner.path, isMeasure: false, list: place.name };
        return [String(change({ ...leafAt(keyed, key), isKey: true })), copy(member, inner)];
      });
      return Object.fromEntries(members);
    }
    const isScalar = ["string", "number", "bigint"].includes(typeof found) && found !== "";
    return isScalar ? change(leafAt(place, found as Scalar)) : found;
  }
  return copy(value, { path: [], name, isId: false, isMeasure: false }) as Value;
}

export function leavesOf(value: unknown, name: string[] = []): Leaf[] {
  const leaves: Leaf[] = [];
  const note = (leaf: Leaf) => {
    leaves.push(leaf);
    return leaf.value;
  };
  mapLeaves(value, note, name);
  return leaves;
}

/** The leaves that are values, and not keys. */
export function valuesOf(args: unknown, name: string[] = []): Leaf[] {
  return leavesOf(args, name).filter(({ isKey }) => !isKey);
}

export function valueAt(value: unknown, path: Path): unknown {
  return path.reduce((parent, step) => Object(parent)[step], value);
}

/** A copy of `value` with `replacement` at `path`. */
export function withValue<Value>(value: Value, [step, ...rest]: Path, replacement: unknown): Value {
  if (step === undefined) {
    return replacement as Value;
  }
  const inner = withValue(Object(value)[step], rest, replacement);
  return (
    Array.isArray(value) ? value.with(Number(step), inner) : { ...value, [step]: inner }
  ) as Value;
}

/** As a rule would write it after the name of the whole: `.lines[0].sku`. */
export function pathText(path: Path): string {
  const text = (step: Path[number]) =>
    typeof step === "number" ? `[${step}]` : /^\w+$/.test(step) ? `.${step}` : `['${step}']`;
  return path.map(text).join("");
}
