// A test case: a call, its circumstances, and the verdict that its owner expects.
import type { Gate as WholeGate } from "../core/gate.js";
import type { Arguments, Call, CheckContext, Decision, Problem, Verdict } from "../core/types.js";
import { chooseText } from "../wording/local-text.js";
import {
  contains,
  FIXTURES,
  type Fixtures,
  fixtureFor,
  listOf,
  PAST_CALLS,
  type PastCalls,
  recordIn,
  TIME,
} from "./fixtures.js";

/** The members of a gate that are used, so that one from the built package fits as well. */
export type Gate = Pick<WholeGate, "check" | "manifest" | "outline" | "reads" | "tool">;

export interface Expectation {
  expect: Decision;
  /** Who has the last word: "staff" for a call that goes on to them after its visitor. */
  confirmBy?: "visitor" | "staff" | undefined;
  /** Codes that must be among the verdict's problems. */
  problems?: string[] | undefined;
  /** A rule that must not hold: its number, from 1, or a part of its message. */
  rule?: number | string | undefined;
  /** Some of the tool's `let` values. */
  values?: object | undefined;
  /** Some of the preview's values, by English label. Null expects no such line. */
  preview?: object | undefined;
}

export interface Circumstances
  extends Pick<
    CheckContext,
    "audience" | "user" | "now" | "calls" | "usage" | "stage" | "strict" | "offset" | "coverage"
  > {
  history?: PastCalls | undefined;
  /** By tool, the values of its `once` rules that it has run for, or that all are taken. */
  once?: Record<string, unknown[] | "all"> | undefined;
}

/** All that a verdict depends on. */
export interface Situation extends Call, Circumstances {
  records?: Fixtures | undefined;
}

export interface Case extends Situation, Expectation {
  title?: string | undefined;
  /** For `probe`: what the write changes in `records`, and whether it may run twice. */
  after?: Fixtures | undefined;
  repeatable?: boolean | undefined;
}

const COUNT = { type: "integer", minimum: 0, maximum: Number.MAX_SAFE_INTEGER };

export const CASE = {
  type: "object",
  properties: {
    title: { type: "string" },
    name: { type: "string" },
    arguments: { type: ["object", "string"] },
    expect: { enum: ["allow", "confirm", "deny"] },
    confirmBy: { enum: ["visitor", "staff"] },
    problems: { type: "array", items: { type: "string" } },
    rule: { type: ["integer", "string"], minimum: 1, minLength: 1 },
    values: { type: "object" },
    preview: { type: "object" },
    records: FIXTURES,
    after: FIXTURES,
    repeatable: { type: "boolean" },
    history: PAST_CALLS,
    once: {
      type: "object",
      additionalProperties: { anyOf: [{ type: "array" }, { const: "all" }] },
    },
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

export function partsOf(given: Case): { situation: Situation; expected: Expectation } {
  const { title: _title, after: _after, repeatable: _repeatable, ...rest } = given;
  const { expect, confirmBy, problems, rule, values, preview, ...situation } = rest;
  return { situation, expected: { expect, confirmBy, problems, rule, values, preview } };
}

/** A check's context, which answers look-ups and history from the situation's fixtures alone. */
export function contextOf(situation: Omit<Situation, "name">): CheckContext {
  const { name: _name, arguments: _args, records, history, ...context } = situation as Situation;
  const at = context.now ?? Date.now();
  return {
    ...context,
    once(tool, values) {
      const taken = listOf(context.once, tool) ?? [];
      return taken === "all" ? values : taken;
    },
    history: (tool) => (listOf(history, tool) ?? []).map((call) => ({ at, ...call })),
    lookup(tool, args) {
      const listed = listOf(records, tool);
      return listed ? recordIn(listed, args) : new Error(`There are no records of ${tool}.`);
    },
  };
}

export function decide(gate: Gate, situation: Situation): Verdict {
  const { name, arguments: args = "{}" } = situation;
  return gate.check({ name, arguments: args }, contextOf(situation));
}

/** Look-ups and what they gave, as fixtures that give the same. */
export function fixturesOf(lookups: { tool: string; arguments: Arguments; result: unknown }[]) {
  const records = new Map<string, Fixtures[string]>();
  // A fixture matches any look-up that has its arguments and more, so the longest come first.
  const length = (args: object) => Object.keys(args).length;
  const sorted = lookups.toSorted(
    (left, right) => length(right.arguments) - length(left.arguments),
  );
  for (const { tool, arguments: args, result } of sorted) {
    const listed = records.get(tool) ?? [];
    records.set(tool, fixtureFor(listed, args) ? listed : [...listed, { arguments: args, result }]);
  }
  return Object.fromEntries(records);
}

/** A model is told that a tool of another audience does not exist. Its owner is told the truth. */
export function explainedProblems(gate: Gate, verdict: Verdict, audience?: string): Problem[] {
  const { audiences } = gate.tool(verdict.tool) ?? {};
  const others = audiences?.length
    ? `It is for "${audiences.join('" and "')}".`
    : "Only rules can read it.";
  const message = `${verdict.tool} is not offered to the audience "${audience ?? gate.manifest.defaultAudience}". ${others}`;
  return verdict.problems.map((problem) =>
    problem.code === "unknown_tool" && audiences ? { ...problem, message } : problem,
  );
}

export function goesToStaff({ confirmBy, escalation }: Verdict): boolean {
  return confirmBy === "staff" || Boolean(escalation?.length);
}

/** What refused the call, sent it to staff or was logged. */
export function objectionsOf({ problems, escalation = [], logged = [] }: Verdict): Problem[] {
  return [...problems, ...escalation, ...logged];
}

/** The preview's values by English label. */
export function previewValues({ preview }: Verdict): Record<string, unknown> {
  const lines = preview?.lines.map(({ label, value }) => [chooseText(label, "en"), value]);
  return Object.fromEntries(lines ?? []);
}

/** With one of these problems the rules decided nothing, so a case passes only if it lists the code. */
export const UNDECIDED = ["lookup_failed", "rule_error"];

export function meets(verdict: Verdict, expected: Expectation): boolean {
  const { expect, confirmBy, problems = [], rule, values = {}, preview = {} } = expected;
  const objections = objectionsOf(verdict);
  const codes = objections.map(({ code }) => code);
  const lastToConfirm = goesToStaff(verdict) ? "staff" : verdict.confirmBy;
  const read = Object.fromEntries(verdict.trace?.map(({ name, value }) => [name, value]) ?? []);
  const shown = new Map(Object.entries(previewValues(verdict)));
  const isRule = ({ rule: index, message }: Problem) =>
    index !== undefined && (typeof rule === "string" ? message.includes(rule) : index + 1 === rule);
  return (
    verdict.decision === expect &&
    (!confirmBy || confirmBy === lastToConfirm) &&
    problems.every((code) => codes.includes(code)) &&
    (rule === undefined || objections.some(isRule)) &&
    contains(read, values) &&
    Object.entries(preview).every(([label, value]) => contains(shown.get(label) ?? null, value)) &&
    UNDECIDED.every((code) => codes.includes(code) === problems.includes(code))
  );
}
