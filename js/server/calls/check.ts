// The server's check of a call. It has two steps, because a runner's own validation may wait on
// anything, while counts and the clock must be read under the write lock that reserves them.
import type { CheckContext, Problem, Repair, Stage, Verdict } from "../../core/types.js";
import { FIXED } from "../config/limits.js";
import { prefixOf } from "../journal/text.js";
import type { Requester } from "../sessions/caller.js";
import type { Database } from "../store/connection.js";
import type { CounterRow } from "../store/tables.js";
import type { CallContext } from "./context.js";
import { readCounts } from "./counts.js";
import { TIMED_OUT, within } from "./deadline.js";
import { reportThrown } from "./faults.js";
import type { ServerTool } from "./runner.js";

export interface Proposal {
  requester: Requester;
  name: string;
  arguments: string;
  stage: Stage;
  strict?: boolean;
}

/** A check between its two steps. */
export interface Prepared {
  proposal: Proposal;
  /** Undefined unless the name is a server tool's. */
  target: ServerTool | undefined;
  /** What the runner's validation found. */
  objections: Problem[];
}

export interface Checked {
  verdict: Verdict;
  /** The verdict's, or the server's own. Any problem denies the call. */
  problems: Problem[];
  repairs: Repair[] | undefined;
  counters: CounterRow[];
}

function judge({ gate }: CallContext, proposal: Proposal, given: CheckContext): Verdict {
  const { requester, stage, strict } = proposal;
  const { audience, user } = requester;
  return gate.check(proposal, { audience, user, stage, strict, ...given });
}

async function validate(
  context: CallContext,
  { tool, runner }: ServerTool,
  proposal: Proposal,
): Promise<Problem[]> {
  const verdict = judge(context, proposal, { defer: true });
  if (verdict.decision === "deny") {
    return [];
  }
  const call = { arguments: verdict.arguments, args: verdict.args, user: proposal.requester.user };
  try {
    const problems = await within(tool.timeoutMs, Promise.resolve(runner.validate?.(call) ?? []));
    if (problems === TIMED_OUT) {
      throw new Error(`Its validation took more than ${tool.timeoutMs} ms.`);
    }
    // What the visitor has yet to type is checked when they confirm.
    const deferred = proposal.stage === "model" ? tool.askVisitor : [];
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

/** The first step, outside the lock. For most tools it has nothing to do. */
export async function prepare(context: CallContext, proposal: Proposal): Promise<Prepared> {
  const { tools } = context;
  // A name that is not declared may be one that the core repairs.
  const target =
    tools.get(proposal.name) ?? tools.get(judge(context, { ...proposal, arguments: "" }, {}).tool);
  const objections = target?.runner.validate ? await validate(context, target, proposal) : [];
  return { proposal, target, objections };
}

/** The second step. Within a transaction, its verdict holds until the commit. */
export async function check(
  context: CallContext,
  db: Database,
  { proposal, target, objections }: Prepared,
): Promise<Checked> {
  const { counters, ...counts } = target
    ? await readCounts(context, db, proposal.requester, target.tool.name)
    : { counters: [] };
  const verdict = judge(context, proposal, counts);
  let problems = objections.length > 0 ? objections : verdict.problems;
  if (verdict.run === "page") {
    const message = `"${verdict.tool}" runs in the page, not on the server.`;
    problems = [{ code: "page_tool", path: "", message }];
  }
  const repairs = verdict.repairs.length > 0 ? firstRepairs(verdict.repairs) : undefined;
  return { verdict, problems, repairs, counters };
}
