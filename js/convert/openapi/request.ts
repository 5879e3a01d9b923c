// An operation's parameters and body, as a tool's arguments and the template that sends them.
import type { HttpMethod, HttpTemplate, JsonSchema } from "../../core/manifest.js";
import { type Given, listOf, objectOf, portableName, textOf } from "../conversion.js";
import { ALL_BRANCHES, type Document, jsonContent, Unsupported } from "./document.js";
import { RequestSchemas } from "./schemas.js";

export interface Operation {
  method: HttpMethod;
  path: string;
  parameters: Given[];
  body: Given | undefined;
}

export interface Request {
  inputSchema: JsonSchema;
  /** Its `url` is only the path. */
  http: HttpTemplate;
  /** The optional parts that cannot be sent, each with the reason. */
  omissions: string[];
}

/** OpenAPI ignores parameters for the first three, and the endpoint sets the last itself. */
const OWN_HEADERS = ["accept", "content-type", "authorization", "idempotency-key"];

const PLACES: unknown[] = ["path", "query", "header", "cookie"];

const SEPARATORS: Record<string, string> = { spaceDelimited: " ", pipeDelimited: "|" };

/** A body with no other keywords loses nothing when its properties stand beside the parameters. */
const FLAT_KEYWORDS = ["type", "properties", "required", "title", "description", "examples"];

function isFlat({ additionalProperties, ...schema }: Given): boolean {
  const isObject = (schema.type ?? "object") === "object" && schema.properties !== undefined;
  const keywords = Object.keys(schema);
  return isObject && !additionalProperties && keywords.every((key) => FLAT_KEYWORDS.includes(key));
}

class Builder {
  readonly #schemas: RequestSchemas;
  readonly #properties = new Map<string, unknown>();
  readonly #required: unknown[] = [];
  readonly #names = new Set<string>();
  readonly #templates = new Map<unknown, Map<string, string>>(
    ["path", "query", "header"].map((place) => [place, new Map()]),
  );
  #body: string | undefined;

  constructor(readonly document: Document) {
    this.#schemas = new RequestSchemas(document);
  }

  /** Adds an argument, and gives its placeholder. */
  #argument(wanted: string, schema: unknown, isRequired: unknown): string {
    const name = portableName(wanted.replace(/\[\]$/, ""), this.#names);
    this.#properties.set(name, schema);
    if (isRequired) {
      this.#required.push(name);
    }
    return `{${name}}`;
  }

  addParameter(parameter: Given): void {
    const { in: place, style, content } = parameter;
    const name = String(parameter.name);
    const templates = this.#templates.get(place);
    if (!templates) {
      throw new Unsupported(`the parameter "${name}" goes in a ${place}.`);
    }
    const given = jsonContent(content)?.schema ?? parameter.schema ?? { type: "string" };
    const parts = this.document.partsOf(given, ALL_BRANCHES);
    const has = (type: string) => parts.some((part) => [part.type].flat().includes(type));
    const isRequired = place === "path" || parameter.required === true;
    const explodes = place === "query" && (parameter.explode ?? (style ?? "form") === "form");
    const description = textOf(parameter.description);

    if (style === "label" || style === "matrix" || (content && !has("object"))) {
      throw new Unsupported(`the parameter "${name}" has an encoding that templates lack.`);
    }
    if (has("array") && !explodes && style !== "deepObject") {
      const how = `Separate several values with "${SEPARATORS[String(style)] ?? ","}".`;
      const joined = { type: "string", description: `${description ?? ""} ${how}`.trim() };
      templates.set(name, this.#argument(name, joined, isRequired));
      return;
    }

    const schema = objectOf(this.#schemas.convert(given));
    if (content || !has("object")) {
      const described = { ...schema, ...(description && { description }) };
      templates.set(name, this.#argument(name, described, isRequired));
      return;
    }
    const members = Object.entries(objectOf(schema.properties));
    if (members.length === 0 || !(explodes || style === "deepObject")) {
      throw new Unsupported(`the parameter "${name}" is an object that templates cannot spell.`);
    }
    for (const [member, memberSchema] of members) {
      const isNeeded = isRequired && listOf(schema.required).includes(member);
      const [sent, wanted] =
        style === "deepObject" ? [`${name}[${member}]`, `${name}_${member}`] : [member, member];
      templates.set(sent, this.#argument(wanted, memberSchema, isNeeded));
    }
  }

  addBody(body: Given, method: HttpMethod): void {
    const content = jsonContent(body.content);
    if (!content) {
      const types = Object.keys(objectOf(body.content)).join(" or ") || "not described";
      throw new Unsupported(`its body is ${types}, and only JSON can be sent.`);
    }
    if (!/^application\/json|\*/i.test(content.type)) {
      this.#templates.get("header")?.set("content-type", content.type);
    }

    const schema = objectOf(this.#schemas.convert(content.schema));
    const members = Object.entries(objectOf(schema.properties));
    const used = [...this.#names, ...(this.#templates.get("query")?.keys() ?? [])];
    const taken = new Set(used.map((name) => name.toLowerCase()));
    const isFree = (name: string) => /^[\w.-]{1,64}$/.test(name) && !taken.has(name.toLowerCase());
    // These methods send the arguments that no placeholder names.
    if (method.startsWith("P") && isFlat(schema) && members.every(([name]) => isFree(name))) {
      for (const [name, member] of members) {
        this.#properties.set(name, member);
      }
      this.#required.push(...listOf(schema.required));
    } else {
      this.#body = this.#argument("body", schema, body.required);
    }
  }

  finish({ method, path }: Operation): Omit<Request, "omissions"> {
    // A fragment only lets a document list one path twice.
    const url = path.replace(/#.*/, "").replace(/\{([^{}]*)\}|[^{}]+/g, (text, name) => {
      const placeholder = this.#templates.get("path")?.get(name);
      if (name !== undefined && !placeholder) {
        throw new Unsupported(`its path has ${text}, which no parameter describes.`);
      }
      return placeholder ?? text.replace(/[^!-~]+/gu, encodeURIComponent);
    });
    const optional = <Value>(map: Map<string, Value> | undefined) =>
      map?.size ? Object.fromEntries(map) : undefined;
    return {
      inputSchema: {
        type: "object",
        properties: Object.fromEntries(this.#properties),
        required: this.#required.length > 0 ? [...new Set(this.#required)] : undefined,
        additionalProperties: false,
        $defs: optional(this.#schemas.definitions),
      },
      http: {
        method,
        url,
        query: optional(this.#templates.get("query")),
        headers: optional(this.#templates.get("header")),
        body: this.#body,
      },
    };
  }
}

/** `secured` are the headers, in lower case, that carry a secret and so are not the model's to set. */
export function requestOf(document: Document, operation: Operation, secured: string[]): Request {
  const builder = new Builder(document);
  const omissions: string[] = [];

  for (const parameter of operation.parameters) {
    if (!PLACES.includes(parameter.in) || typeof parameter.name !== "string") {
      throw new Unsupported(`a parameter lacks a "name", or an "in" of ${PLACES.join(", ")}.`);
    }
    const header = parameter.in === "header" ? String(parameter.name).toLowerCase() : "";
    const isUnused = parameter.in === "path" && !operation.path.includes(`{${parameter.name}}`);
    if (isUnused || OWN_HEADERS.includes(header) || secured.includes(header)) {
      continue;
    }
    try {
      builder.addParameter(parameter);
    } catch (error) {
      if (!(error instanceof Unsupported) || parameter.required || parameter.in === "path") {
        throw error;
      }
      omissions.push(error.message);
    }
  }
  if (operation.body) {
    builder.addBody(operation.body, operation.method);
  }
  return { ...builder.finish(operation), omissions };
}
