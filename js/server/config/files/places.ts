// JSON or YAML text, as JSON text for the core, and the way back from a pointer to a line and column.
// The playground uses it too, so it imports nothing of Node.
import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  type Pair,
  type Scalar,
} from "yaml";
import { stepsOf } from "../../../core/pointer.js";
import type { Problem } from "../../../core/types.js";
import { parseYaml, yamlFaults, yamlToJson } from "./yaml.js";

export interface Place {
  file: string;
  /** Lines and columns are counted from 1. */
  line: number;
  column: number;
}

export type PlacedProblem = Problem & Place;

/** How the core's reader ends a message. */
const READER_PLACE = / \(line (\d+), column (\d+)\)\.$/;

/** How the core starts a message about an expression. It counts from the expression's start. */
const EXPRESSION_PLACE = /^At (?:line \d+, )?column \d+: (.)/;

/** By a scalar's style: what is written for one unit of its text. White space is left aside. */
const WRITTEN_UNIT: Record<string, RegExp> = {
  QUOTE_DOUBLE: /(\\[\sntr])|\\u....|\\x..|\\.|\S/g,
  QUOTE_SINGLE: /''|\S/g,
};

export function isJsonFile(file: string): boolean {
  return /\.json$/i.test(file);
}

export function describePlace({ file, line, column }: Place): string {
  return `${file}:${line}:${column}`;
}

/** One line for each problem, in the form that editors and terminals link to the place. */
export function listPlaced(problems: readonly PlacedProblem[]): string {
  return problems.map((problem) => `\n  ${describePlace(problem)}: ${problem.message}`).join("");
}

const resolved = (tree: Document, node: unknown) => (isAlias(node) ? node.resolve(tree) : node);

/** A map's own pair of that key, or else that of a map which it merges with `<<`. */
function pairOf(tree: Document, node: unknown, key: string): Pair | undefined {
  const pairs = isMap(node) ? node.items : [];
  const named = (name: string) =>
    pairs.find((pair) => isScalar(pair.key) && pair.key.source === name);
  const merged = resolved(tree, named("<<")?.value);
  const others = isSeq(merged) ? merged.items : merged ? [merged] : [];
  return (
    named(key) ?? others.map((other) => pairOf(tree, resolved(tree, other), key)).find(Boolean)
  );
}

/**
 * Where the unit at `index` of a scalar's value is written. Folding and indentation change only white
 * space, so the other units are counted in both.
 */
function offsetWithin(
  { value, type = "PLAIN", range }: Scalar,
  text: string,
  index: number,
): number {
  const [start = 0, end = 0] = range ?? [];
  const opening = type.startsWith("BLOCK")
    ? text.indexOf("\n", start) + 1
    : start + Number(type !== "PLAIN");
  const before = String(value).slice(0, index).replace(/\s/g, "").length;
  const written = text.slice(opening, end).matchAll(WRITTEN_UNIT[type] ?? /\S/g);
  const units = [...written].filter(([, isSpace]) => !isSpace);
  return opening + (units[before]?.index ?? text.slice(opening, end).trimEnd().length);
}

/** Where the key or item that `pointer` names starts, or else its nearest ancestor. */
function offsetOf(tree: Document, text: string, pointer: string, index?: number): number {
  let node: unknown = tree.contents;
  let start = node;
  for (const token of stepsOf(pointer)) {
    const parent = resolved(tree, node);
    const pair = pairOf(tree, parent, token);
    node = isSeq(parent) ? parent.items[Number(token)] : pair?.value;
    start = pair?.key ?? node ?? start;
  }
  const scalar = resolved(tree, node);
  return index !== undefined && isScalar(scalar)
    ? offsetWithin(scalar, text, index)
    : (isNode(start) && start.range?.[0]) || 0;
}

export class PlacedText {
  readonly file: string;
  /** A JSON file's own text, which the core has yet to judge, or what the YAML stands for. */
  json = "null";
  /** Why there is no `json`, if there is none. */
  readonly problems: PlacedProblem[] = [];
  readonly #text: string;
  #tree: Document | undefined;
  #lineStarts: number[] | undefined;

  /** A name that ends in .json means strict JSON. Any other means YAML. */
  constructor(file: string, text: string) {
    this.file = file;
    this.#text = text;
    if (isJsonFile(file)) {
      this.json = text;
      return;
    }
    this.#tree = parseYaml(text);
    const faults = yamlFaults(this.#tree, text);
    if (faults.length === 0) {
      try {
        this.json = yamlToJson(this.#tree);
      } catch (error) {
        faults.push({ offset: 0, message: `${(error as Error).message}.` });
      }
    }
    for (const { offset, message } of faults) {
      this.problems.push({ code: "malformed_yaml", path: "", message, ...this.#placeAt(offset) });
    }
  }

  /** With `start`, the place of that position in the text at `pointer`, such as an expression. */
  placeOf(pointer: string, start?: number): Place {
    this.#tree ??= parseYaml(this.#text);
    return this.#placeAt(offsetOf(this.#tree, this.#text, pointer, start));
  }

  /** Problems that point into `json`, with their places and in the order of the file. */
  place<Given extends Problem>(problems: readonly Given[]): (Given & Place)[] {
    const placed = problems.map((problem) => ({ ...problem, ...this.locate(problem) }));
    // An expression that tools share by an anchor is wrong in each of them, but is written once.
    const said = new Set<string>();
    const isNew = (problem: Given & Place) => {
      const { size } = said;
      return said.add(describePlace(problem) + problem.message).size > size;
    };
    return placed
      .filter((problem) => problem.start === undefined || isNew(problem))
      .sort((left, right) => left.line - right.line || left.column - right.column);
  }

  protected locate({ path, start, message }: Problem): Place & { message: string } {
    const [, line, column] = READER_PLACE.exec(message) ?? [];
    const place =
      line && isJsonFile(this.file)
        ? { file: this.file, line: Number(line), column: Number(column) }
        : this.placeOf(path, start);
    const said = message.replace(EXPRESSION_PLACE, (_, first: string) => first.toUpperCase());
    return { message: said.replace(READER_PLACE, "."), ...place };
  }

  #placeAt(offset: number): Place {
    this.#lineStarts ??= [0, ...Array.from(this.#text.matchAll(/\n/g), ({ index }) => index + 1)];
    const line = this.#lineStarts.findLastIndex((start) => start <= offset);
    const before = this.#text.slice(this.#lineStarts[line], offset);
    return { file: this.file, line: line + 1, column: [...before].length + 1 };
  }
}
