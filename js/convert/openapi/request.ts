// An operation's parameters and body, as a tool's arguments and the template that sends them.
import type { HttpMethod, HttpTemplate, JsonSchema } from "../../core/manifest.js";
import { type JsonObject, listOf, objectOf, portableName, textOf } from "../conversion.js";
import { ALL_BRANCHES, type Document, isPlainJson, jsonContent, Unsupported } from "./document.js";
import { RequestSchemas } from "./schemas.js";

export interface Operation {
  method: HttpMethod;
  path: string;
  parameters: JsonObject[];
  body: JsonObject | undefined;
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

const FORM = /^application\/x-www-form-urlencoded/i;

const PLACES: unknown[] = ["path", "query", "header", "cookie"];

const SEPARATORS: Record<string, string> = {
  spaceDelimited: " ",
  pipeDelimited: "|",
  tabDelimited: "\t",
};

/** A body with no other keywords loses nothing when its properties stand beside the parameters. */
const FLAT_KEYWORDS = ["type", "properties", "required", "title", "description", "examples"];

function isFlat({ additionalProperties, ...schema }: JsonObject): boolean {
  const isObject = (schema.type ?? "object") === "object" && schema.properties !== undefined;
  const keywords = Object.keys(schema);
  return isObject && !additionalProperties && keywords.every((key) => FLAT_KEYWORDS.includes(key));
}

/** The schema of a value that the model must spell as text, in the way that `how` says. */
function asText(description: unknown, how: string): JsonObject {
  return { type: "string", description: `${textOf(description) ?? ""} ${how}`.trim() };
}

function joinedText(description: unknown, style: unknown): JsonObject {
  return asText(description, `Separate several values with "${SEPARATORS[String(style)] ?? ","}".`);
}

class Builder {
  /** The optional parts that cannot be sent, each with the reason. */
  readonly omissions: string[] = [];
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

  addParameter(parameter: JsonObject): void {
    const { in: place, style, content } = parameter;
    const name = String(parameter.name);
    const templates = this.#templates.get(place);
    if (!templates) {
      throw new Unsupported(`the parameter "${name}" goes in a ${place}.`);
    }
    const given = jsonContent(content)?.schema ?? parameter.schema ?? { type: "string" };
    const parts = this.document.partsOf(given, ALL_BRANCHES);
    const has = (type: string) => parts.some((part) => [part.type].flat().includes(type));
    // The core sends a header's default when its argument is left out.
    const hasDefault = place === "header" && parts.some((part) => part.default !== undefined);
    const isRequired = place === "path" || (parameter.required === true && !hasDefault);
    const explodes = place === "query" && (parameter.explode ?? (style ?? "form") === "form");
    const description = textOf(parameter.description);

    if (style === "label" || style === "matrix" || (content && !has("object"))) {
      throw new Unsupported(`the parameter "${name}" has an encoding that templates lack.`);
    }
    if (has("array") && !explodes && style !== "deepObject") {
      const usual = parts.find((part) => part.default)?.default;
      const joined = {
        ...joinedText(description, style),
        default: hasDefault ? [usual].flat().join() : undefined,
      };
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

  /** A form nests with brackets, so a field that the document spells otherwise becomes text. */
  #formField(name: string, schema: unknown, { style, explode }: JsonObject): unknown {
    const { type, items, description, $ref } = objectOf(schema);
    const shared = this.#schemas.definitions.get(String($ref).replace("#/$defs/", ""));
    const types = [type, objectOf(shared).type].flat();
    if (style === "deepObject" || name.endsWith("[]")) {
      return schema;
    }
    if (types.includes("object")) {
      return asText(description, "Write it as JSON.");
    }
    if (!types.includes("array")) {
      return schema;
    }
    if (!(explode ?? (style ?? "form") === "form")) {
      return joinedText(description, style);
    }
    this.omissions.push(`the field "${name}" takes one value, since a form cannot repeat a name.`);
    const item = objectOf(items ?? objectOf(shared).items);
    return this.#formField(name, description ? { ...item, description } : item, {});
  }

  addBody(body: JsonObject, method: HttpMethod): void {
    const offered = objectOf(body.content);
    const form = Object.keys(offered).find((type) => FORM.test(type));
    const json = jsonContent(offered);
    const type = json?.type ?? form;
    if (type === undefined) {
      const types = Object.keys(offered).join(" or ") || "not described";
      throw new Unsupported(`its body is ${types}, and only JSON or a plain form can be sent.`);
    }

    const content = objectOf(offered[type]);
    const schema = objectOf(this.#schemas.convert(content.schema ?? {}));
    if (!json) {
      const fields = Object.entries(objectOf(schema.properties)).map(([name, field]) => [
        name,
        this.#formField(name, field, objectOf(objectOf(content.encoding)[name])),
      ]);
      // Stripe gives even its reads a form, with no field.
      if (fields.length === 0 && !method.startsWith("P")) {
        return;
      }
      schema.properties = Object.fromEntries(fields);
    }
    if (!isPlainJson(type)) {
      this.#templates.get("header")?.set("content-type", type);
    }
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

  finish({ method, path }: Operation): Request {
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
      omissions: this.omissions,
    };
  }
}

/** `secured` are the headers, in lower case, that carry a secret and so are not the model's to set. */
export function requestOf(document: Document, operation: Operation, secured: string[]): Request {
  const builder = new Builder(document);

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
      builder.omissions.push(error.message);
    }
  }
  if (operation.body) {
    builder.addBody(operation.body, operation.method);
  }
  return builder.finish(operation);
}
