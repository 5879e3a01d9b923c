// A rule may compare what a visitor types on a card with a record, as an email address with an
// order's. The card would then tell a stranger which guess is right, so wrong ones are capped.
import { parseJson, stringifyJson } from "../../core/json.js";
import type { Problem, Verdict } from "../../core/types.js";
import { FIXED, PERIODS } from "../config/limits.js";
import type { Requester } from "../sessions/caller.js";
import type { Database } from "../store/connection.js";
import { countOne, readCounters, takeQuota } from "../store/counters.js";
import { digestOf } from "../store/digest.js";
import type { CallRow } from "../store/tables.js";
import type { CallContext } from "./context.js";

const TOO_MANY: Problem = {
  code: "limit",
  path: "",
  message: "Too many wrong answers have been given. Do not retry now.",
};

function isRuleProblem({ code }: Problem): boolean {
  return code === "rule" || code === "rule_error";
}

/** The `askVisitor` properties that a tool's policy reads. */
export function guessable({ gate }: CallContext, name: string): string[] {
  const asked = gate.tool(name)?.askVisitor ?? [];
  const reads = asked.length > 0 ? gate.reads(name) : undefined;
  return asked.filter((property) => reads?.allArguments || reads?.arguments.includes(property));
}

/** Anyone can become a guest, so guests share the count of anonymous callers. */
function recordQuotas({ userId, network, bucket }: Requester, { guessed = [] }: Verdict) {
  return guessed.map((name) => ({
    name: `${userId && !network ? bucket : "site"} guesses ${digestOf(name)}`,
    periodMs: PERIODS.day,
    limit: FIXED.guessesPerRecord,
  }));
}

/** None if the check ended before the policy, as it does for arguments that break the schema. */
function typedIn(context: CallContext, verdict: Verdict): unknown[] {
  const { tool, lookups, problems } = verdict;
  const names = guessable(context, tool);
  const wasJudged = lookups || problems.length === 0 || problems.some(isRuleProblem);
  const args = names.length > 0 && wasJudged ? Object(parseJson(verdict.arguments)) : {};
  return names.flatMap((name) => (Object.hasOwn(args, name) ? [[name, args[name]]] : []));
}

/**
 * Counts a check of what the visitor typed, within `Store.write`. Past a cap it replaces the check's
 * problems, so that a right guess reads like a wrong one. It answers whether the guess was wrong
 * and new: the same one again, with other edits or on confirming, is free.
 */
export async function countGuess(
  context: CallContext,
  db: Database,
  { session_id, id }: CallRow,
  requester: Requester,
  checked: { verdict: Verdict; problems: Problem[] },
): Promise<boolean> {
  const { verdict, problems } = checked;
  const typed = typedIn(context, verdict);
  if (typed.length === 0) {
    return false;
  }
  const card = `${session_id} guesses ${id}`;
  const periodMs = context.limits.approvalMs;
  const quotas = [
    { name: card, periodMs, limit: FIXED.guessesPerCard },
    ...recordQuotas(requester, verdict),
  ];
  // The same value is another guess when it is tried on another record.
  const guess = `${card} ${digestOf(stringifyJson([typed, verdict.lookups]))}`;
  const seen = await readCounters(db, [{ name: guess, periodMs }]);
  const isWrong = verdict.lookups
    ? problems.some(({ code }) => code !== "lookup_failed" && code !== "limit")
    : problems.some(isRuleProblem);
  const isNew = isWrong && seen[0]?.count === 0;

  if (await takeQuota(db, quotas, isNew ? 1 : 0)) {
    checked.problems = [TOO_MANY];
    return false;
  }
  if (isNew) {
    await countOne(db, seen);
  }
  return isNew;
}
