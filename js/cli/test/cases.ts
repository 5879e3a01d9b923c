// A file of cases: calls, each with the decision that its owner expects, and messages to say.
import type { Gate } from "../../core/gate.js";
import { stringifyJson } from "../../core/json.js";
import type { Decision, Verdict } from "../../core/types.js";
import { describePlace, type Place } from "../../server/config/files/source.js";
import {
  CASE,
  type Case,
  type Circumstances,
  type Expectation,
  fixturesOf,
  goesToStaff,
  meets,
  objectionsOf,
  partsOf,
  previewValues,
  UNDECIDED,
} from "../../testing/case.js";
import { confirmersOf, describeReasons, examine } from "../examine.js";
import { expectTools, readData } from "../files.js";
import type { Reads } from "../reads.js";
import type { MessageCase } from "./messages.js";

export interface CaseResult extends Place {
  title: string;
  passed: boolean;
  expected: Expectation;
  verdict: Verdict;
}

const { title, name, audience, user, now, records, history } = CASE.properties;

const MESSAGE_CASE = {
  type: "object",
  properties: {
    title,
    say: { type: "string", pattern: "\\S" },
    name,
    arguments: { type: "object" },
    expect: { enum: ["allow", "confirm", "deny", "no_call"] },
    audience,
    user,
    now,
    records,
    history,
    timeZone: { type: "string" },
  },
  additionalProperties: false,
};

const CASES = {
  type: "array",
  minItems: 1,
  // biome-ignore lint/suspicious/noThenProperty: it is JSON Schema's keyword
  items: { if: { required: ["say"] }, then: MESSAGE_CASE, else: CASE },
};

/** Every case of these files, with its place. */
export async function readCases(gate: Gate, files: string[]) {
  const cases: { given: Case | MessageCase; place: Place }[] = [];
  for (const file of files) {
    const { value, source } = await readData<(Case | MessageCase)[]>(
      file,
      "a list of cases",
      CASES,
    );
    for (const [index, given] of value.entries()) {
      const place = source.placeOf(`/${index}`);
      const { after, once } = given as Case;
      const byTool = { ...given.records, ...given.history, ...after, ...once };
      expectTools(gate, Object.keys(byTool), describePlace(place));
      cases.push({ given, place });
    }
  }
  return cases;
}

export async function runCase(shared: Reads, given: Case, place: Place): Promise<CaseResult> {
  const { situation, expected } = partsOf(given);
  const { name, arguments: args = "{}", records, ...context } = situation;
  const verdict = await shared.using(records, (reads) =>
    examine(reads, { name, arguments: args }, context),
  );
  const passed = meets(verdict, expected);
  return { ...place, title: given.title ?? name, passed, expected, verdict };
}

/** The case that expects this verdict of `examine`, and needs none of the real records. */
export function caseOf(gate: Gate, verdict: Verdict, context: Circumstances): Case {
  const { tool: name, decision, problems, lookups = [] } = verdict;
  const tool = gate.tool(name);
  if (!tool || objectionsOf(verdict).some(({ code }) => UNDECIDED.includes(code))) {
    const reasons = describeReasons(verdict, tool).join("\n");
    throw new Error(`The rules did not decide this call, so it makes no case:\n${reasons}`);
  }
  const { history = {}, stage, now, ...rest } = context;
  const rule = objectionsOf(verdict).find((problem) => problem.rule !== undefined)?.rule;
  const hasTime = gate.reads(name).now || Object.keys(history).length > 0;
  return {
    name,
    arguments: verdict.args ?? verdict.arguments,
    ...rest,
    ...(stage === "confirmed" && { stage }),
    ...((now || hasTime) && { now: new Date(now ?? Date.now()).toISOString() }),
    ...(lookups.length > 0 && { records: fixturesOf(lookups as Parameters<typeof fixturesOf>[0]) }),
    ...(Object.keys(history).length > 0 && { history }),
    expect: decision,
    ...(goesToStaff(verdict) && decision === "confirm" && { confirmBy: "staff" }),
    ...(rule === undefined
      ? problems.length > 0 && { problems: [...new Set(problems.map(({ code }) => code))] }
      : { rule: rule + 1 }),
    ...(verdict.preview && { preview: previewValues(verdict) }),
  };
}

function describeDecision(decision: Decision, confirmBy?: string, codes: string[] = []): string {
  const by = confirmBy ? ` by ${confirmBy}` : "";
  return `${decision}${by}${codes.length > 0 ? ` (${codes.join(", ")})` : ""}`;
}

function describeExpected({ expect, confirmBy, problems, rule, values, preview }: Expectation) {
  return [
    describeDecision(expect, confirmBy, problems),
    rule && `from rule ${stringifyJson(rule)}`,
    values && `with ${stringifyJson(values)}`,
    preview && `showing ${stringifyJson(preview)}`,
  ];
}

function describeFound(verdict: Verdict, expected: Expectation): string {
  const objections = objectionsOf(verdict);
  if (objections.some(({ code }) => code === "lookup_failed")) {
    return "no records";
  }
  if (verdict.faults?.length) {
    return "a fault in a rule";
  }
  const rules = objections.flatMap(({ rule }) => (rule === undefined ? [] : [rule + 1]));
  const from = expected.rule && rules.length > 0 ? ` from rule ${rules.join(" and ")}` : "";
  return describeDecision(verdict.decision, confirmersOf(verdict)) + from;
}

export function describeFailure(gate: Gate, result: CaseResult): string[] {
  const { title, expected, verdict } = result;
  const wanted = describeExpected(expected).filter(Boolean).join(" ");
  return [
    `${describePlace(result)}: ${title}: expected ${wanted}, got ${describeFound(verdict, expected)}`,
    ...describeReasons(verdict, gate.tool(verdict.tool)),
  ];
}
