// A JSON or YAML file, and the gate of one that is a manifest.
import { ManifestError } from "../../../core/errors.js";
import type { Gate } from "../../../core/gate.js";
import { parseJson } from "../../../core/json.js";
import type { LoadOptions } from "../../../core/load.js";
import type { Problem } from "../../../core/types.js";
import { joinedGate } from "../code-tools.js";
import type { EndpointOptions } from "../options.js";
import { withEnvironment } from "./environment.js";
import { listPlaced, type PlacedProblem, PlacedText } from "./places.js";
import { readText } from "./text.js";

export { describePlace, isJsonFile, listPlaced, type Place, type PlacedProblem } from "./places.js";

export class Source extends PlacedText {
  /** For a manifest: the tools declared in code, which follow its own, and their module. */
  code: { file: string; tools: NonNullable<EndpointOptions["tools"]> } | undefined;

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

  /** Code has no lines to point at, so the message names the tool. */
  protected override locate(problem: Problem) {
    const [, index, rest] = /^\/tools\/(\d+)(.*)/s.exec(problem.path) ?? [];
    if (!this.code?.tools.length || index === undefined) {
      return super.locate(problem);
    }
    const own = Object(parseJson(this.json)).tools?.length ?? 0;
    const tool = this.code.tools[Number(index) - own];
    const subject = `In "${tool?.name ?? tool?.builtin}"${rest ? `, at ${rest}` : ""}`;
    return tool
      ? { file: this.code.file, line: 1, column: 1, message: `${subject}: ${problem.message}` }
      : super.locate(problem);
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
