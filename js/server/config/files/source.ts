// A JSON or YAML file, as JSON text for the core, and the way back from a pointer to a line.

import { type Document, isAlias, isMap, isNode, isScalar, isSeq } from "yaml";
import { ManifestError } from "../../../core/errors.js";
import type { Gate } from "../../../core/gate.js";
import { parseJson } from "../../../core/json.js";
import type { LoadOptions } from "../../../core/load.js";
import { stepsOf } from "../../../core/pointer.js";
import type { Problem } from "../../../core/types.js";
import { joinedGate } from "../code-tools.js";
import type { EndpointOptions } from "../options.js";
import { withEnvironment } from "./environment.js";
import { readText } from "./text.js";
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

/** Where the key or item that `pointer` names starts, or else its nearest ancestor. */
function offsetOf(tree: Document, pointer: string): number {
  let node: unknown = tree.contents;
  let start = node;
  for (const token of stepsOf(pointer)) {
    const parent = isAlias(node) ? node.resolve(tree) : node;
    const pair = isMap(parent)
      ? parent.items.find(({ key }) => isScalar(key) && key.value === token)
      : undefined;
    node = isSeq(parent) ? parent.items[Number(token)] : pair?.value;
    start = pair?.key ?? node ?? start;
  }
  return (isNode(start) && start.range?.[0]) || 0;
}

export class Source {
  readonly file: string;
  /** A JSON file's own text, which the core has yet to judge, or what the YAML stands for. */
  json = "null";
  /** Why there is no `json`, if there is none. */
  readonly problems: PlacedProblem[] = [];
  /** For a manifest: the tools declared in code, which follow its own, and their module. */
  code: { file: string; tools: NonNullable<EndpointOptions["tools"]> } | undefined;
  readonly #text: string;
  #tree: Document | undefined;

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

  static async read(file: string): Promise<Source> {
    return new Source(file, await readText(file));
  }

  /** A manifest's file, with `${NAME}` in its addresses filled from the environment. */
  static async readManifest(file: string): Promise<Source> {
    const source = await Source.read(file);
    const unset: Problem[] = [];
    source.json = withEnvironment(source.json, unset);
    source.problems.push(...source.place(unset));
    return source;
  }

  placeOf(pointer: string): Place {
    this.#tree ??= parseYaml(this.#text);
    return this.#placeAt(offsetOf(this.#tree, pointer));
  }

  /** Problems that point into `json`, with their places and in the order of the file. */
  place<Given extends Problem>(problems: readonly Given[]): (Given & Place)[] {
    const placed = problems.map((problem) => {
      const [, line, column] = READER_PLACE.exec(problem.message) ?? [];
      const place =
        line && isJsonFile(this.file)
          ? { file: this.file, line: Number(line), column: Number(column) }
          : this.placeOf(problem.path);
      const message = problem.message.replace(READER_PLACE, ".");
      return { ...problem, message, ...place, ...this.#inCode(problem) };
    });
    return placed.sort((left, right) => left.line - right.line || left.column - right.column);
  }

  /** Code has no lines to point at, so the message names the tool. */
  #inCode({ path, message }: Problem): (Place & { message: string }) | undefined {
    const [, index, rest] = /^\/tools\/(\d+)(.*)/s.exec(path) ?? [];
    if (!this.code?.tools.length || index === undefined) {
      return undefined;
    }
    const own = Object(parseJson(this.json)).tools?.length ?? 0;
    const tool = this.code.tools[Number(index) - own];
    const subject = `In "${tool?.name ?? tool?.builtin}"${rest ? `, at ${rest}` : ""}`;
    return tool && { file: this.code.file, line: 1, column: 1, message: `${subject}: ${message}` };
  }

  #placeAt(offset: number): Place {
    const lines = this.#text.slice(0, offset).split("\n");
    return { file: this.file, line: lines.length, column: [...(lines.at(-1) ?? "")].length + 1 };
  }
}

function refusal(problems: PlacedProblem[]): ManifestError {
  return new ManifestError(problems, `The manifest cannot be loaded:${listPlaced(problems)}`);
}

/** Rejects with a `ManifestError` whose problems have their places in the file. */
export async function gateOf(source: Source, options: LoadOptions = {}): Promise<Gate> {
  if (source.problems.length > 0) {
    throw refusal(source.problems);
  }
  try {
    return await joinedGate(source.json, source.code?.tools, options);
  } catch (error) {
    throw error instanceof ManifestError ? refusal(source.place(error.problems)) : error;
  }
}
