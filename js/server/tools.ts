// Tools declared in code, and the manifest that they join.
import { parseJson } from "../core/json.js";
import type { JsonSchema, Manifest, ManifestSource, ToolPolicy } from "../core/manifest.js";
import type { EndpointOptions, HandlerContext } from "./options.js";
import { expectOption, isObject } from "./settings.js";

interface Issue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

type Validated<Output> =
  { readonly value: Output; readonly issues?: undefined } | { readonly issues: readonly Issue[] };

/** What is used of a Standard JSON Schema source, such as a zod or ArkType schema. */
export interface StandardSchema<Output = unknown> {
  readonly "~standard": {
    readonly types?: { readonly output: Output } | undefined;
    readonly jsonSchema: { input(options: { target: "draft-2020-12" }): Record<string, unknown> };
    readonly validate?: (value: unknown) => Validated<Output> | Promise<Validated<Output>>;
  };
}

// biome-ignore lint/suspicious/noExplicitAny: plain JSON Schema tells the compiler nothing
type ArgumentsOf<Schema> = Schema extends StandardSchema<infer Output> ? Output : any;

/** A tool and the function that runs it. Any key of a manifest's tool may be added. */
export interface CodeTool<Schema = StandardSchema | JsonSchema> extends Omit<ToolPolicy, "run"> {
  name: string;
  description: string;
  inputSchema: Schema;
  execute(args: ArgumentsOf<Schema>, context: HandlerContext): unknown;
}

/**
 * Gives `execute` the type of the schema's output.
 *
 * @example
 * defineTool({
 *   name: "check_stock",
 *   description: "Say how many units of a product are in stock.",
 *   effect: "read",
 *   inputSchema: z.object({ sku: z.string() }),
 *   execute: ({ sku }) => stock.get(sku),
 * });
 */
export function defineTool<Schema extends StandardSchema | JsonSchema>(
  tool: CodeTool<Schema>,
): CodeTool<Schema> {
  return tool;
}

export function standardOf(schema: unknown): StandardSchema["~standard"] | undefined {
  return (schema as Partial<StandardSchema> | null | undefined)?.["~standard"];
}

function jsonSchemaOf(tool: CodeTool): unknown {
  const standard = standardOf(tool.inputSchema);
  if (!standard) {
    return tool.inputSchema;
  }
  const subject = `The inputSchema of "${tool.name}"`;
  if (!standard.jsonSchema) {
    throw new TypeError(`${subject} does not implement Standard JSON Schema, as zod 4.2 does.`);
  }
  try {
    return standard.jsonSchema.input({ target: "draft-2020-12" });
  } catch (cause) {
    throw new TypeError(`${subject} has no JSON Schema: ${(cause as Error).message}`, { cause });
  }
}

/** `manifest`, which is known to load if it is given, followed by the tools declared in code. */
export function withCodeTools(
  manifest: ManifestSource | undefined,
  tools: NonNullable<EndpointOptions["tools"]>,
): ManifestSource {
  const declared = tools.map((tool, index) => {
    expectOption(isObject(tool), `tools[${index}]`, "an object");
    const { execute: _execute, ...declaration } = tool;
    return { ...declaration, inputSchema: jsonSchemaOf(tool) };
  });
  // Trimming drops a byte order mark.
  const base = (typeof manifest === "string" ? parseJson(manifest.trim()) : manifest) as Manifest;
  return { ...base, tools: [...(base?.tools ?? []), ...declared] };
}
