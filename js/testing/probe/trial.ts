// What probe's trials start from, and what they give.

import type { ResolvedTool } from "../../core/manifest.js";
import type { Arguments, Fault, Verdict } from "../../core/types.js";
import { previewText } from "../../wording/preview.js";
import type { Gate } from "../case.js";
import { type Case, decide, fixturesOf, type Situation } from "../case.js";
import { type Fixtures, isMap, joinedRecords, listOf, recordIn } from "../fixtures.js";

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

export interface Looked {
  tool: string;
  arguments: Arguments;
  result: unknown;
}

/** A call, with its verdict and the records that its check read. */
export interface Start {
  gate: Gate;
  tool: ResolvedTool;
  /** Its `records` list each look-up under its full arguments, even where the case's did not. */
  situation: Omit<Situation, "arguments"> & { arguments: Arguments; records: Fixtures };
  verdict: Verdict;
  lookups: Looked[];
}

/** Where trials put what they learn. */
export interface Prober {
  /** Decides a changed call, and reports any fault in a rule. `change` says how it was changed. */
  attempt(situation: Situation, change: string): Verdict;
  /** Keeps the first finding of each code, tool and `subject`. */
  report(finding: Omit<Finding, "tool" | "path">, subject?: string): void;
  /** Notes something that could not be tried. */
  skip(tool: string, message: string): void;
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
  const records = joinedRecords(fixturesOf(lookups), given.records ?? {});
  const situation = { ...given, name: tool.name, arguments: verdict.args ?? {}, records };
  return { gate, tool, situation, verdict, lookups };
}

export const passes = ({ decision }: Verdict) => decision !== "deny";

const amountLines = ({ preview }: Verdict) => preview?.lines.filter((line) => line.currency) ?? [];

/** For each line of the preview that has a currency, its amounts. */
export function amountsOf(verdict: Verdict): unknown[][] {
  return amountLines(verdict).map(({ value }) =>
    [value].flat().map((each: unknown) => (isMap(each) ? each.amount : each)),
  );
}

/** A sentence that gives those lines, after a space, or nothing if there are none. */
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
