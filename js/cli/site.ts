// What a command knows of a site: its manifest, with the tools and handlers of the owner's modules.
import type { Gate } from "../core/gate.js";
import { parseJson, stringifyJson } from "../core/json.js";
import type { Manifest } from "../core/manifest.js";
import { refuseSchemaObjects } from "../server/config/code-tools.js";
import { gateOf, Source } from "../server/config/files/source.js";
import type { EndpointOptions } from "../server/config/options.js";
import type { Values } from "./command.js";
import type { SITE_FLAGS } from "./flags.js";
import {
  documentsOf,
  importHandlers,
  importObject,
  importOptions,
  loadEnvironment,
} from "./serve/settings.js";

export interface Site {
  gate: Gate;
  /** Gives the places of problems in the gate's manifest. */
  source: Source;
  /** As `createEndpoint` would take them. */
  options: EndpointOptions & { manifest: Manifest; tools: CodeTools };
}

type CodeTools = NonNullable<EndpointOptions["tools"]>;

const MODULE = /\.[cm]?[jt]s$/i;

/** A module has no lines to point at, so the tools of its manifest are placed as code is. */
function sourceOfModule(file: string, { manifest = { tools: [] }, tools = [] }: EndpointOptions) {
  refuseSchemaObjects(manifest);
  const written = (
    typeof manifest === "string" ? parseJson(manifest.trim()) : manifest
  ) as Manifest;
  const source = new Source(file, stringifyJson({ ...written, tools: [] }));
  source.code = { file, tools: [...(written.tools ?? []), ...tools] as CodeTools };
  return { source, written };
}

/** `file` is a manifest, or a module that exports options of `createEndpoint`. */
export async function readSite(file: string, values: Values<typeof SITE_FLAGS>): Promise<Site> {
  if (values.env !== undefined) {
    await loadEnvironment(values.env);
  }
  const isModule = MODULE.test(file);
  const configured: EndpointOptions = {
    ...(await importOptions(values.config)),
    ...(isModule && (await importObject(file))),
  };
  if (isModule && !configured.manifest && !configured.tools) {
    throw new Error(`Expected ${file} to export "manifest", "tools" or both.`);
  }
  const { tools = [] } = configured;
  const { source, written } = isModule
    ? sourceOfModule(file, configured)
    : { source: await Source.readManifest(file), written: undefined };
  source.code ??= { file: values.config ?? file, tools };

  const gate = await gateOf(source);
  const options = {
    ...configured,
    manifest: written ?? (parseJson(source.json) as Manifest),
    tools,
    handlers: { ...configured.handlers, ...(await importHandlers(values.handlers)) },
    documents: documentsOf(configured, file, values.documents),
  };
  return { gate, source, options };
}
