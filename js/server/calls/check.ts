// The server's check of a call. It has two steps, because a runner's own validation may wait on
// anything, while counts and the clock must be read under the write lock that reserves them.
import type { CheckContext, Problem, Repair, Stage, Verdict } from "../../core/types.js";
import { FIXED } from "../config/limits.js";
import { prefixOf } from "../journal/text.js";
import type { Requester } from "../sessions/caller.js";
import type { Database } from "../store/connection.js";
import { increment, readCounters } from "../store/counters.js";
import type { CounterRow } from "../store/tables.js";
import type { CallContext } from "./context.js";
import { TIMED_OUT, within } from "./deadline.js";
import { reportThrown } from "./ending.js";
import type { ServerTool } from "./runner.js";
import { usageOf, usageWindows } from "./usage.js";

export interface Proposal {
  name: string;
  arguments: string;
  stage: Stage;
  strict?: boolean;
}

export interface Checked {
  proposal: Proposal;
  /** The declared name, if there is one. */
  name: string;
  arguments: string;
  repairs: Repair[];
  /** Any problem denies the call. */
  problems: Problem[];
  /** Undefined unless the name is a server tool's that the requester may call. */
  target: ServerTool | undefined;
}

function judge(
  { gate }: CallContext,
  { audience, user }: Requester,
  { stage, strict, ...call }: Proposal,
  counts: CheckContext,
): Verdict {
  return gate.check(call, { audience, user, stage, strict, ...counts });
}

async function validate(
  context: CallContext,
  { tool, runner }: ServerTool,
  call: Parameters<NonNullable<ServerTool["runner"]["validate"]>>[0],
  stage: Stage,
): Promise<Problem[]> {
  try {
    const problems = await within(tool.timeoutMs, Promise.resolve(runner.validate?.(call) ?? []));
    if (problems === TIMED_OUT) {
      throw new Error(`Its validation took more than ${tool.timeoutMs} ms.`);
    }
    // What the visitor has yet to type is checked when they confirm.
    const deferred = stage === "model" ? tool.askVisitor : [];
    return problems
      .filter(({ path }) => !deferred.includes(path.split("/")[1] ?? ""))
      .slice(0, context.gate.manifest.limits.problems);
  } catch (error) {
    reportThrown(context, error, { during: "validation", tool: tool.name }, call.arguments);
    return [{ code: "failed", path: "", message: "The arguments could not be checked." }];
  }
}

/** Every item of a list may need a repair, which takes far more room to tell of than the item. */
function firstRepairs(repairs: Repair[]): Repair[] {
  return [...new Set(repairs.map(({ code }) => code))]
    .flatMap((kind) => repairs.filter(({ code }) => code === kind).slice(0, FIXED.journaledNotes))
    .map(({ code, path, message }) => ({
      code,
      path: prefixOf(path, FIXED.nameLength),
      message: prefixOf(message, FIXED.messageBytes),
    }));
}

/** The first step: everything that needs no database. */
export async function checkArguments(
  context: CallContext,
  requester: Requester,
  proposal: Proposal,
): Promise<Checked> {
  const verdict = judge(context, requester, proposal, { defer: true });
  const isHidden = verdict.problems.some((problem) => problem.code === "unknown_tool");
  const target = isHidden ? undefined : context.tools.get(verdict.tool);

  let { problems } = verdict;
  if (!target && !isHidden) {
    const message = `"${verdict.tool}" runs in the page, not on the server.`;
    problems = [{ code: "page_tool", path: "", message }];
  } else if (target?.runner.validate && verdict.decision !== "deny") {
    const call = { arguments: verdict.arguments, args: verdict.args, user: requester.user };
    problems = await validate(context, target, call, proposal.stage);
  }
  const { tool: name, arguments: text, repairs } = verdict;
  return { proposal, name, arguments: text, repairs: firstRepairs(repairs), problems, target };
}

/** A session's counts outlast it by the time that its last call may wait for staff. */
function countsExpiry({ limits }: CallContext, requester: Requester): number {
  return requester.sessionEnd + limits.approvalMs;
}

function doneCounter({ sessionId }: Requester, tool: string): string {
  return `${sessionId} done ${tool}`;
}

/** Adds a completed call to what rules see as `calls`. */
export async function countDone(
  context: CallContext,
  db: Database,
  requester: Requester,
  tool: string,
): Promise<void> {
  await increment(db, doneCounter(requester, tool), countsExpiry(context, requester));
}

async function completedCalls(
  context: CallContext,
  db: Database,
  requester: Requester,
): Promise<Record<string, number>> {
  const names = [...context.tools.keys()];
  const windows = names.map((name) => ({ name: doneCounter(requester, name), periodMs: 0 }));
  const counters = await readCounters(db, windows);
  return Object.fromEntries(names.map((name, index) => [name, counters[index]?.count ?? 0]));
}

/**
 * The second step, within a transaction: rules and limits. `usage` is the counters to add to if the
 * call is claimed.
 */
export async function checkPolicy(
  context: CallContext,
  db: Database,
  requester: Requester,
  { proposal, target, problems }: Checked,
): Promise<{ problems: Problem[]; usage: CounterRow[] }> {
  // After a failed rule the check is still repeated, so that the deferred rules are listed too.
  if (!target || problems.some((problem) => problem.code !== "rule")) {
    return { problems, usage: [] };
  }
  const { name, rules } = target.tool;
  const sessionMs = countsExpiry(context, requester) - Date.now();
  const usage = await readCounters(db, usageWindows(requester, name, sessionMs));
  const needsCalls = rules.some((rule) => rule.require.includes("calls"));
  const calls = needsCalls ? await completedCalls(context, db, requester) : undefined;
  const counts = { calls, usage: usageOf(usage, context.limits.callersPerProxy) };
  const verdict = judge(context, requester, proposal, counts);
  return { problems: verdict.decision === "deny" ? verdict.problems : problems, usage };
}
