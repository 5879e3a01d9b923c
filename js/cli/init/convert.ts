// From the tools of an MCP server, or of an OpenAI or Anthropic request, to a manifest's.
import type { JsonSchema, ToolDeclaration, ToolPolicy } from "../../core/manifest.js";
import { isObject } from "../../server/config/check.js";
import { readData } from "../files.js";

type Given = Record<string, unknown>;

export interface Conversion {
  tools: (ToolDeclaration & ToolPolicy)[];
  /** What was renamed, left out or decided. */
  notes: string[];
}

const MAX_NAME_LENGTH = 64;
const NO_ARGUMENTS = { type: "object", properties: {}, additionalProperties: false };

/** The list itself, a request or a result that has it as `tools`, or a JSON-RPC response. */
function listIn(value: unknown): unknown {
  return isObject(value) ? (value.tools ?? listIn(value.result)) : value;
}

/** The members of a function tool. Undefined for one that a provider runs or that takes free text. */
function functionOf(given: Given): Given | undefined {
  if (isObject(given.function)) {
    return given.function;
  }
  const isFunction = given.type === "function" || given.type === undefined;
  return isFunction || "input_schema" in given ? given : undefined;
}

/** A name that every provider accepts and that is not among `taken`. */
function portableName(name: string, taken: Set<string>): string {
  const base = name
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replace(/[^\w-]/gu, "_")
    .replace(/^(?=[\d-])/, "_");
  let candidate = base.slice(0, MAX_NAME_LENGTH);
  for (let number = 2; candidate !== name && taken.has(candidate); number++) {
    candidate = `${base.slice(0, MAX_NAME_LENGTH - `_${number}`.length)}_${number}`;
  }
  taken.add(candidate);
  return candidate;
}

function policyOf(annotations: Given): ToolPolicy {
  if (annotations.readOnlyHint === true) {
    return { effect: "read" };
  }
  return annotations.destructiveHint === true
    ? { effect: "destructive", audiences: ["staff"] }
    : { effect: "write" };
}

function textOf(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

export async function convertTools(file: string): Promise<Conversion> {
  const what = "an MCP tools/list result, or an OpenAI or Anthropic tools array,";
  const { value } = await readData<Given>(file, what, { type: ["object", "array"] });
  const list = listIn(value);
  if (!Array.isArray(list) || !list.every(isObject)) {
    throw new Error(`Expected ${what} in ${file}.`);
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
      throw new Error(`Tool ${index + 1} of ${file} has no name.`);
    }
    const name = portableName(original, taken);
    if (name !== original) {
      notes.push(`Renamed "${original}" to "${name}", which every provider accepts.`);
    }
    const annotations = isObject(given.annotations) ? given.annotations : {};
    const title = textOf(given.title) ?? textOf(annotations.title);
    const schema = given.inputSchema ?? given.input_schema ?? given.parameters ?? NO_ARGUMENTS;
    tools.push({
      name,
      title,
      description: textOf(given.description) ?? title ?? "",
      ...policyOf(annotations),
      inputSchema: schema as JsonSchema,
    });
  }

  if (tools.length === 0) {
    throw new Error(`There is no function tool in ${file}.`);
  }
  if ((isObject(value.result) ? value.result : value).nextCursor) {
    notes.push("The server has more tools than this page of its list.");
  }
  notes.push(
    'Review each "effect" and add "audiences": a write asks the visitor first, a read runs at once.',
  );
  return { tools, notes };
}
