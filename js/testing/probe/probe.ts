// Starts from each sound case, and tries what a dishonest visitor would. It only checks calls, on the
// cases' own records. tests/node/testing shows what it finds, and what it leaves alone.

import { stringifyJson } from "../../core/json.js";
import type { ResolvedTool } from "../../core/manifest.js";
import {
  type Case,
  decide,
  explainedProblems,
  fixturesOf,
  type Gate,
  partsOf,
  type Situation,
  UNDECIDED,
} from "../case.js";
import { exampleOf } from "../example.js";
import { joinedRecords } from "../fixtures.js";
import { argumentKey, tryDuplicates, tryNumbers, tryRepeat } from "./amounts.js";
import { isEmail, leavesOf, pathText, valuesOf } from "./leaves.js";
import { isMoney, sendsUser } from "./names.js";
import { type Ownership, ownershipOf } from "./ownership.js";
import { tryStrangers, typedValues } from "./strangers.js";
import {
  amountsOf,
  type Finding,
  faultFinding,
  type Lookup,
  type Prober,
  passes,
  type Start,
  startOf,
} from "./trial.js";

export type { Finding } from "./trial.js";

export interface ProbeReport {
  /** How many cases it started from, and how many changed calls it checked. */
  cases: number;
  trials: number;
  findings: Finding[];
  /** What it could not try. `case` is a position among the cases that it was given. */
  skipped: { case: number; tool: string; message: string }[];
  /** The tools that somebody may call, and that it had no case to start from for. */
  untested: string[];
}

export const LIMITS_OF_PROBE =
  "Probe cannot find a wrong sum, a clause that was left out, or a limit that is too high. " +
  "Write cases for those.";

const MOST_GUESSES = 40;

class Run implements Prober {
  readonly result: ProbeReport = { cases: 0, trials: 0, findings: [], skipped: [], untested: [] };
  readonly tested = new Set<string>();
  /** The position of the case that is being probed. */
  position = 0;
  readonly #gate: Gate;
  readonly #seen = new Set<string>();

  constructor(gate: Gate) {
    this.#gate = gate;
  }

  attempt(situation: Situation, change: string) {
    this.result.trials++;
    const verdict = decide(this.#gate, situation);
    for (const fault of verdict.faults ?? []) {
      this.report(faultFinding(situation, change, fault), `${fault.path} ${fault.start}`);
    }
    const unread = verdict.lookups?.find(({ failed }) => failed);
    if (unread) {
      this.skip(
        situation.name,
        `Some trials need records of ${unread.tool}, which the case lacks.`,
      );
    }
    return verdict;
  }

  report(finding: Omit<Finding, "tool" | "path">, subject = ""): void {
    const { code, case: given } = finding;
    const index = this.#gate.manifest.tools.findIndex(({ name }) => name === given.name);
    if (this.#isNew(code, given.name, subject)) {
      this.result.findings.push({ tool: given.name, path: `/tools/${index}`, ...finding });
    }
  }

  skip(tool: string, message: string): void {
    if (this.#isNew(tool, message)) {
      this.result.skipped.push({ case: this.position, tool, message });
    }
  }

  #isNew(...key: string[]): boolean {
    return this.#seen.size < this.#seen.add(key.join("\n")).size;
  }
}

/**
 * Rules that read an `askVisitor` value wait until it is typed, so anybody reaches the empty card.
 * This gives the call as it is confirmed, with each such value taken from the records or made up.
 */
function confirmed(start: Start): Start | undefined {
  const { gate, tool, situation } = start;
  if (tool.askVisitor.length === 0 || situation.stage === "confirmed") {
    return start;
  }
  const known = valuesOf([situation.user, situation.records]);
  const guesses = tool.askVisitor.map((name) => {
    const schema = gate.outline(tool.name).properties.get(name);
    const wantsEmail = /mail/i.test(name) || schema?.keywords.format === "email";
    const alike = known.filter((leaf) =>
      wantsEmail ? isEmail(leaf) : pathText(leaf.path.slice(-1)).includes(name),
    );
    const [likely, others] = [alike, known].map((leaves) => leaves.map(({ value }) => value));
    return [...new Set([likely?.slice(0, MOST_GUESSES / 2), [exampleOf(schema)], others].flat())];
  });
  for (let turn = 0; turn <= MOST_GUESSES; turn++) {
    const typed = tool.askVisitor.map((name, at) => [
      name,
      guesses[at]?.[turn] ?? guesses[at]?.[0],
    ]);
    const args = { ...situation.arguments, ...Object.fromEntries(typed) };
    const next = startOf(gate, tool, { ...situation, arguments: args, stage: "confirmed" });
    if (passes(next.verdict)) {
      return next;
    }
  }
  const { arguments: read, allArguments } = gate.reads(tool.name);
  return allArguments || tool.askVisitor.some((name) => read.includes(name)) ? undefined : start;
}

/** What to tell the owner of a call that takes a private record, when the case shows no owner. */
function whyNoStrangers({ gate, tool, situation, lookups }: Start) {
  const isPrivate = (name: string) => gate.tool(name)?.audiences?.includes("public") === false;
  const hasRecord = lookups.some((each) => isPrivate(each.tool) && leavesOf(each.arguments)[0]);
  const hasId = valuesOf(situation.arguments).some(({ isId }) => isId);
  return tool.builtin || sendsUser(tool) || !(hasRecord || (hasId && isPrivate(tool.name)))
    ? undefined
    : "Nothing in the case says that its arguments are this user's, so other callers were not tried.";
}

/** The reads that a check looked up, as a visitor could call them. */
function probeLookups(start: Start, run: Run): void {
  const { gate, situation, lookups } = start;
  const typed = typedValues(start);
  for (const { tool: name, arguments: args } of lookups) {
    const tool = gate.tool(name) as ResolvedTool;
    if (tool.audiences?.length !== 0 && !sendsUser(tool)) {
      const read = startOf(gate, tool, { ...situation, name, arguments: args, stage: "confirmed" });
      run.tested.add(name);
      tryStrangers(read, ownershipOf(read, typed), [], run);
    }
  }
}

/** What is learnt from all the cases together. */
interface Shared {
  /** The arguments that some case passes with a negative number. */
  signed: Set<string>;
  /** By user, the records that their cases looked up. */
  lookups: Map<string, Lookup[]>;
}

const userOf = ({ situation: { user } }: Start) => (user ? stringifyJson(user) : "");

/** A write with no rule looks nothing up, so only the user's other cases can say what is theirs. */
function withOwnership(start: Start, shared: Shared): [Start, Ownership] {
  const { tool, situation } = start;
  const ownership = ownershipOf(start, typedValues(start));
  if (ownership.owned.length > 0 || tool.effect === "read" || !situation.user) {
    return [start, ownership];
  }
  const others = fixturesOf(shared.lookups.get(userOf(start)) ?? []);
  const wider = {
    ...start,
    situation: { ...situation, records: joinedRecords(situation.records, others) },
  };
  const shown = ownershipOf(wider, typedValues(start));
  return shown.owned.length > 0 ? [wider, shown] : [start, ownership];
}

function probeCase(start: Start, given: Case, shared: Shared, run: Run): void {
  const { tool, situation, verdict } = start;
  const [shown, ownership] = withOwnership(start, shared);
  const isOwned = ownership.owned.length > 0;
  const gap = tool.builtin ? undefined : tryStrangers(shown, ownership, typedValues(start), run);
  const why = isOwned ? gap : whyNoStrangers(start);
  if (why) {
    run.skip(tool.name, why);
  }
  probeLookups(start, run);

  if (tool.effect === "read") {
    return;
  }
  if (amountsOf(verdict).length > 0) {
    if (!given.repeatable) {
      tryRepeat(start, given, run);
    }
    tryDuplicates(start, ownership, run);
    tryNumbers(start, shared.signed, run);
  } else if (Object.keys({ ...situation.arguments, ...verdict.values }).some(isMoney)) {
    run.skip(tool.name, "Its preview has no line with a `currency`, so no amount was tried.");
  }
}

/** Undefined for a case that is denied, or that makes a rule fault. */
function soundStart(gate: Gate, given: Case, run: Run): Start | undefined {
  const { situation, expected } = partsOf(given);
  if (expected.problems?.some((code) => UNDECIDED.includes(code))) {
    return undefined;
  }
  const verdict = decide(gate, situation);
  const tool = gate.tool(verdict.tool);
  for (const fault of verdict.faults ?? []) {
    const finding = faultFinding(situation, "The case itself", fault);
    run.report(
      {
        ...finding,
        case: {
          ...given,
          name: verdict.tool,
          records: tool && startOf(gate, tool, situation).situation.records,
        },
      },
      `${fault.path} ${fault.start}`,
    );
  }
  if (expected.expect === "deny" || verdict.faults?.length) {
    return undefined;
  }
  if (!tool || !passes(verdict)) {
    const unread = verdict.lookups?.find(({ failed }) => failed);
    const why = unread
      ? `The case has no records of ${unread.tool}. "callgate check --as-case" writes one that has.`
      : `The case is denied: ${explainedProblems(gate, verdict, given.audience)[0]?.message}`;
    run.skip(given.name, why);
    return undefined;
  }
  const start = confirmed(startOf(gate, tool, situation));
  if (!start) {
    run.skip(
      tool.name,
      `Give the case its ${tool.askVisitor.join(" and ")}, and \`stage: confirmed\`.`,
    );
  }
  return start;
}

export function probe(gate: Gate, cases: Case[]): ProbeReport {
  const run = new Run(gate);
  const starts = cases.flatMap((given, position) => {
    run.position = position;
    const start = soundStart(gate, given, run);
    return start ? [{ start, given, position }] : [];
  });
  const signed = new Set(
    starts.flatMap(({ start: { tool, situation } }) =>
      valuesOf(situation.arguments)
        .filter(({ value }) => Number(value) < 0)
        .map(({ path }) => argumentKey(tool.name, path)),
    ),
  );
  const lookups = new Map<string, Lookup[]>();
  for (const { start } of starts) {
    lookups.set(userOf(start), [...(lookups.get(userOf(start)) ?? []), ...start.lookups]);
  }
  for (const { start, given, position } of starts) {
    run.position = position;
    run.tested.add(start.tool.name);
    probeCase(start, given, { signed, lookups }, run);
  }
  const untested = gate.manifest.tools
    .filter(
      ({ name, audiences, builtin }) =>
        !run.tested.has(name) && !builtin && audiences?.length !== 0,
    )
    .map(({ name }) => name);
  return { ...run.result, cases: starts.length, untested };
}
