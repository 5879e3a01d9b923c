// A file of cases: calls, each with the decision that its owner expects, and messages to say.
import type { Gate } from "../../core/gate.js";
import { stringifyJson } from "../../core/json.js";
import type { Call, Decision, Verdict } from "../../core/types.js";
import { describePlace, type Place } from "../../server/config/files/source.js";
import { type Circumstances, describeReasons, examine } from "../examine.js";
import { readData } from "../files.js";
import { FIXTURES, type Fixtures, holds, PAST_CALLS, TIME } from "../fixtures.js";
import type { Reads } from "../reads.js";
import type { Saying } from "./sayings.js";

interface Expectation {
  expect: Decision;
  confirmBy?: "visitor" | "staff";
  /** Codes that must be among the verdict's problems. */
  problems?: string[];
  /** Some of the tool's `let` values. */
  values?: object;
}

export type Case = Call & Expectation & Circumstances & { title?: string; records?: Fixtures };

export interface CaseResult extends Place {
  title: string;
  passed: boolean;
  expected: Expectation;
  verdict: Verdict;
}

const COUNT = { type: "integer", minimum: 0, maximum: Number.MAX_SAFE_INTEGER };

const CALL = {
  type: "object",
  properties: {
    title: { type: "string" },
    name: { type: "string" },
    arguments: { type: ["object", "string"] },
    expect: { enum: ["allow", "confirm", "deny"] },
    confirmBy: { enum: ["visitor", "staff"] },
    problems: { type: "array", items: { type: "string" } },
    values: { type: "object" },
    records: FIXTURES,
    history: PAST_CALLS,
    audience: { type: "string" },
    user: { type: ["object", "null"] },
    now: TIME,
    calls: { type: "object", additionalProperties: COUNT },
    usage: {
      type: "object",
      properties: { session: COUNT, minute: COUNT, day: COUNT },
      additionalProperties: false,
    },
    stage: { enum: ["model", "confirmed"] },
    strict: { type: "boolean" },
  },
  required: ["name", "expect"],
  additionalProperties: false,
};

const { title, name, audience, user, now, records, history } = CALL.properties;

const SAYING = {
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
  items: { if: { required: ["say"] }, then: SAYING, else: CALL },
};

function meets(verdict: Verdict, { expect, confirmBy, problems = [], values }: Expectation) {
  const codes = verdict.problems.map(({ code }) => code);
  // A call that goes on to staff after its visitor is confirmed by both.
  const parties = [verdict.confirmBy, verdict.escalation && "staff"];
  const read = Object.fromEntries(verdict.trace?.map(({ name, value }) => [name, value]) ?? []);
  return (
    verdict.decision === expect &&
    (!confirmBy || parties.includes(confirmBy)) &&
    problems.every((code) => codes.includes(code)) &&
    holds(read, values ?? {}) &&
    // A record that could not be had denies any call, which shows nothing of the rules.
    codes.includes("lookup_failed") === problems.includes("lookup_failed")
  );
}

export async function readCases(file: string): Promise<{ given: Case | Saying; place: Place }[]> {
  const { value, source } = await readData<(Case | Saying)[]>(file, "a list of cases", CASES);
  return value.map((given, index) => ({ given, place: source.placeOf(`/${index}`) }));
}

export async function runCase(shared: Reads, given: Case, place: Place): Promise<CaseResult> {
  const { title, name, arguments: args = "{}", records, ...rest } = given;
  const { expect, confirmBy, problems, values, ...context } = rest;
  const expected = { expect, confirmBy, problems, values };
  const verdict = await shared.using(records, (reads) =>
    examine(reads, { name, arguments: args }, context),
  );
  return { ...place, title: title ?? name, passed: meets(verdict, expected), expected, verdict };
}

function describeDecision(decision: Decision, confirmBy?: string, codes: string[] = []): string {
  const by = confirmBy ? ` by ${confirmBy}` : "";
  return `${decision}${by}${codes.length > 0 ? ` (${codes.join(", ")})` : ""}`;
}

export function describeFailure(gate: Gate, result: CaseResult): string[] {
  const { title, expected, verdict } = result;
  const wanted = describeDecision(expected.expect, expected.confirmBy, expected.problems);
  const having = expected.values ? ` with ${stringifyJson(expected.values)}` : "";
  const isUnread = verdict.problems.some(({ code }) => code === "lookup_failed");
  const found = isUnread ? "no records" : describeDecision(verdict.decision, verdict.confirmBy);
  return [
    `${describePlace(result)}: ${title}: expected ${wanted}${having}, got ${found}`,
    ...describeReasons(verdict, gate.tool(verdict.tool)),
  ];
}
