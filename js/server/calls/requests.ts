// The shapes that requests must have, whether they come over HTTP or from this process.

import { FIXED } from "../config/limits.js";
import { badRequest } from "../errors.js";

export type Body = Record<string, unknown>;

export const CONFIRMATION_KEYS = ["arguments", "preview", "code", "language"];

const KEY = /^[A-Za-z0-9_.:-]{1,128}$/;

/** Throws 400 unless `holds`. */
export function expectMember(holds: boolean, member: string, what: string): asserts holds {
  if (!holds) {
    throw badRequest(`Expected "${member}" to be ${what}.`);
  }
}

export function readKey(key: unknown, member = "key"): string {
  // A URL cannot hold "." or ".." as a segment.
  const isKey = typeof key === "string" && KEY.test(key) && key !== "." && key !== "..";
  expectMember(isKey, member, "1 to 128 letters, digits or any of _ . : -");
  return key;
}

/** Longer names are cut, which makes them unknown tools like any other. */
export function readName(name: unknown): string {
  expectMember(typeof name === "string", "name", "a string");
  return name.slice(0, FIXED.nameLength).toWellFormed();
}

/** The member of staff who acts. */
export function readStaffName(by: unknown): string {
  const isName = typeof by === "string" && by.trim() !== "" && by.length <= FIXED.nameLength;
  expectMember(isName, "by", "the name of the member of staff");
  return by;
}

/** Only as text do arguments keep their duplicate keys and their digits for the check. */
export function readArguments(text: unknown): string {
  expectMember(typeof text === "string", "arguments", "JSON text, in a string");
  return text;
}
