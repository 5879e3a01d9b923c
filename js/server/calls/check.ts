// The server's check of a call. It has two steps, because validation and look-ups may wait on
// anything, while counts, history and `once` values must be read under the write lock that adds to them.
import { forgetHistory, inquire, newKnown } from "../../core/records.js";
import type {
  CheckContext,
  Known,
  Problem,
  RecordSources,
  Repair,
  Stage,
  Verdict,
} from "../../core/types.js";
import { FIXED } from "../config/limits.js";
import { prefixOf } from "../journal/text.js";
import type { Requester } from "../sessions/caller.js";
import type { Database } from "../store/connection.js";
import { type Quota, takeQuota } from "../store/counters.js";
import { readSeq } from "../store/holds.js";
import type { CounterRow } from "../store/tables.js";
import { traced } from "../telemetry.js";
import type { CallContext } from "./context.js";
import { readCounts } from "./counts.js";
import { reportFaults, reportThrown } from "./faults.js";
import { guessable } from "./guesses.js";
import { readHistory } from "./history.js";
import { fetchRecord, lookupQuotas } from "./lookups.js";
import type { ServerTool } from "./runner.js";
import { takenOnce } from "./turns.js";
import { objectionsTo } from "./validation.js";

export interface Proposal {
  requester: Requester;
  name: string;
  arguments: string;
  stage: Stage;
  strict?: boolean;
  /** When the call was first made and, once it waits, with which arguments. */
  proposed: { at: number; arguments?: string };
  /** Its problems go only to the card, so they may quote what the visitor typed. */
  reveal?: boolean;
}

/** A check between its two steps. */
export interface Prepared {
  proposal: Proposal;
  /** Undefined unless the name is a server tool's. */
  target: ServerTool | undefined;
  /** What the runner's validation found, or that the caller may look nothing more up. */
  objections: Problem[];
  records?: Fetched;
}

interface Fetched {
  known: Known;
  /** The `now` of the first step, which the second uses too. */
  now: number;
  /** The quotas that the look-ups were counted against. */
  quotas: Quota[];
  /** For a write: the journal's last `seq` before any of them began. */
  seq?: number;
}

export interface Checked {
  verdict: Verdict;
  /** The verdict's, or the server's own. Any problem denies the call. */
  problems: Problem[];
  repairs: Repair[] | undefined;
  counters: CounterRow[];
  /** What the verdict rests on, from which the tool's view is made too. */
  basis: { context: CheckContext; known: Known };
}

function judge(
  { gate }: CallContext,
  proposal: Proposal,
  given: CheckContext,
  known?: Known,
): Verdict {
  const { requester, stage, strict, proposed, reveal } = proposal;
  const { audience, user } = requester;
  return gate.step(proposal, { audience, user, stage, strict, proposed, reveal, ...given }, known);
}

/** What rules read of earlier calls. */
function earlierCalls(db: Database, { requester }: Proposal): RecordSources {
  return {
    history: (tool, range, parts) => readHistory(db, requester, tool, range, parts),
    once: (tool, values) => takenOnce(db, tool, values),
  };
}

async function validate(
  context: CallContext,
  { tool, runner }: ServerTool,
  proposal: Proposal,
  now: number,
): Promise<Problem[]> {
  const verdict = await inquire(
    (known) => judge(context, proposal, { defer: true, now }, known),
    {},
  );
  const { arguments: text, args = {} } = verdict;
  return objectionsTo(context.gate, {
    verdict,
    stage: proposal.stage,
    validate: () =>
      runner.validate?.({ arguments: text, args, user: proposal.requester.user }) ?? [],
    onFailure: (error) =>
      reportThrown(context, error, { during: "validation", tool: tool.name }, text),
  });
}

/** The first few repairs of each kind, since one for each item of a list would fill the journal. */
function firstRepairs(repairs: Repair[]): Repair[] {
  return [...new Set(repairs.map(({ code }) => code))]
    .flatMap((kind) => repairs.filter(({ code }) => code === kind).slice(0, FIXED.journaledNotes))
    .map(({ code, path, message }) => ({
      code,
      path: prefixOf(path, FIXED.nameLength),
      message: prefixOf(message, FIXED.messageBytes),
    }));
}

/** Runs the check once for the sake of its look-ups. With `isFree`, they use no quota. */
async function fetchRecords(
  context: CallContext,
  proposal: Proposal,
  { tool }: ServerTool,
  now: number,
  isFree: boolean,
): Promise<Pick<Prepared, "objections" | "records">> {
  const { store } = context;
  const { requester, stage } = proposal;
  const { counters: _, ...counts } = await readCounts(context, store.db, requester, tool.name);
  const records: Fetched = { known: newKnown(), now, quotas: [] };
  let isSpent: Promise<unknown> | undefined;

  async function begin(): Promise<unknown> {
    records.quotas = isFree ? [] : lookupQuotas(context, requester);
    const spent = !isFree && (await store.write(({ db }) => takeQuota(db, records.quotas)));
    if (tool.effect !== "read") {
      records.seq = await readSeq(store.db);
    }
    return spent;
  }

  async function lookup(name: string, args: Record<string, unknown>): Promise<unknown> {
    isSpent ??= begin();
    if (await isSpent) {
      throw new Error("The caller's look-ups are used up.");
    }
    return traced(`lookup ${name}`, { "gen_ai.tool.name": name }, () =>
      fetchRecord(context, requester, name, args),
    );
  }

  const step = (known: Known) => judge(context, proposal, { ...counts, now }, known);
  await inquire(step, { lookup, ...earlierCalls(store.db, proposal) }, records.known);
  // Past the quota, a new call is refused. A confirmation fails as `lookup_failed` instead, which
  // keeps its call waiting.
  const message = "Too many of this visitor's calls have been refused. Do not retry now.";
  const isRefused = (await isSpent) && stage === "model";
  return { records, objections: isRefused ? [{ code: "limit", path: "", message }] : [] };
}

/**
 * The first step, outside the lock: validation and look-ups, for a tool that has either. Nothing is
 * looked up if `isKnown` says that the call is stored already.
 */
export async function prepare(
  context: CallContext,
  proposal: Proposal,
  { isFree = false, isKnown = async (): Promise<unknown> => false } = {},
): Promise<Prepared> {
  const { tools, gate } = context;
  // A name that is not declared may be one that the core repairs.
  const target =
    tools.get(proposal.name) ?? tools.get(judge(context, { ...proposal, arguments: "" }, {}).tool);
  const objections = target?.runner.validate
    ? await validate(context, target, proposal, Date.now())
    : [];
  const looksUp =
    target && objections.length === 0 && gate.reads(target.tool.name).lookups.length > 0;
  return looksUp && !(await isKnown())
    ? { proposal, target, ...(await fetchRecords(context, proposal, target, Date.now(), isFree)) }
    : { proposal, target, objections };
}

/** The second step. Within a transaction, its verdict holds until the commit. */
export async function check(
  context: CallContext,
  db: Database,
  { proposal, target, objections, records }: Prepared,
): Promise<Checked> {
  const { counters, ...counts } = target
    ? await readCounts(context, db, proposal.requester, target.tool.name)
    : { counters: [] };
  const { known = newKnown(), now = Date.now() } = records ?? {};
  forgetHistory(known);
  // A write needs its records' names to hold them, and guesses.ts to count wrong guesses at them.
  const holds =
    records !== undefined &&
    (records.seq !== undefined || guessable(context, proposal.name).length > 0);
  const step = () => judge(context, proposal, { ...counts, now, holds }, known);
  // A record that only this step turns out to need is not fetched, so the call is refused.
  const verdict = await inquire(step, earlierCalls(db, proposal), known);
  reportFaults(context, verdict);
  let problems = objections.length > 0 ? objections : verdict.problems;
  if (verdict.run === "page") {
    const message = `"${verdict.tool}" runs in the page, not on the server.`;
    problems = [{ code: "page_tool", path: "", message }];
  }
  const repairs = verdict.repairs.length > 0 ? firstRepairs(verdict.repairs) : undefined;
  const { audience, user } = proposal.requester;
  const basis = { context: { audience, user, calls: Object(counts).calls, now }, known };
  return { verdict, problems, repairs, counters, basis };
}
