// The context of a check comes from the developer, not the model, so a mistake in it throws.
import { stringifyJson } from "./json.js";
import { isOptional, refuseUnknownKeys } from "./options.js";
import type { CheckContext } from "./types.js";

const KEYS = ["audience", "user", "now", "calls", "stage", "usage", "strict", "defer", "explain"];
const USAGE_KEYS = ["session", "minute", "day"];

/** A date, or a time with its offset. Other text would be another instant on another machine. */
const FIXED_INSTANT = /^\d{4}-\d\d-\d\d$|(z|[+-]\d\d:\d\d)$/i;

function expect(holds: boolean, key: string, what: string): void {
  if (!holds) {
    throw new TypeError(`Expected the context's "${key}" to be ${what}.`);
  }
}

function areCounts(counts: object | undefined): boolean {
  const isCount = (count: unknown) =>
    count === undefined || (Number.isSafeInteger(count) && (count as number) >= 0);
  return isOptional(counts, "object") && Object.values(counts ?? {}).every(isCount);
}

function epochMilliseconds(now: CheckContext["now"]): number {
  const isAmbiguous = typeof now === "string" && !FIXED_INSTANT.test(now);
  const time = isAmbiguous ? Number.NaN : new Date(now ?? Date.now()).getTime();
  expect(!Number.isNaN(time), "now", "a Date, epoch milliseconds or RFC 3339 text");
  return time;
}

/** Checks the part of a context that every call depends on. */
export function checkContext(context: CheckContext): void {
  refuseUnknownKeys("the context", context, KEYS);
  const { audience, stage, strict, defer } = context;
  expect(isOptional(audience, "string"), "audience", "a string");
  const isStage = stage === undefined || stage === "model" || stage === "confirmed";
  expect(isStage, "stage", '"model" or "confirmed"');
  expect(isOptional(strict, "boolean"), "strict", "a boolean");
  expect(isOptional(defer, "boolean"), "defer", "a boolean");
}

/** The whole context, checked, as the JSON that `gate::readContext` takes. */
export function contextText(context: CheckContext = {}): string {
  checkContext(context);
  const { user, calls, usage, explain } = context;
  expect(isOptional(explain, "boolean"), "explain", "a boolean");
  expect(isOptional(user, "object"), "user", "an object");
  expect(areCounts(calls), "calls", "counts by tool name");
  expect(areCounts(usage), "usage", "counts");
  refuseUnknownKeys('the context\'s "usage"', usage ?? {}, USAGE_KEYS);
  return stringifyJson({ ...context, now: epochMilliseconds(context.now) });
}
