// From the tools of an MCP server, or of an OpenAI or Anthropic request, to a manifest's.
import type { JsonSchema, ToolPolicy } from "../core/manifest.js";
import { isObject } from "../server/config/check.js";
import { type Conversion, type JsonObject, objectOf, portableName, textOf } from "./conversion.js";

const NO_ARGUMENTS = { type: "object", properties: {}, additionalProperties: false };

/** Keys that are converted, or that only a provider or an MCP client reads. */
const KNOWN_KEY = new RegExp(
  "^(type|function|name|title|description|parameters|input_?schema|outputSchema|annotations|" +
    "rules|let|strict|cache_control|defer_loading|input_examples|execution|icons|_meta)$",
  "i",
);

/** The list itself, one tool alone, a request or a result that has `tools`, or a JSON-RPC response. */
function listIn(value: unknown): unknown {
  if (!isObject(value) || value.tools) {
    return isObject(value) ? value.tools : value;
  }
  const isTool = ["function", "parameters", "input_schema", "inputSchema"].some(
    (key) => key in value,
  );
  return isTool ? [value] : listIn(value.result);
}

/** The members of a function tool. Undefined for one that a provider runs or that takes free text. */
function functionOf(given: JsonObject): JsonObject | undefined {
  if (isObject(given.function)) {
    return given.function;
  }
  const isFunction = given.type === "function" || given.type === undefined;
  return isFunction || "input_schema" in given ? given : undefined;
}

function policyOf(annotations: JsonObject): ToolPolicy {
  if (annotations.readOnlyHint === true) {
    return { effect: "read" };
  }
  return annotations.destructiveHint === true
    ? { effect: "destructive", audiences: ["staff"] }
    : { effect: "write" };
}

/**
 * Undefined if `value` is not a list of tools. Throws on a list that has nothing to convert.
 * `place` names it in messages.
 */
export function convertToolList(value: unknown, place: string): Conversion | undefined {
  const list = listIn(value);
  if (!Array.isArray(list) || !list.every(isObject)) {
    return undefined;
  }

  const { tools, notes }: Conversion = { tools: [], notes: [] };
  const taken = new Set(list.map((item) => String(functionOf(item)?.name)));
  for (const [index, item] of list.entries()) {
    const given = functionOf(item);
    if (!given) {
      notes.push(`Left out the ${item.type} tool: only functions can be checked.`);
      continue;
    }
    const original = textOf(given.name);
    if (original === undefined) {
      throw new Error(`Tool ${index + 1} of ${place} has no name.`);
    }
    const isPortable = portableName(original, new Set()) === original;
    const name = isPortable ? original : portableName(original, taken);
    if (!isPortable) {
      notes.push(`Renamed "${original}" to "${name}", which every provider accepts.`);
    }
    const annotations = objectOf(given.annotations);
    const title = textOf(given.title) ?? textOf(annotations.title);
    const schema = given.inputSchema ?? given.input_schema ?? given.parameters ?? NO_ARGUMENTS;
    // Rules can only refuse more. Any other key could let a stranger's list skip the card, or send data.
    const written = { ...item, ...given } as ToolPolicy;
    const dropped = Object.keys(written).filter((key) => !KNOWN_KEY.test(key));
    if (dropped.length > 0) {
      notes.push(
        `Left out "${dropped.join('", "')}" of ${name}. Add to the manifest what you need.`,
      );
    }
    tools.push({
      name,
      title,
      description: textOf(given.description) ?? title ?? "",
      ...policyOf(annotations),
      inputSchema: schema as JsonSchema,
      ...(isObject(given.outputSchema) && { outputSchema: given.outputSchema }),
      ...(written.let && { let: written.let }),
      ...(written.rules && { rules: written.rules }),
    });
  }

  if (tools.length === 0) {
    throw new Error(`There is no function tool in ${place}.`);
  }
  if (objectOf(objectOf(value).result ?? value).nextCursor) {
    notes.push("The server has more tools than this page of its list.");
  }
  notes.push(
    'Review each "effect" and add "audiences": a write asks the visitor first, a read runs at once.',
  );
  return { tools, notes };
}
