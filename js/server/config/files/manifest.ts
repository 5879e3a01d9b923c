import { fileURLToPath } from "node:url";
import { parseJson } from "../../../core/json.js";
import type { LoadOptions } from "../../../core/load.js";
import type { Manifest } from "../../../core/manifest.js";
import { refuseUnknownKeys } from "../../../core/options.js";
import type { EndpointOptions } from "../options.js";

/**
 * Reads and checks a manifest: JSON if the file's name ends in .json, else YAML. It rejects with a
 * `ManifestError` whose problems also have `file`, `line` and `column`. If its rules name tools that
 * are declared in code, give those as `tools`.
 *
 * @example
 * const endpoint = await createEndpoint({ manifest: await readManifest("callgate.yaml") });
 */
export async function readManifest(
  file: string | URL,
  options: LoadOptions & Pick<EndpointOptions, "tools"> = {},
): Promise<Manifest> {
  refuseUnknownKeys("the options of readManifest", options, ["wasm", "tools"]);
  // Imported here, so that a site with no manifest file never loads the YAML parser.
  const { gateOf, Source } = await import("./source.js");
  const source = await Source.readManifest(file instanceof URL ? fileURLToPath(file) : file);
  source.code = { file: source.file, tools: options.tools ?? [] };
  (await gateOf(source, { wasm: options.wasm })).dispose();
  return parseJson(source.json) as Manifest;
}
