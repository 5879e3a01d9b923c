// Records and users, as JSON for rules to read. JSON leaves a getter out and writes a promise as
// `{}`, and a rule such as `!has(order.refundedAt)` would pass on either. So whatever JSON would
// lose is written as a fault, which denies the call only if an expression reads it.
import { jsonView, Writer } from "./json.js";

/** Deeper data is left to the Writer, which finds cycles. */
const MAX_PLAIN_DEPTH = 64;
const MAX_DEPTH = 1000;

/** The text that the core reads as a fault: see `read` in src/rules/data.hpp. */
function fault(reason: string): string {
  return `\udead${reason}`;
}

export function faultText(reason: string): string {
  return JSON.stringify(fault(reason));
}

/** `object`, with a fault for each field that only its class has. A getter might run a query. */
function withInherited(object: object): object {
  let view = object;
  let type = Object.getPrototypeOf(object);
  for (; type && Object.getPrototypeOf(type); type = Object.getPrototypeOf(type)) {
    for (const [name, { get }] of Object.entries(Object.getOwnPropertyDescriptors(type))) {
      if (get && !Object.hasOwn(view, name)) {
        const reason = `"${name}" is a getter. Return a plain object, or give its class a toJSON.`;
        view = { ...view, [name]: fault(reason) };
      }
    }
  }
  return view;
}

function dataView(value: unknown, key: string): unknown {
  if (typeof (value as PromiseLike<unknown> | undefined)?.then === "function") {
    return fault(`"${key}" is a promise. Await it before returning it.`);
  }
  if ((typeof value === "number" || value instanceof Date) && !Number.isFinite(+value)) {
    return fault(`"${key}" is ${value}.`);
  }
  const view = jsonView(value, key);
  const isObject = view === value && typeof view === "object" && view && !Array.isArray(view);
  return isObject ? withInherited(view) : view;
}

/**
 * `room`, less about the length of `value` as JSON. It is NaN if `JSON.stringify`, which is much
 * faster than a Writer, would not write it rightly.
 */
function roomAfter(value: unknown, room: number, depth: number): number {
  if (typeof value === "string") {
    return room - value.length - 2;
  }
  if (typeof value !== "object" || value === null) {
    const isPlain = value == null || typeof value === "boolean" || Number.isFinite(value);
    return isPlain ? room - 1 : Number.NaN;
  }
  let left = depth < MAX_PLAIN_DEPTH ? room - 2 : Number.NaN;
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length && left >= 0; index++) {
      left = roomAfter(value[index], left, depth + 1);
    }
  } else if (Object.getPrototypeOf(value) === Object.prototype) {
    for (const key in value) {
      if (!(left >= 0)) {
        break;
      }
      left = roomAfter((value as Record<string, unknown>)[key], left - key.length - 4, depth + 1);
    }
  } else if (!(value instanceof Date && Number.isFinite(+value))) {
    return Number.NaN;
  }
  return left;
}

/** Undefined if the text would be longer than `maxLength`, or the value contains itself. */
export function dataText(value: unknown, maxLength: number): string | undefined {
  const room = roomAfter(value, maxLength, 0);
  if (Number.isNaN(room)) {
    const writer = new Writer(maxLength, MAX_DEPTH, JSON.stringify, dataView);
    writer.write(dataView(value, "it"), 0);
    return writer.stopped ? undefined : writer.text;
  }
  const text = room < 0 ? undefined : JSON.stringify(value ?? null);
  return text && text.length <= maxLength ? text : undefined;
}
