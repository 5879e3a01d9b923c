import { fileURLToPath } from "node:url";
import { ManifestError } from "../../../core/errors.js";
import { createGate, type Gate } from "../../../core/gate.js";
import { parseJson } from "../../../core/json.js";
import type { LoadOptions } from "../../../core/load.js";
import type { Manifest } from "../../../core/manifest.js";
import { refuseUnknownKeys } from "../../../core/options.js";
import { listPlaced, type PlacedProblem, Source } from "./source.js";

function refusal(problems: PlacedProblem[]): ManifestError {
  return new ManifestError(problems, `The manifest cannot be loaded:${listPlaced(problems)}`);
}

/** Rejects with a `ManifestError` whose problems have their places in the file. */
export async function gateOf(source: Source, options: LoadOptions = {}): Promise<Gate> {
  if (source.problems.length > 0) {
    throw refusal(source.problems);
  }
  try {
    return await createGate(source.json, options);
  } catch (error) {
    throw error instanceof ManifestError ? refusal(source.place(error.problems)) : error;
  }
}

/**
 * Reads and checks a manifest: JSON if the file's name ends in .json, else YAML. It rejects with a
 * `ManifestError` whose problems also have `file`, `line` and `column`.
 *
 * @example
 * const endpoint = await createEndpoint({ manifest: await readManifest("callgate.yaml") });
 */
export async function readManifest(
  file: string | URL,
  options: LoadOptions = {},
): Promise<Manifest> {
  refuseUnknownKeys("the options of readManifest", options, ["wasm"]);
  const source = await Source.read(file instanceof URL ? fileURLToPath(file) : file);
  (await gateOf(source, options)).dispose();
  return parseJson(source.json) as Manifest;
}
