// Tools declared in code, and the manifest that they join.
import { ManifestError } from "../../core/errors.js";
import { createGate, type Gate } from "../../core/gate.js";
import { parseJson } from "../../core/json.js";
import type { LoadOptions } from "../../core/load.js";
import type { Manifest, ManifestSource } from "../../core/manifest.js";
import { expectOption, isObject } from "./check.js";
import type {
  CodeBuiltin,
  CodeTool,
  EndpointOptions,
  StandardSchema,
  ToolSchema,
} from "./options.js";

/**
 * Gives `execute` the type of the schema's output, for a tool written outside `createEndpoint`.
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
export function defineTool<Schema extends ToolSchema>(tool: CodeTool<Schema>): CodeTool<Schema> {
  return tool;
}

export function standardOf(schema: unknown): StandardSchema["~standard"] | undefined {
  return (schema as Partial<StandardSchema> | null | undefined)?.["~standard"];
}

/**
 * Whether this is a library's schema object. The JSON Schema that zod writes is not one, though it
 * has a hidden `~standard`.
 */
function isLibraryObject(schema: unknown): boolean {
  const isPlain = Object.getPrototypeOf(schema ?? {}) === Object.prototype;
  return isPlain ? Object.keys(schema ?? {}).includes("~standard") : Boolean(standardOf(schema));
}

/** Read as JSON Schema, a library's object is unknown keywords, and would let anything through. */
function holdsSchemaObject(schema: unknown): boolean {
  const members = [schema, Object(schema).properties].flatMap((part) => Object.values(part ?? {}));
  return members.some(isLibraryObject);
}

/** A manifest is only JSON, so a schema object in one would lose its refinements. */
export function refuseSchemaObjects(manifest: ManifestSource): void {
  const { tools, userSchema } = Object(manifest);
  const hasObject = (schema: unknown) => isLibraryObject(schema) || holdsSchemaObject(schema);
  if (hasObject(userSchema)) {
    throw new TypeError(
      "The userSchema is a schema object. Give its JSON Schema: z.toJSONSchema().",
    );
  }
  for (const { name, inputSchema, outputSchema } of Array.isArray(tools) ? tools.map(Object) : []) {
    if (hasObject(inputSchema) || hasObject(outputSchema)) {
      throw new TypeError(
        `"${name}" has a schema object, so declare it in \`tools\`, not \`manifest\`.`,
      );
    }
  }
}

/** A result is not parsed, so it too is described by what its schema takes as input. */
function jsonSchemaOf(tool: CodeTool | CodeBuiltin, key: "inputSchema" | "outputSchema"): unknown {
  const standard = standardOf(tool[key]);
  const subject = `The ${key} of "${tool.name}"`;
  if (!standard) {
    if (holdsSchemaObject(tool[key])) {
      throw new TypeError(`${subject} is a plain object of schema objects. Wrap it in z.object().`);
    }
    return tool[key];
  }
  if (!standard.jsonSchema) {
    throw new TypeError(`${subject} does not implement Standard JSON Schema, as zod 4.2 does.`);
  }
  // A record may hold a Date or a bigint, which JSON Schema has no type for.
  const lenient = key === "outputSchema" && { libraryOptions: { unrepresentable: "any" } };
  try {
    return standard.jsonSchema.input({ target: "draft-2020-12", ...lenient });
  } catch (cause) {
    throw new TypeError(`${subject} has no JSON Schema: ${(cause as Error).message}`, { cause });
  }
}

/** `manifest`, which is known to be well formed if it is given, followed by `tools`. */
function withCodeTools(
  manifest: ManifestSource | undefined,
  tools: NonNullable<EndpointOptions["tools"]>,
): ManifestSource {
  const declared = tools.map((tool, index) => {
    expectOption(isObject(tool), `tools[${index}]`, "an object");
    const { execute: _execute, ...declaration } = tool;
    return {
      ...declaration,
      inputSchema: jsonSchemaOf(tool, "inputSchema"),
      outputSchema: jsonSchemaOf(tool, "outputSchema"),
    };
  });
  // Trimming drops a byte order mark.
  const base = (typeof manifest === "string" ? parseJson(manifest.trim()) : manifest) as Manifest;
  return { ...base, tools: [...(base?.tools ?? []), ...declared] };
}

/** The gate of a manifest and of the tools declared in code, whose expressions may name each other. */
export async function joinedGate(
  manifest: ManifestSource | undefined,
  tools: NonNullable<EndpointOptions["tools"]> = [],
  options: LoadOptions = {},
): Promise<Gate> {
  if (manifest !== undefined) {
    refuseSchemaObjects(manifest);
    if (tools.length === 0) {
      return createGate(manifest, options);
    }
    // Loaded alone first, so that the core judges it as it was written.
    try {
      (await createGate(manifest, options)).dispose();
    } catch (error) {
      if (
        !(error instanceof ManifestError && error.problems.every(({ code }) => code === "rule"))
      ) {
        throw error;
      }
    }
  }
  return createGate(withCodeTools(manifest, tools), options);
}
