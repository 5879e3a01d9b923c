// From a Swagger 2, OpenAPI 3.0 or OpenAPI 3.1 document to `http` tools.
import type { HttpMethod, ToolPolicy } from "../../core/manifest.js";
import {
  type Conversion,
  type ConvertedTool,
  type JsonObject,
  listOf,
  objectOf,
  portableName,
  textOf,
} from "../conversion.js";
import { Document, Unsupported } from "./document.js";
import { requestOf } from "./request.js";
import { resultOf } from "./result.js";
import { credentialsOf } from "./security.js";
import { upgradeOperation, upgradeRoot } from "./swagger.js";

export interface OpenApiOptions {
  /** Names the document in messages. */
  place: string;
  /** Where the API answers, whatever the document says. */
  server?: URL | undefined;
  /** Where the document was fetched, which is what its relative servers are relative to. */
  address?: URL | undefined;
  /** The operations to take, by name, `operationId` or tag. Default: all. */
  only?: string[] | undefined;
  /** The operations that anyone may call, by name or `operationId`. The others are for staff. */
  open?: string[] | undefined;
  /** Why the core would not load this tool, if it would not. */
  refusal(tool: ConvertedTool): Promise<string | undefined>;
}

interface Entry {
  method: string;
  path: string;
  name: string;
  pathItem: JsonObject;
  operation: JsonObject;
}

const EFFECTS: Record<string, ToolPolicy["effect"]> = {
  GET: "read",
  HEAD: "read",
  POST: "write",
  PUT: "write",
  PATCH: "write",
  DELETE: "destructive",
};

/** The keys of a path item that are not operations. */
const NOT_METHOD = /^(summary|description|servers|parameters|x-.*)$/;

export function isOpenApi(value: unknown): value is JsonObject {
  const { openapi, swagger } = objectOf(value);
  return (openapi ?? swagger) !== undefined;
}

function reasonOf(error: unknown): string {
  if (error instanceof Unsupported) {
    return error.message;
  }
  // A chain of references that is deeper than the stack, or one with a broken escape.
  if (error instanceof RangeError || error instanceof URIError) {
    return "its references cannot be followed.";
  }
  throw error;
}

function entriesOf(root: JsonObject, notes: string[]): Entry[] {
  const entries: Entry[] = [];
  const taken = new Set<string>();
  for (const [path, item] of Object.entries(objectOf(root.paths))) {
    try {
      const pathItem = path.startsWith("x-") ? {} : new Document(root).follow(item);
      for (const key of Object.keys(pathItem).filter((each) => !NOT_METHOD.test(each))) {
        const operation = objectOf(pathItem[key]);
        const words = [key, ...(path.match(/[\p{L}\d]+/gu) ?? [])];
        const name = portableName(textOf(operation.operationId) ?? words.join("_"), taken);
        entries.push({ method: key.toUpperCase(), path, name, pathItem, operation });
      }
    } catch (error) {
      notes.push(`Left out ${path}: ${reasonOf(error)}`);
    }
  }
  return entries;
}

/** The entries that `names` name. A name that fits none is a mistake. */
function named(entries: Entry[], names: string[], withTags: boolean, place: string): Set<Entry> {
  const fits = (wanted: string) =>
    entries.filter(({ name, operation: { operationId, tags } }) =>
      [name, operationId, ...(withTags ? listOf(tags) : [])].includes(wanted),
    );
  const unknown = names.find((wanted) => fits(wanted).length === 0);
  if (unknown !== undefined) {
    const known = entries.map(({ name }) => name).join(", ");
    throw new Error(`${place} has no operation "${unknown}". It has: ${known}.`);
  }
  return new Set(names.flatMap(fits));
}

/** The address to which an operation's path is appended. */
function baseOf(root: JsonObject, { pathItem, operation }: Entry, options: OpenApiOptions): string {
  const { url, variables } = objectOf(
    [operation, pathItem, root].flatMap(({ servers }) => listOf(servers))[0],
  );
  const written = (textOf(url) ?? "/").replace(/\{([^{}]*)\}/g, (text, name) =>
    String(objectOf(objectOf(variables)[name]).default ?? text),
  );
  const { server, address = server, place } = options;
  if (!URL.canParse(written, address) && !server) {
    throw new Error(
      `${place} does not say where the API answers: its server is "${written}". ` +
        "Give the address with --server.",
    );
  }
  let base = URL.canParse(written, address) ? new URL(written, address) : (server as URL);
  if (server) {
    // A bare origin moves the API to another host, and keeps its prefix.
    base = server.pathname === "/" ? new URL(server.origin + base.pathname) : server;
  }
  if (!/^https?:$/.test(base.protocol)) {
    throw new Unsupported(`its server, ${written}, is not an HTTP address.`);
  }
  return base.origin + base.pathname.replace(/\/+$/, "");
}

function toolOf(root: JsonObject, entry: Entry, isOpen: boolean, options: OpenApiOptions) {
  const { method, path, name, pathItem } = entry;
  const [operation, shared] = root.swagger
    ? [upgradeOperation(root, entry.operation, pathItem.parameters), []]
    : [entry.operation, listOf(pathItem.parameters)];
  const effect = EFFECTS[method];
  if (!effect) {
    throw new Unsupported(`a tool cannot send ${method}.`);
  }
  if (!path.startsWith("/")) {
    throw new Unsupported('its path does not start with "/".');
  }
  const document = new Document(root);
  const credentials = credentialsOf(document, operation.security);

  // The operation's own parameter replaces its path's.
  const parameters = new Map(
    [...shared, ...listOf(operation.parameters)]
      .map((parameter) => document.follow(parameter))
      .map((parameter) => [`${parameter.in} ${parameter.name}`, parameter]),
  );
  const body = operation.requestBody ? document.follow(operation.requestBody) : undefined;
  const { inputSchema, http, omissions } = requestOf(
    document,
    { method: method as HttpMethod, path, parameters: [...parameters.values()], body },
    Object.keys(credentials.headers),
  );
  const { pointers, outputSchema, accept, isCut } = resultOf(
    document,
    operation.responses,
    effect === "read",
  );

  const summary = textOf(operation.summary) ?? textOf(pathItem.summary);
  const headers = { ...(accept && { accept }), ...http.headers, ...credentials.headers };
  const tool: ConvertedTool = {
    name,
    title: summary,
    description:
      [...new Set([summary, textOf(operation.description)])].filter(Boolean).join("\n") ||
      `${method} ${path}`,
    effect,
    audiences: isOpen && effect !== "destructive" ? undefined : ["staff"],
    inputSchema,
    outputSchema,
    run: {
      http: {
        ...http,
        url: baseOf(root, entry, options) + http.url,
        headers: Object.keys(headers).length > 0 ? headers : undefined,
      },
    },
    result: { model: pointers },
  };
  const notes = [
    ...omissions.map((reason) => `"${name}" lacks an optional part: ${reason}`),
    isCut && `"${name}" lists only the upper fields of its response in "result".`,
    effect === "read" &&
      pointers.includes("") &&
      `"${name}" shows the model its whole response, since no field of it is described.`,
    isOpen && tool.audiences && `"${name}" stays for staff: a DELETE cannot be public.`,
    ...credentials.notes,
  ];
  return { tool, notes: notes.filter((note) => typeof note === "string") };
}

/** Throws if the document, or what `options` ask of it, gives no tool. */
export async function convertOpenApi(
  given: JsonObject,
  options: OpenApiOptions,
): Promise<Conversion> {
  const { place, only, open = [] } = options;
  const root = /^2(\.0)?$/.test(String(given.swagger))
    ? upgradeRoot(given, options.address)
    : given;
  // Unquoted in YAML, "3.0" is a number.
  if (!/^3(\.[01](\..+)?)?$/.test(String(root.openapi))) {
    const version = root.openapi ?? `Swagger ${root.swagger}`;
    throw new Error(
      `Expected Swagger 2, or OpenAPI 3.0 or 3.1, in ${place}, got ${version}. Convert it first.`,
    );
  }

  const { tools, notes }: Conversion = { tools: [], notes: [] };
  const entries = entriesOf(root, notes);
  const picked = only ? named(entries, only, true, place) : new Set(entries);
  const opened = named(entries, open, false, place);
  for (const entry of entries) {
    try {
      if (!picked.has(entry)) {
        throw new Unsupported("--only does not name it.");
      }
      const made = toolOf(root, entry, opened.has(entry), options);
      const refusal = await options.refusal(made.tool);
      if (refusal) {
        throw new Unsupported(`it would not load. ${refusal}`);
      }
      tools.push(made.tool);
      notes.push(...made.notes);
    } catch (error) {
      notes.push(`Left out ${entry.name} (${entry.method} ${entry.path}): ${reasonOf(error)}`);
    }
  }

  if (tools.length === 0) {
    throw new Error([`No operation of ${place} can be a tool.`, ...notes].join("\n  "));
  }
  if (tools.some(({ audiences }) => audiences)) {
    notes.push('Tools are for the audience "staff", unless --public names them.');
  }
  return { tools, notes: [...new Set(notes)] };
}
