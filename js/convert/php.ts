// From the list that the adapter in php/ serves, to `http` tools that call it.
import { CALL_MEDIA_TYPE } from "../core/envelope.js";
import { isObject } from "../server/config/check.js";
import { type Conversion, FOR_STAFF, type JsonObject, listOf, objectOf } from "./conversion.js";
import { mapSubschemas } from "./subschemas.js";
import { convertToolList } from "./tool-list.js";

const HEADERS = {
  "content-type": CALL_MEDIA_TYPE,
  "callgate-secret": { secret: "CALLGATE_TOOLS_SECRET" },
};

export function isPhpList(value: unknown): value is JsonObject {
  return objectOf(value).adapter === "callgate/php";
}

/** `mapSubschemas` reads each `[]` that stands for an object as one. */
function withObjects(schema: unknown): unknown {
  return isObject(schema) ? mapSubschemas(schema, withObjects) : schema;
}

interface PhpOptions {
  /** Where the adapter answers. */
  route: URL;
  /** Names the list in messages. */
  place: string;
  /** The tools that anyone may call. The others are for staff, since their code already runs. */
  open?: string[] | undefined;
}

export function convertPhpList(
  list: JsonObject,
  { route, place, open = [] }: PhpOptions,
): Conversion {
  const given = listOf(list.tools).map(objectOf);
  const declared = given.map(({ name, description, inputSchema }) => ({
    name,
    description,
    inputSchema: isObject(inputSchema) ? withObjects(inputSchema) : undefined,
  }));
  const { tools, notes } = convertToolList(declared, place) as Conversion;
  const names = tools.map(({ name }) => name);
  const unknown = open.find((name) => !names.includes(name));
  if (unknown !== undefined) {
    throw new Error(`${place} has no tool "${unknown}". It has: ${names.join(", ")}.`);
  }

  for (const [index, tool] of tools.entries()) {
    // The class keeps its own name, whatever the manifest calls the tool.
    const headers = { ...HEADERS, "callgate-tool": encodeURIComponent(String(given[index]?.name)) };
    tool.audiences = open.includes(tool.name) ? undefined : ["staff"];
    tool.run = { http: { method: "POST", url: route.href, headers } };
    tool.result = { model: [""] };
  }
  return { tools, notes: tools.some(({ audiences }) => audiences) ? [...notes, FOR_STAFF] : notes };
}
