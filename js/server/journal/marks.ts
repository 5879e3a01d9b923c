// A mark, such as "Xk3_9aQz-refused", says what one rule did to a call. It is kept in the impersonal
// part of the call's entry, where the console can count it and search for it.
import type { ResolvedTool } from "../../core/manifest.js";
import type { Problem, Verdict } from "../../core/types.js";
import { digestOf } from "../store/digest.js";

export const EFFECTS = ["refused", "staff", "logged", "faulted"] as const;

type RuleEffect = (typeof EFFECTS)[number];

/** Stands for the expressions that are in no rule, such as a preview's. */
export const NO_RULE = "other";

/** From the rule's condition, so that its counts go on when rules are added, moved or reworded. */
export function ruleId(rule: ResolvedTool["rules"][number] | undefined): string {
  return rule ? digestOf(String(rule.require ?? rule.once)).slice(0, 8) : NO_RULE;
}

export const markOf = (id: string, effect: RuleEffect) => `${id}-${effect}`;

export function readMark(mark: string): { id: string; effect: RuleEffect } | undefined {
  const [, id = "", word] = /^([\w-]{1,8})-(\w+)$/.exec(mark) ?? [];
  const effect = EFFECTS.find((each) => each === word);
  return effect && { id, effect };
}

/** A rule that escalates is marked only once the call `reachesStaff`, since its visitor may decline. */
export function marksOf(
  tool: ResolvedTool | undefined,
  { problems, escalation = [], logged = [] }: Pick<Verdict, "problems" | "escalation" | "logged">,
  reachesStaff = false,
): string[] {
  const marked = (effect?: RuleEffect) => (problem: Problem) => {
    const own = problem.code === "rule_error" ? "faulted" : problem.rule !== undefined && effect;
    return own ? markOf(ruleId(tool?.rules[problem.rule ?? -1]), own) : [];
  };
  return [
    ...problems.flatMap(marked("refused")),
    ...escalation.flatMap(marked(reachesStaff ? "staff" : undefined)),
    ...logged.flatMap(marked("logged")),
  ];
}
