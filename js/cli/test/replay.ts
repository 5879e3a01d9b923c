// Decides the journal's calls again under another manifest. Each is checked as its caller, at its
// time, and after the calls that really ran. Nothing is run, so no record is looked up.
import type { Gate } from "../../core/gate.js";
import type { ResolvedTool } from "../../core/manifest.js";
import type { Decision, Need, Problem, Stage, Verdict } from "../../core/types.js";
import { requestReadsUser } from "../../server/config/leaks.js";
import { ReplayedCounts } from "../../server/journal/replayed-counts.js";
import type { JournalEntry } from "../../server/journal/types.js";

export interface ReplayOptions {
  /** Users by id. The journal keeps only the id. */
  users: Record<string, object>;
  /** Whether differences may quote arguments. */
  personal: boolean;
}

export interface Difference extends Pick<JournalEntry, "seq" | "at" | "callId" | "tool"> {
  was: Decision;
  now: Decision;
  /** Why it is denied now, or else why it was. */
  problems: Problem[];
  arguments?: string;
}

/** A call whose decision turns on records or history, which the journal does not keep. */
export interface Undecided extends Pick<Difference, "seq" | "at" | "callId" | "tool" | "was"> {
  /** The first records that the check asked for, each a tool's name or `history.TOOL`. */
  needs: string[];
}

type Decided = { now: Decision; problems: Problem[] } | { needs: string[] };

/** Refusals that came from something other than the manifest and the call. */
const UNREPEATABLE = [
  "refinement",
  "confirmation",
  "page_tool",
  "failed",
  "check_failed",
  "lookup_failed",
  "truncated",
  "busy",
  "unsettled",
  "code_wrong",
  "code_expired",
  "code_limit",
  "code_unsent",
  "signed_in",
];

function isRepeatable({ code, expected }: Problem): boolean {
  // The endpoint's own quotas, and limits that a browser reported, name no key of the manifest.
  return code === "limit" ? expected !== undefined : !UNREPEATABLE.includes(code);
}

function namesOf(need: Need): string[] {
  if ("once" in need) {
    return ["once"];
  }
  return "zone" in need ? [] : ["tool" in need ? need.tool : `history.${need.history}`];
}

/** An allowed call is journaled as repaired, so the check cannot see that it needed coercion. */
function lostCoercions({ repairs = [] }: JournalEntry, tool?: ResolvedTool): Problem[] {
  return repairs
    .filter(({ code }) => code === "coerced" && tool?.coerce === false)
    .map(({ path }) => ({ code: "type", path, message: 'It passed only with "coerce".' }));
}

export class Replay {
  replayed = 0;
  /** Calls that were erased, were journaled in part, or were refused for an unrepeatable cause. */
  skipped = 0;
  /** Calls for which what reads `user` is taken to answer as it did. */
  assumed = 0;
  /** Calls whose `perMinute` and `perDay` are counted by session, for want of an address. */
  anonymous = 0;
  readonly differences: Difference[] = [];
  readonly undecided: Undecided[] = [];

  readonly #gate: Gate;
  readonly #options: ReplayOptions;
  readonly #counts = new ReplayedCounts();
  readonly #listed = new Set<string | number>();
  /** The status of each call that has not ended. */
  readonly #open = new Map<string | undefined, JournalEntry["status"]>();

  constructor(gate: Gate, options: ReplayOptions) {
    this.#gate = gate;
    this.#options = options;
  }

  /** Takes every call entry, oldest first and unmasked. Those not `isChosen` are only counted. */
  add(entry: JournalEntry, isChosen: boolean): void {
    const stage = this.#stageOf(entry);
    if (stage && isChosen) {
      this.#replay(entry, stage);
    }
    if (entry.source === "server") {
      this.#trackStatus(entry);
      this.#counts.add(entry);
    }
  }

  /** The stage of the check that this entry records, if it records one. */
  #stageOf({ source, callId, status, tool = "" }: JournalEntry): Stage | undefined {
    if (source === "client") {
      const hasRun = status === "done" || status === "failed" || status === "unknown";
      return hasRun && this.#gate.tool(tool)?.askVisitor.length ? "confirmed" : "model";
    }
    if (!this.#open.has(callId)) {
      return status === "needs_confirmation" || status === "running" || status === "denied"
        ? "model"
        : undefined;
    }
    const isAnswer = status === "running" || status === "denied";
    return isAnswer && this.#open.get(callId) === "needs_confirmation" ? "confirmed" : undefined;
  }

  #trackStatus({ callId, status }: JournalEntry): void {
    if (status === "needs_confirmation" || status === "running") {
      this.#open.set(callId, status);
    } else if (status !== "denied") {
      // A confirmation that was denied may still be corrected.
      this.#open.delete(callId);
    }
  }

  #replay(entry: JournalEntry, stage: Stage): void {
    const { tool: name = "", decision: was, problems: past = [] } = entry;
    const isWhole = entry.arguments !== undefined && !entry.truncated;
    if (!was || !isWhole || (was === "deny" && !past.every(isRepeatable))) {
      this.skipped++;
      return;
    }
    const decided = this.#decide(entry, stage);
    // A call is listed once, even if its confirmation would differ too.
    const { seq, at, callId } = entry;
    const isListed = this.#listed.has(callId ?? seq);
    if ("needs" in decided) {
      this.#listed.add(callId ?? seq);
      this.undecided.push(...(isListed ? [] : [{ seq, at, callId, tool: name, was, ...decided }]));
      return;
    }
    this.replayed++;
    if (entry.source === "server" && entry.user === undefined) {
      this.anonymous++;
    }
    const { now, problems } = decided;
    if (now === was || isListed) {
      return;
    }
    this.#listed.add(callId ?? seq);
    const { personal } = this.#options;
    // Only a rule's message, or a limit's, is sure to quote nothing that the visitor wrote.
    const shown = (now === "deny" ? problems : was === "deny" ? past : []).map((problem) =>
      personal || ["rule", "limit"].includes(problem.code) ? problem : { ...problem, message: "" },
    );
    const details = { problems: shown, arguments: personal ? entry.arguments : undefined };
    this.differences.push({ seq, at, callId, tool: name, was, now, ...details });
  }

  #decide(entry: JournalEntry, stage: Stage): Decided {
    const { tool: name = "", user: id, audience, at } = entry;
    const { users } = this.#options;
    const isKnown = id === undefined || Object.hasOwn(users, id);
    const gate = this.#gate;
    const call = { name, arguments: entry.arguments };
    const context = {
      audience,
      user: id === undefined ? undefined : { id, ...(isKnown && users[id]) },
      now: at,
      calls: this.#counts.calls(entry),
      usage: this.#counts.usage(entry),
      stage,
      strict: entry.repairs?.some(({ code }) => code === "null_removed"),
    };
    const verdict = gate.check(call, context);
    if (verdict.needs) {
      // A later rule that reads only the arguments may refuse the call whatever the records say.
      const { problems, needs } = gate.check(call, { ...context, defer: true });
      return problems.length > 0 && !needs
        ? { now: "deny", problems }
        : { needs: [...new Set(Object.values(verdict.needs).flatMap(namesOf))] };
    }

    const tool = gate.tool(verdict.tool);
    const lacksUser = !isKnown && tool && (gate.reads(tool.name).user || requestReadsUser(tool));
    const decided = lacksUser
      ? this.#withUserAsItWas(entry, verdict, tool)
      : { now: verdict.decision, problems: verdict.problems };
    const lost = "now" in decided && decided.now !== "deny" ? lostCoercions(entry, tool) : [];
    return lost.length > 0 ? { now: "deny", problems: lost } : decided;
  }

  /** The journal keeps only a user's id, so a rule that reads `user` is taken to answer as it did. */
  #withUserAsItWas(entry: JournalEntry, verdict: Verdict, tool: ResolvedTool): Decided {
    const asItWas = (now: Problem[] = [], was: Problem[] = []) => [
      ...now.filter((problem) => !this.#isAboutUser(problem, tool)),
      ...was.filter((problem) => this.#isAboutUser(problem, tool)),
    ];
    const problems = asItWas(verdict.problems, entry.problems);
    const { lookups, history } = this.#gate.reads(tool.name);
    if (problems.length === 0 && lookups.length + history.length > 0) {
      // The rules on records were not reached, since the user's fields are missing.
      return { needs: [...lookups, ...history.map((other) => `history.${other}`)] };
    }
    this.assumed++;
    const waits =
      tool.confirm !== "none" || asItWas(verdict.escalation, entry.escalation).length > 0;
    return { now: problems.length > 0 ? "deny" : waits ? "confirm" : "allow", problems };
  }

  /** A past problem's index may be of another manifest, so its message is tried first. */
  #isAboutUser({ code, message, rule }: Problem, tool: ResolvedTool): boolean {
    const { rules } = this.#gate.reads(tool.name);
    const found = tool.rules.findIndex((candidate) => candidate.message === message);
    const reads = rules[found] ?? rules[rule ?? -1];
    if (code === "rule_error") {
      // A user with only an id makes a fault of any expression that reads another field.
      return reads?.user ?? true;
    }
    return code === "rule" && (reads ? reads.user : requestReadsUser(tool));
  }
}
