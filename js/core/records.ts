// The host's side of records. The core does no I/O: a step of a check gives a verdict, or says what
// it needs (see src/gate/records.hpp). This gets those things, and asks again.
import { dataText, faultText } from "./data.js";
import type { HistoryEntry, Known, Need, RecordSources, Verdict } from "./types.js";
import { zoneOffset } from "./zones.js";

/** How far back `history` reaches. It is kHistoryMs in the core. */
export const HISTORY_DAYS = 30;

/** The most JSON text that one check's records may hold. A record that would pass it has failed. */
export const MAX_DATA_LENGTH = 2 ** 24;

const FAILED = "[]";

type Eventually<Value> = Value | PromiseLike<Value>;

function isPromise<Value>(value: Eventually<Value>): value is PromiseLike<Value> {
  return typeof (value as PromiseLike<Value> | undefined)?.then === "function";
}

function whenReady<Value, Result>(
  value: Eventually<Value>,
  next: (value: Value) => Result | Promise<Result>,
): Result | Promise<Result> {
  return isPromise(value) ? Promise.resolve(value).then(next) : next(value);
}

export function newKnown(): Known {
  return { now: Date.now(), rounds: 0, length: 0, answers: {} };
}

/** Makes the next step ask for history and `once` values again. Records stay. */
export function forgetHistory(known: Known): void {
  for (const [key, text] of Object.entries(known.answers)) {
    if (/^(history|once) /.test(key)) {
      known.length -= text.length;
      delete known.answers[key];
    }
  }
}

function plainEntry({ at, args = {}, values = {}, result = null, status = "done" }: HistoryEntry) {
  return { args, values, result, at: new Date(at).getTime(), status };
}

function listOf<Item>(byTool: Readonly<Record<string, readonly Item[]>> = {}, tool: string) {
  return (Object.hasOwn(byTool, tool) && byTool[tool]) || [];
}

function fetchNeed(need: Need, { lookup, history, once }: RecordSources): unknown {
  if ("zone" in need) {
    return zoneOffset(need.zone, need.at);
  }
  if ("tool" in need) {
    return lookup?.(need.tool, need.arguments);
  }
  if ("once" in need) {
    return typeof once === "function" ? once(need.once, need.values) : listOf(once, need.once);
  }
  const { history: tool, parts, ...range } = need;
  const entries =
    typeof history === "function" ? history(tool, range, parts) : listOf(history, tool);
  return whenReady(entries, (list) => list.map(plainEntry));
}

function tooLarge(need: Need): string {
  const what = "tool" in need ? `A record of "${need.tool}"` : "The history";
  return `${what} contains itself, or takes this check's data past 16 MB. Return only what rules read.`;
}

/**
 * Fetches one need into `known`. It never throws or rejects: a fetch that fails is kept as failed.
 */
function answer(key: string, need: Need, sources: RecordSources, known: Known): unknown {
  known.answers[key] = FAILED;
  try {
    const kept = whenReady(fetchNeed(need, sources), (value) => {
      if (!(value instanceof Error)) {
        const text = dataText(value, MAX_DATA_LENGTH - known.length);
        known.answers[key] = `[${text ?? faultText(tooLarge(need))}]`;
        known.length += (known.answers[key] as string).length;
      }
    });
    return kept?.catch(() => undefined);
  } catch {
    return undefined;
  }
}

/**
 * Takes steps until a verdict is final, fetching together what each one needs into `known`. It is a
 * promise only if a step or a source gave one. Without the source of some need, the verdict is
 * that step's: a refusal that has `needs`.
 *
 * @example
 * const verdict = await inquire((known) => gate.step(call, context, known), { lookup });
 */
export function inquire(
  step: (known: Known) => Eventually<Verdict>,
  sources: RecordSources,
  known: Known = newKnown(),
): Verdict | Promise<Verdict> {
  return whenReady(step(known), (verdict) => {
    const needs = Object.entries(verdict.needs ?? {});
    const hasSource = (need: Need) =>
      "zone" in need || sources["tool" in need ? "lookup" : "once" in need ? "once" : "history"];
    if (needs.length === 0 || !needs.every(([, need]) => hasSource(need))) {
      return verdict;
    }
    known.rounds += 1;
    const waits = needs.map(([key, need]) => answer(key, need, sources, known)).filter(isPromise);
    return whenReady(waits.length > 0 ? Promise.all(waits) : waits, () =>
      inquire(step, sources, known),
    );
  });
}
