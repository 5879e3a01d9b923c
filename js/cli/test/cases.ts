// A file of cases: calls, each with the decision that its owner expects, and messages to say.
import type { Gate } from "../../core/gate.js";
import type { Call, CheckContext, Decision, Verdict } from "../../core/types.js";
import { describePlace, type Place } from "../../server/config/files/source.js";
import { readData } from "../files.js";
import { describeProblem } from "../output.js";
import type { Saying } from "./sayings.js";

interface Expectation {
  expect: Decision;
  confirmBy?: "visitor" | "staff";
  /** Codes that must be among the verdict's problems. */
  problems?: string[];
}

export type Case = Call &
  Expectation &
  Omit<CheckContext, "defer" | "explain"> & { title?: string };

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
    audience: { type: "string" },
    user: { type: ["object", "null"] },
    now: { type: "string", format: "date-time" },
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

const { title, name, audience, user, now } = CALL.properties;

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

function meets(verdict: Verdict, { expect, confirmBy, problems = [] }: Expectation): boolean {
  return (
    verdict.decision === expect &&
    verdict.confirmBy === (confirmBy ?? verdict.confirmBy) &&
    problems.every((code) => verdict.problems.some((problem) => problem.code === code))
  );
}

export async function readCases(file: string): Promise<{ given: Case | Saying; place: Place }[]> {
  const { value, source } = await readData<(Case | Saying)[]>(file, "a list of cases", CASES);
  return value.map((given, index) => ({ given, place: source.placeOf(`/${index}`) }));
}

export function runCase(gate: Gate, given: Case, place: Place): CaseResult {
  const { title, name, arguments: args, expect, confirmBy, problems, ...context } = given;
  const expected = { expect, confirmBy, problems };
  const verdict = gate.check({ name, arguments: args ?? "{}" }, { ...context, explain: true });
  return { ...place, title: title ?? name, passed: meets(verdict, expected), expected, verdict };
}

function describeDecision(decision: Decision, confirmBy?: string, codes: string[] = []): string {
  const by = confirmBy ? ` by ${confirmBy}` : "";
  return `${decision}${by}${codes.length > 0 ? ` (${codes.join(", ")})` : ""}`;
}

export function describeFailure({ title, expected, verdict, ...place }: CaseResult): string[] {
  const wanted = describeDecision(expected.expect, expected.confirmBy, expected.problems);
  const found = describeDecision(verdict.decision, verdict.confirmBy);
  return [
    `${describePlace(place)}: ${title}: expected ${wanted}, got ${found}`,
    ...verdict.problems.map((problem) => `  ${describeProblem(problem)}`),
  ];
}
