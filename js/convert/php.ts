// From the list that the adapter in php/ serves, to `http` tools that call it.
import { CALL_MEDIA_TYPE } from "../core/envelope.js";
import { isObject } from "../server/config/check.js";
import { type Conversion, type JsonObject, listOf, objectOf } from "./conversion.js";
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

/** `route` is the address at which the adapter answers. */
export function convertPhpList(list: JsonObject, route: URL, place: string): Conversion {
  const given = listOf(list.tools).map(objectOf);
  const declared = given.map(({ name, description, inputSchema }) => ({
    name,
    description,
    inputSchema: isObject(inputSchema) ? withObjects(inputSchema) : undefined,
  }));
  const { tools, notes } = convertToolList(declared, place) as Conversion;

  for (const [index, tool] of tools.entries()) {
    // The class keeps its own name, whatever the manifest calls the tool.
    const headers = { ...HEADERS, "callgate-tool": encodeURIComponent(String(given[index]?.name)) };
    tool.run = { http: { method: "POST", url: route.href, headers } };
    tool.result = { model: [""] };
  }
  notes.push(
    "Each tool starts as a write that any visitor may confirm, and that then runs your PHP code.",
  );
  return { tools, notes };
}
