// A plain value as JSON, written straight into bytes. For a user or a usual record, that is
// quicker than `JSON.stringify` and an encoder.

/** It also ends a cycle. */
const MAX_DEPTH = 16;

/** The place after anything that could not be written. It is past the end of any bytes. */
const FAILED = 2 ** 29;

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const COMMA = 0x2c;
const COLON = 0x3a;
const LIST_START = 0x5b;
const LIST_END = 0x5d;
const MAP_START = 0x7b;
const MAP_END = 0x7d;

function writeAscii(text: string, bytes: Uint8Array, start: number): number {
  for (let index = 0; index < text.length; index++) {
    bytes[start + index] = text.charCodeAt(index);
  }
  return start + text.length;
}

function writeString(text: string, bytes: Uint8Array, start: number): number {
  const { length } = text;
  if (start + length > bytes.length) {
    return FAILED;
  }
  let at = start;
  bytes[at++] = QUOTE;
  for (let index = 0; index < length; index++) {
    const unit = text.charCodeAt(index);
    if (unit < 0x20 || unit > 0x7e || unit === QUOTE || unit === BACKSLASH) {
      at = writeAscii(`\\u${unit.toString(16).padStart(4, "0")}`, bytes, at);
    } else {
      bytes[at++] = unit;
    }
  }
  bytes[at++] = QUOTE;
  return at;
}

/**
 * Answers the place after `value`. That is past the end of `bytes` if it does not fit, or holds
 * anything but strings, finite numbers, booleans, null, dates, arrays and plain objects.
 */
export function writePlain(value: unknown, bytes: Uint8Array, start: number, depth = 0): number {
  if (typeof value === "string") {
    return writeString(value, bytes, start);
  }
  if (value === null || typeof value === "boolean" || Number.isFinite(value)) {
    return writeAscii(`${value}`, bytes, start);
  }
  if (typeof value !== "object" || depth === MAX_DEPTH) {
    return FAILED;
  }

  // Each item follows a comma, and the opening bracket then takes the place of the first.
  let at = start;
  const isArray = Array.isArray(value);
  if (isArray) {
    for (let index = 0; index < value.length && at <= bytes.length; index++) {
      bytes[at] = COMMA;
      at = writePlain(value[index], bytes, at + 1, depth + 1);
    }
  } else if (Object.getPrototypeOf(value) === Object.prototype) {
    for (const key in value) {
      // biome-ignore lint/suspicious/noPrototypeBuiltins: V8 makes this form free within `for in`.
      const isOwn = Object.prototype.hasOwnProperty.call(value, key);
      const content = (value as Record<string, unknown>)[key];
      if (isOwn && content !== undefined && at <= bytes.length) {
        bytes[at] = COMMA;
        at = writeString(key, bytes, at + 1);
        bytes[at] = COLON;
        at = writePlain(content, bytes, at + 1, depth + 1);
      }
    }
  } else {
    const isDate = value instanceof Date && Number.isFinite(+value);
    return isDate ? writeString(value.toJSON(), bytes, start) : FAILED;
  }
  const end = Math.max(at, start + 1);
  bytes[start] = isArray ? LIST_START : MAP_START;
  bytes[end] = isArray ? LIST_END : MAP_END;
  return end + 1;
}
