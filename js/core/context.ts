// The context of a check comes from the developer, not the model, so a mistake in it throws.
import { dataText } from "./data.js";
import { parseJson, stringifySmall } from "./json.js";
import { isOptional, refuseUnknownKeys } from "./options.js";
import { MAX_DATA_LENGTH } from "./records.js";
import type { CheckContext, Known } from "./types.js";

const KEYS = [
  "audience",
  "user",
  "now",
  "offset",
  "calls",
  "stage",
  "usage",
  "strict",
  "defer",
  "explain",
  "lookup",
  "history",
  "once",
  "holds",
  "coverage",
  "proposed",
  "reveal",
];
const PROPOSED_KEYS = ["arguments", "at"];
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

function epochMilliseconds(key: string, given: CheckContext["now"]): number {
  if (given === undefined || given === null) {
    return Date.now();
  }
  const isAmbiguous = typeof given === "string" && !FIXED_INSTANT.test(given);
  const time = isAmbiguous ? Number.NaN : new Date(given).getTime();
  expect(!Number.isNaN(time), key, "a Date, epoch milliseconds or RFC 3339 text");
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

function flagText(key: string, flag: boolean | undefined): string {
  if (flag === undefined) {
    return "";
  }
  expect(typeof flag === "boolean", key, "a boolean");
  return flag ? `,"${key}":true` : "";
}

function proposedText(proposed: NonNullable<CheckContext["proposed"]>): string {
  refuseUnknownKeys('the context\'s "proposed"', proposed, PROPOSED_KEYS);
  const { arguments: given, at } = proposed;
  const args = typeof given === "string" ? parseJson(given) : given;
  expect(isOptional(args, "object"), "proposed", "arguments that are an object");
  const time = at === undefined ? null : epochMilliseconds("proposed", at);
  return `,"proposed":${stringifySmall(args)},"proposedAt":${time}`;
}

export function nowOf(context: CheckContext | undefined, known: Known | undefined): number {
  return epochMilliseconds("now", context?.now ?? known?.now);
}

/** A context that passed `checkContext`, as the one line of JSON that `gate::readContext` takes. */
export function contextText(context: CheckContext = {}, known?: Known): string {
  const rest = otherMembers(context, known);
  const user = dataText(context.user, MAX_DATA_LENGTH);
  expect(user !== undefined, "user", "neither circular nor far too large");
  return `{"now":${nowOf(context, known)},"user":${user}${rest}}`;
}

/** All of that but `now` and `user`, each member after a comma. It checks the rest of the context. */
export function otherMembers(context: CheckContext = {}, known?: Known): string {
  const { audience, user, calls, stage, usage, proposed, lookup, history, once } = context;
  expect(isOptional(user, "object"), "user", "an object");
  let text = audience === undefined ? "" : `,"audience":${JSON.stringify(audience)}`;
  if (context.offset !== undefined) {
    expect(/^[+-]\d\d:\d\d$/.test(context.offset), "offset", 'text such as "+02:00"');
    text += `,"offset":"${context.offset}"`;
  }
  if (calls !== undefined) {
    expect(areCounts(calls), "calls", "counts by tool name");
    text += `,"calls":${stringifySmall(calls)}`;
  }
  if (usage !== undefined) {
    expect(areCounts(usage), "usage", "counts");
    refuseUnknownKeys('the context\'s "usage"', usage, USAGE_KEYS);
    text += `,"usage":${stringifySmall(usage)}`;
  }
  text += stage === "confirmed" ? ',"stage":"confirmed"' : "";
  text += flagText("strict", context.strict) + flagText("defer", context.defer);
  text += flagText("explain", context.explain) + flagText("reveal", context.reveal);
  text += flagText("holds", context.holds) + flagText("coverage", context.coverage);
  text += proposed === undefined ? "" : proposedText(proposed);

  expect(isOptional(lookup, "function"), "lookup", "a function");
  const isHistory = isOptional(history, "function") || typeof history === "object";
  expect(isHistory, "history", "a function, or calls by tool name");
  const isOnce = isOptional(once, "function") || typeof once === "object";
  expect(isOnce, "once", "a function, or values by tool name");
  if (known !== undefined && known.rounds > 0) {
    let answers = "";
    for (const key in known.answers) {
      answers += `${answers && ","}${JSON.stringify(key)}:${known.answers[key]}`;
    }
    text += `,"rounds":${known.rounds},"answers":{${answers}}`;
  }
  return text;
}
