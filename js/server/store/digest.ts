import { hash, randomUUID } from "node:crypto";

/** SHA-256 of a list of values, in which no two lists read alike. */
export function digestOf(...values: (string | number | null)[]): string {
  return hash("sha256", JSON.stringify(values), "base64url");
}

/** 122 random bits. */
export function randomId(): string {
  return randomUUID().replaceAll("-", "");
}

/** Unique everywhere. It starts with the time, so that an index of these grows at its end. */
export function newCallId(): string {
  return `call_${Date.now().toString(36)}${randomId().slice(-20)}`;
}
