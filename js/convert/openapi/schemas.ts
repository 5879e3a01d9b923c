// From the schemas of a request, in either version of OpenAPI, to plain JSON Schema that stands alone.
import { stringifyJson } from "../../core/json.js";
import { isObject } from "../../server/config/check.js";
import { type JsonObject, listOf, objectOf, portableName } from "../conversion.js";
import { IN_PLACE, mapSubschemas } from "../subschemas.js";
import { ALL_BRANCHES, type Document, isNullable } from "./document.js";

/** OpenAPI's own keywords, and those that lose their meaning outside the document. */
const DROPPED =
  /^(x-.*|example|xml|externalDocs|discriminator|nullable|readOnly|writeOnly|definitions|\$(ref|defs|id|schema|anchor))$/;

/** These name a storage type or a kind of input, and check nothing. */
const STORAGE_FORMATS = ["int32", "int64", "float", "double", "byte", "binary", "password"];

/** Where the parts of a schema disagree on one of these, the outermost is right. */
const ANNOTATIONS = ["title", "description", "default", "examples", "deprecated", "$comment"];

const BRANCHES = [...ALL_BRANCHES, "then", "else"];

/** One schema that says all that `parts` do, or undefined if they set a keyword differently. */
function merge(parts: JsonObject[]): JsonObject | undefined {
  const merged = new Map<string, unknown>();
  for (const [keyword, value] of parts.flatMap(Object.entries)) {
    const earlier = merged.get(keyword);
    if (earlier === undefined) {
      merged.set(keyword, value);
    } else if (keyword === "required") {
      merged.set(keyword, [...new Set([...listOf(earlier), ...listOf(value)])]);
    } else if (keyword === "properties") {
      const properties = new Map(Object.entries(objectOf(earlier)));
      for (const [name, schema] of Object.entries(objectOf(value))) {
        const other = properties.get(name);
        properties.set(name, other === undefined ? schema : { allOf: [other, schema] });
      }
      merged.set(keyword, Object.fromEntries(properties));
    } else if (earlier !== value && !ANNOTATIONS.includes(keyword)) {
      return undefined;
    }
  }
  return Object.fromEntries(merged);
}

/** One part, without what joins it to the others and without the properties `unsent`. */
function ownKeywords(part: JsonObject, unsent: Set<string>): JsonObject {
  const { allOf: _, ...own } = Object.fromEntries(
    Object.entries(part).filter(([keyword]) => !DROPPED.test(keyword)),
  );
  if (STORAGE_FORMATS.includes(own.format as string)) {
    delete own.format;
  }
  if (isObject(own.properties)) {
    const sent = Object.entries(own.properties).filter(([name]) => !unsent.has(name));
    own.properties = Object.fromEntries(sent);
  }
  if (Array.isArray(own.required)) {
    own.required = own.required.filter((name) => !unsent.has(name));
  }
  // The discriminator tells the branches apart, so they need not exclude each other.
  if (part.discriminator && own.oneOf && !own.anyOf) {
    own.anyOf = own.oneOf;
    delete own.oneOf;
  }
  return own;
}

function orNull(schema: JsonObject): JsonObject {
  const { type, enum: values } = schema;
  if (typeof type !== "string" || IN_PLACE.some((keyword) => keyword in schema)) {
    return { anyOf: [schema, { type: "null" }] };
  }
  const listed = Array.isArray(values) && { enum: [...new Set([...values, null])] };
  return { ...schema, type: [type, "null"], ...listed };
}

/** Converts the schemas of one tool. Those that they refer to collect in `definitions`. */
export class RequestSchemas {
  readonly definitions = new Map<string, unknown>();
  readonly #names = new Map<string, string>();
  readonly #taken = new Set<string>();

  constructor(readonly document: Document) {}

  /**
   * The schema itself is written out, even if it is a reference. `outer` are the schemas of which it
   * is a branch.
   */
  convert(schema: unknown, outer: JsonObject[] = []): unknown {
    if (!isObject(schema)) {
      return schema;
    }
    const joined = this.document.partsOf(schema);
    const unsent = new Set(this.#readOnlyNames([...outer, ...joined]));
    // A branch of a union often extends the schema that lists it, which applies already.
    const parts = joined.filter((part) => !outer.includes(part));
    const own = parts.map((part) => ownKeywords(part, unsent));
    const merged = merge(own) ?? { allOf: own };

    const converted = mapSubschemas(merged, (subschema, keyword) =>
      BRANCHES.includes(keyword)
        ? this.convert(subschema, [...outer, ...parts])
        : this.#member(subschema),
    );
    const isOpen = merged.additionalProperties || merged.patternProperties;
    if (unsent.size > 0 && isOpen) {
      const others = objectOf(converted.propertyNames);
      converted.propertyNames = { ...others, not: { enum: [...unsent] } };
    }
    return parts.some(isNullable) ? orNull(converted) : converted;
  }

  #readOnlyNames(parts: JsonObject[]): string[] {
    return parts
      .flatMap(({ properties }) => Object.entries(objectOf(properties)))
      .filter(([, schema]) =>
        this.document.partsOf(schema, ALL_BRANCHES).some(({ readOnly }) => readOnly === true),
      )
      .map(([name]) => name);
  }

  /** A property's or an item's schema. One that holds others is written once, as it may recur. */
  #member(schema: unknown): unknown {
    const parts = this.document.partsOf(schema, ALL_BRANCHES);
    const isShared = parts.some(({ $ref }) => typeof $ref === "string");
    const holdsOthers = parts.some(
      (part) => part.properties || part.items || part.prefixItems || part.additionalProperties,
    );
    if (!isShared || !holdsOthers) {
      return this.convert(schema);
    }

    const identity = stringifyJson(schema);
    let name = this.#names.get(identity);
    if (name === undefined) {
      const reference = String(parts.find(({ $ref }) => $ref)?.$ref);
      name = portableName(reference.slice(reference.lastIndexOf("/") + 1), this.#taken);
      this.#names.set(identity, name);
      this.definitions.set(name, this.convert(schema));
    }
    return { $ref: `#/$defs/${name}` };
  }
}
