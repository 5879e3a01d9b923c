// A response as the document describes it: its `outputSchema`, and the fields that the model may
// see, which are those described and no others.
import { pointerTo } from "../../core/pointer.js";
import { type JsonObject, listOf, objectOf } from "../conversion.js";
import {
  ALL_BRANCHES,
  type Document,
  isNullable,
  isPlainJson,
  jsonContent,
  Unsupported,
} from "./document.js";

/** More than an owner would review. The fields nearest the top are kept. */
const MAX_POINTERS = 300;

/** An `outputSchema` describes no further object once it has this many fields, nor a longer enum. */
const MAX_FIELDS = 100;
const MAX_CHOICES = 40;

/** How many levels of a structure that holds itself are listed. */
const MAX_REPEATS = 3;

/** Where services say why they refused a request. */
const EXPLANATIONS = ["/detail", "/message"];

interface Place {
  pointer: string;
  /** Any of these may describe the value there. */
  schemas: unknown[];
  /** The schemas of the values that hold it. */
  above: JsonObject[];
  /** Its part of the `outputSchema`, to be filled in. */
  shape: JsonObject;
}

export interface Result {
  pointers: string[];
  outputSchema?: JsonObject | undefined;
  /** The media type to ask for, unless that is plain JSON. */
  accept?: string | undefined;
  /** The deepest fields are not listed. */
  isCut?: boolean;
}

const READABLE = /^text\/|xml/;

function isSecret({ writeOnly, format }: JsonObject): boolean {
  return writeOnly === true || format === "password";
}

/** The schemas of a value's members and items, by name, or under "*". */
function childrenOf(parts: JsonObject[]): Map<string, unknown[]> {
  const children = new Map<string, unknown[]>();
  const add = (token: string, schema: unknown) =>
    children.set(token, [...(children.get(token) ?? []), schema]);
  for (const { properties } of parts) {
    for (const [name, schema] of Object.entries(objectOf(properties))) {
      add(name, schema);
    }
  }
  const hasNames = children.size > 0;
  for (const { items, prefixItems, additionalProperties } of parts) {
    // "*" is listed only where no member is named, since it would also let through those left out
    // as secret.
    const others = hasNames ? undefined : additionalProperties;
    for (const schema of [items, others, ...listOf(prefixItems)]) {
      if (Object.keys(objectOf(schema)).length > 0) {
        add("*", schema);
      }
    }
  }
  return children;
}

/** Every `type`, or `enum` value, that one of `schemas` allows; or undefined if one allows any. */
function allowedBy(
  document: Document,
  schemas: unknown[],
  keyword: "type" | "enum",
  outer: JsonObject[] = [],
): unknown[] | undefined {
  const allowed = new Set<unknown>();
  for (const schema of schemas) {
    const parts = document.partsOf(schema).filter((part) => !outer.includes(part));
    const own = parts.find((part) => part[keyword] !== undefined)?.[keyword];
    const branches = parts.flatMap(({ anyOf, oneOf }) => listOf(anyOf ?? oneOf));
    const isNull = keyword === "enum" && parts.some(({ type }) => type === "null");
    let values = isNull ? [null] : own;
    if (!values && branches.length > 0) {
      values = allowedBy(document, branches, keyword, [...outer, ...parts]);
    }
    if (!values) {
      return undefined;
    }
    const none = parts.some(isNullable) ? [keyword === "type" ? "null" : null] : [];
    for (const value of [values, none].flat()) {
      allowed.add(value);
    }
  }
  return [...allowed];
}

/** Only what rules are checked against. A bound or a pattern would only make real records faults. */
function describe(document: Document, { schemas, shape }: Place): void {
  const types = allowedBy(document, schemas, "type");
  shape.type = types?.length === 1 ? types[0] : types;
  const choices = allowedBy(document, schemas, "enum");
  shape.enum = choices && choices.length <= MAX_CHOICES ? choices : undefined;
}

/** The names that every one of `schemas` requires, less those that no response holds. */
function requiredBy(
  document: Document,
  schemas: unknown[],
  children: Map<string, unknown[]>,
): string[] {
  const lists = schemas.map((schema) =>
    document.partsOf(schema).flatMap(({ required }) => listOf(required)),
  );
  const isSent = (given: unknown[]) => !given.some((one) => document.partsOf(one).some(isSecret));
  return [...children]
    .filter(([name, given]) => lists.every((list) => list.includes(name)) && isSent(given))
    .map(([name]) => name);
}

function fieldsOf(document: Document, schemas: unknown[]) {
  const shown: string[] = [];
  const secret: string[] = [];
  const top: Place = { pointer: "", schemas, above: [], shape: {} };
  const places = schemas.length > 0 ? [top] : [];
  let isCut = false;
  let fieldCount = 0;

  for (const place of places) {
    const { pointer, schemas, above, shape } = place;
    const parts = schemas.flatMap((schema) => document.partsOf(schema, ALL_BRANCHES));
    const children = childrenOf(parts);
    const repeats = (part: JsonObject) => above.filter((other) => other === part).length;
    if (parts.some(isSecret)) {
      secret.push(pointer);
      continue;
    }
    if (shown.length >= MAX_POINTERS || parts.some((part) => repeats(part) >= MAX_REPEATS)) {
      isCut = true;
      continue;
    }
    describe(document, place);
    if (children.size === 0) {
      shown.push(pointer);
    }
    const within = [...above, ...new Set(parts)];
    const named = new Map<string, JsonObject>();
    for (const [token, ofChild] of children) {
      const inner = {};
      places.push({
        pointer: pointerTo(pointer, token),
        schemas: ofChild,
        above: within,
        shape: inner,
      });
      if (token !== "*") {
        named.set(token, inner);
      } else {
        const isList = parts.some(({ items, prefixItems }) => items ?? prefixItems);
        shape[isList ? "items" : "additionalProperties"] = inner;
      }
    }
    if (named.size > 0 && fieldCount < MAX_FIELDS) {
      fieldCount += named.size;
      const required = requiredBy(document, schemas, children);
      shape.properties = Object.fromEntries(named);
      shape.required = required.length > 0 ? required : undefined;
    }
  }
  return { shown, secret, isCut, shape: top.shape };
}

export function resultOf(document: Document, responses: unknown, isRead: boolean): Result {
  const contentsOf = (status: RegExp) =>
    Object.entries(objectOf(responses))
      .filter(([code]) => status.test(code))
      .map(([, response]) => objectOf(document.follow(response).content));
  const schemasOf = (contents: JsonObject[]) =>
    contents.flatMap((content) => [jsonContent(content)?.schema ?? []].flat());

  const listed = contentsOf(/^2/);
  const successes = listed.length > 0 ? listed : contentsOf(/^default$/);
  const types = successes.flatMap(Object.keys);
  const text = types.find((type) => READABLE.test(type));
  const type = jsonContent(Object.assign({}, ...successes))?.type ?? text;
  const accept = type && !isPlainJson(type) ? type : undefined;
  const schemas = schemasOf(successes);
  if (schemas.length === 0) {
    if (isRead && types.length > 0 && !text) {
      throw new Unsupported(`it answers with ${types.join(" or ")}, which a model cannot read.`);
    }
    return { pointers: [""], accept };
  }
  const isText = ([each, media]: [string, unknown]) =>
    each.startsWith("text/plain") &&
    (allowedBy(document, [objectOf(media).schema], "type")?.includes("string") ?? true);
  if (successes.flatMap(Object.entries).some(isText)) {
    schemas.push({ type: "string" });
  }

  const { shown, secret, isCut, shape } = fieldsOf(document, schemas);
  const refusals = fieldsOf(document, schemasOf(contentsOf(/^(4|default$)/))).shown;
  const within = (pointer: string) => (other: string) => `${other}/`.startsWith(`${pointer}/`);
  const explanations = EXPLANATIONS.filter(
    (pointer) => refusals.some(within(pointer)) && ![...shown, ...secret].some(within(pointer)),
  );
  const pointers = shown.includes("") ? [""] : [...shown, ...explanations];
  const isDescribed = Object.values(shape).some((keyword) => keyword !== undefined);
  return { pointers, outputSchema: isDescribed ? shape : undefined, accept, isCut };
}
