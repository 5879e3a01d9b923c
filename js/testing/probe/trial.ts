// What probe's trials start from, and what they give.

import type { ResolvedTool } from "../../core/manifest.js";
import type { Arguments, Fault, Verdict } from "../../core/types.js";
import { isObject } from "../../server/config/check.js";
import { previewText } from "../../wording/preview.js";
import { type Case, decide, fixturesOf, type Gate, type Situation } from "../case.js";
import { type Fixtures, isSame, joinedRecords, listOf, recordIn } from "../fixtures.js";
import { type Leaf, leavesOf, withValue } from "./leaves.js";

export type FindingCode =
  "stranger" | "repeat" | "duplicate_item" | "unbounded" | "negative" | "rule_error";

export interface Finding {
  code: FindingCode;
  tool: string;
  /** The JSON Pointer of the tool in the manifest, or of the expression that has a fault. */
  path: string;
  /** Where the fault starts in that expression. */
  start?: number;
  /** What a visitor could do. */
  message: string;
  mend: string;
  /** A case that fails until the hole is mended. */
  case: Case;
}

export interface Lookup {
  tool: string;
  arguments: Arguments;
  result: unknown;
}

/** A call that trials start from, with its verdict and the records that its check read. */
export interface Start {
  gate: Gate;
  tool: ResolvedTool;
  /** Its `records` list each look-up under its full arguments, even where the case's did not. */
  situation: Omit<Situation, "arguments"> & { arguments: Arguments; records: Fixtures };
  verdict: Verdict;
  lookups: Lookup[];
}

/** How many records deep a chain of look-ups is followed, as from a user to an account to a plan. */
export const MOST_LINKS = 3;

/** Where trials put what they learn. */
export interface Prober {
  /** Decides a changed call, and reports any fault in a rule. `change` says how it was changed. */
  attempt(situation: Situation, change: string): Verdict;
  /** Keeps the first finding of each code, tool and `subject`. */
  report(finding: Omit<Finding, "tool" | "path">, subject?: string): void;
  /** Notes something that could not be tried. */
  skip(tool: string, message: string): void;
}

/**
 * The fixtures that the call, its user or its look-ups lead to, by a value in them or in another of
 * those fixtures. A shared file may hold thousands more, which would slow each trial and fill its case.
 */
function relatedRecords(
  { records = {}, arguments: args, user }: Situation,
  lookups: Lookup[],
): Fixtures {
  const textsOf = (value: unknown) => leavesOf(value).map(({ text }) => text);
  const known = new Set(textsOf([args, user, lookups]));
  const keys = new Map(
    Object.values(records)
      .flat()
      .map((each) => [each, Object.values(each.arguments ?? {})]),
  );
  const isKnown = (key: unknown) =>
    typeof key === "object" || typeof key === "boolean" || known.has(`${key}`.toLowerCase());
  for (let link = 0; link < MOST_LINKS; link++) {
    const reached = [...keys].filter(([, values]) => values.every(isKnown));
    for (const [fixture] of reached) {
      keys.delete(fixture);
      textsOf(fixture.result).forEach(known.add, known);
    }
  }
  const kept = Object.entries(records).map(([tool, listed]) => [
    tool,
    listed.filter((each) => !keys.has(each)),
  ]);
  return Object.fromEntries(kept);
}

export function startOf(gate: Gate, tool: ResolvedTool, given: Situation): Start {
  const verdict = decide(gate, given);
  const lookups = (verdict.lookups ?? [])
    .filter(({ failed }) => !failed)
    .map(({ tool: read, arguments: args }) => {
      return {
        tool: read,
        arguments: args,
        result: recordIn(listOf(given.records, read) ?? [], args),
      };
    });
  const records = joinedRecords(
    fixturesOf(lookups),
    relatedRecords({ ...given, arguments: verdict.args }, lookups),
  );
  const situation = { ...given, name: tool.name, arguments: verdict.args ?? {}, records };
  return { gate, tool, situation, verdict, lookups };
}

export const passes = ({ decision }: Verdict) => decision !== "deny";

const amountLines = ({ preview }: Verdict) => preview?.lines.filter((line) => line.currency) ?? [];

/** For each line of the preview that has a currency, its amounts. */
export function amountsOf(verdict: Verdict): unknown[][] {
  return amountLines(verdict).map(({ value }) =>
    [value].flat().map((each: unknown) => (isObject(each) ? each.amount : each)),
  );
}

export const showSame = (left: Verdict, right: Verdict) =>
  isSame(amountsOf(left), amountsOf(right));

/** Whether one more or less in this argument changes the amount, on the same records. */
export function scalesAmount({ gate, situation, verdict }: Start, { path, value }: Leaf): boolean {
  return [1, -1].some((step) => {
    const near = typeof value === "string" ? `${Number(value) + step}` : Number(value) + step;
    const args = withValue(situation.arguments, path, near);
    const changed = decide(gate, { ...situation, arguments: args });
    return (
      passes(changed) && isSame(changed.lookups, verdict.lookups) && !showSame(changed, verdict)
    );
  });
}

/** A sentence that quotes the lines with an amount, after a space, or nothing if there are none. */
export function amountsText(verdict: Verdict): string {
  const text = previewText({ lines: amountLines(verdict) }, { language: "en" });
  return text && ` The card shows "${text.replaceAll("\n", '", "')}".`;
}

export function faultFinding(situation: Situation, change: string, fault: Fault) {
  const { path, start, text, message } = fault;
  return {
    code: "rule_error",
    path,
    start,
    message: `${change} makes \`${text}\` fault: ${message}`,
    mend: "Correct the expression or the record. For a field that may be missing, use has().",
    case: { title: `No rule of ${situation.name} faults`, ...situation, expect: "deny" },
  } satisfies Omit<Finding, "tool">;
}
