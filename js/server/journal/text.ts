import { inspect } from "node:util";
import { FIXED } from "../config/limits.js";

const encoder = new TextEncoder();

/** The longest start of `text` that fits in `maxBytes` of UTF-8. It ends on a code point. */
export function prefixOf(text: string, maxBytes: number): string {
  if (text.length * 3 <= maxBytes) {
    return text;
  }
  return text.slice(0, encoder.encodeInto(text, new Uint8Array(maxBytes)).read);
}

/**
 * An exception as the journal keeps it: its stack and its causes. Its other members are left out,
 * because HTTP libraries hang whole requests on them, credentials included.
 */
export function describeError(error: unknown): string {
  let text = "";
  let current = error;
  for (; current instanceof Error && text.length < FIXED.errorBytes; current = current.cause) {
    const heading = `${current.name}: ${current.message}`;
    text += `${text && "\nCaused by "}${current.stack?.includes(current.message) ? current.stack : heading}`;
  }
  return prefixOf(text || inspect(error, { depth: 0 }), FIXED.errorBytes);
}
