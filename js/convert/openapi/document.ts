// Finding things in an OpenAPI document.

import { isObject } from "../../server/config/check.js";
import { type JsonObject, listOf, objectOf } from "../conversion.js";

/** Why an operation cannot be a tool. Its message completes "Left out GET /path: ". */
export class Unsupported extends Error {}

/** Schemas that one operation may visit, which stops a document that doubles at every level. */
const MAX_STEPS = 50_000;

/** One operation's view of the document. */
export class Document {
  #steps = 0;

  constructor(readonly root: JsonObject) {}

  /** What a `$ref` points at. */
  target(reference: string): unknown {
    if (!reference.startsWith("#/")) {
      throw new Unsupported(`it refers to ${reference}. Bundle the document into one file first.`);
    }
    let value: unknown = this.root;
    for (const token of reference.split("/").slice(1)) {
      const decoded = token.replace(/(%[\da-f]{2})+/gi, (run) => decodeURIComponent(run));
      const key = decoded.replaceAll("~1", "/").replaceAll("~0", "~");
      if (typeof value !== "object" || value === null || !Object.hasOwn(value, key)) {
        throw new Unsupported(`it refers to ${reference}, which the document does not have.`);
      }
      value = (value as JsonObject)[key];
    }
    return value;
  }

  /** A parameter, body, response, path or scheme, with its references followed. */
  follow(given: unknown): JsonObject {
    let value = objectOf(given);
    const seen = new Set<string>();
    while (typeof value.$ref === "string") {
      const { $ref, ...beside } = value;
      if (seen.has($ref)) {
        throw new Unsupported(`${$ref} refers to itself.`);
      }
      seen.add($ref);
      value = { ...objectOf(this.target($ref)), ...beside };
    }
    return value;
  }

  /**
   * A schema and those that it joins through `$ref` and the keywords `through`, outermost first and
   * each once.
   */
  partsOf(schema: unknown, through = ["allOf"]): JsonObject[] {
    const parts = new Set([schema]);
    for (const part of parts) {
      this.step();
      const given = objectOf(part);
      if (typeof given.$ref === "string") {
        parts.add(this.target(given.$ref));
      }
      for (const joined of through.flatMap((keyword) => listOf(given[keyword]))) {
        parts.add(joined);
      }
    }
    return [...parts].filter(isObject);
  }

  step(): void {
    if (++this.#steps > MAX_STEPS) {
      throw new Unsupported("its schemas are too large.");
    }
  }
}

export const ALL_BRANCHES = ["allOf", "anyOf", "oneOf"];

/** As OpenAPI 3.0 and Swagger 2 say it. */
export function isNullable(schema: JsonObject): boolean {
  return (schema.nullable ?? schema["x-nullable"]) === true;
}

/** Whether a tool's default, `application/json`, meets this media type. */
export function isPlainJson(type: string): boolean {
  return /^application\/json\s*(;\s*charset=[\w-]+)?$|\*/i.test(type);
}

/** The JSON one among the media types of a `content`, with its schema. */
export function jsonContent(content: unknown): { type: string; schema: unknown } | undefined {
  const offered = objectOf(content);
  const types = Object.keys(offered);
  const type = [/^application\/json\s*(;|$)/i, /^[\w.-]+\/([\w.-]+\+)?json\s*(;|$)/i, /\/\*/]
    .map((pattern) => types.find((candidate) => pattern.test(candidate)))
    .find(Boolean);
  return type === undefined ? undefined : { type, schema: objectOf(offered[type]).schema ?? {} };
}
