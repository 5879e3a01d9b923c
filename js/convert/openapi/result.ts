// What the model may see of a response: the fields that the document describes, and no others.
import { pointerTo } from "../../core/pointer.js";
import { type Given, listOf, objectOf } from "../conversion.js";
import { ALL_BRANCHES, type Document, jsonContent, Unsupported } from "./document.js";

/** More than an owner would review. The fields nearest the top are kept. */
const MAX_POINTERS = 300;

/** How many levels of a structure that holds itself are listed. */
const MAX_REPEATS = 3;

/** Where services say why they refused a request. */
const EXPLANATIONS = ["/detail", "/message"];

interface Place {
  pointer: string;
  /** Any of these may describe the value there. */
  schemas: unknown[];
  /** The schemas of the values that hold it. */
  above: Given[];
}

function isSecret({ writeOnly, format }: Given): boolean {
  return writeOnly === true || format === "password";
}

/** The schemas of a value's members and items, by name, or under "*". */
function childrenOf(parts: Given[]): Map<string, unknown[]> {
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

function fieldsOf(document: Document, schemas: unknown[]) {
  const shown: string[] = [];
  const secret: string[] = [];
  const places: Place[] = schemas.length > 0 ? [{ pointer: "", schemas, above: [] }] : [];
  let isCut = false;

  for (const { pointer, schemas, above } of places) {
    const parts = schemas.flatMap((schema) => document.partsOf(schema, ALL_BRANCHES));
    const children = childrenOf(parts);
    const repeats = (part: Given) => above.filter((other) => other === part).length;
    if (parts.some(isSecret)) {
      secret.push(pointer);
    } else if (shown.length >= MAX_POINTERS || parts.some((part) => repeats(part) >= MAX_REPEATS)) {
      isCut = true;
    } else if (children.size === 0) {
      shown.push(pointer);
    } else {
      const within = [...above, ...new Set(parts)];
      for (const [token, ofChild] of children) {
        places.push({ pointer: pointerTo(pointer, token), schemas: ofChild, above: within });
      }
    }
  }
  return { shown, secret, isCut };
}

/** `isCut` says that the deepest fields are not listed. */
export function resultOf(
  document: Document,
  responses: unknown,
  isRead: boolean,
): { pointers: string[]; isCut: boolean } {
  const contentsOf = (status: RegExp) =>
    Object.entries(objectOf(responses))
      .filter(([code]) => status.test(code))
      .map(([, response]) => objectOf(document.follow(response).content));
  const schemasOf = (contents: Given[]) =>
    contents.flatMap((content) => [jsonContent(content)?.schema ?? []].flat());

  const listed = contentsOf(/^2/);
  const successes = listed.length > 0 ? listed : contentsOf(/^default$/);
  const schemas = schemasOf(successes);
  if (schemas.length === 0) {
    const types = successes.flatMap(Object.keys);
    if (isRead && types.length > 0 && !types.some((type) => /^text\/|xml/.test(type))) {
      throw new Unsupported(`it answers with ${types.join(" or ")}, which a model cannot read.`);
    }
    return { pointers: [""], isCut: false };
  }

  const { shown, secret, isCut } = fieldsOf(document, schemas);
  const refusals = fieldsOf(document, schemasOf(contentsOf(/^(4|default$)/))).shown;
  const within = (pointer: string) => (other: string) => `${other}/`.startsWith(`${pointer}/`);
  const explanations = EXPLANATIONS.filter(
    (pointer) => refusals.some(within(pointer)) && ![...shown, ...secret].some(within(pointer)),
  );
  return { pointers: shown.includes("") ? [""] : [...shown, ...explanations], isCut };
}
