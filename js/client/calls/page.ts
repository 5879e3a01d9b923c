// Calls that run in the page, under the same limits, deadline and trimming as on a server.
import { ToolError } from "../../core/errors.js";
import { stringifyJson } from "../../core/json.js";
import type { ResolvedTool } from "../../core/manifest.js";
import type { Outcome, Problem, Verdict } from "../../core/types.js";
import { MESSAGE_LENGTH } from "../limits.js";
import { complain, type Link, type Session } from "../link.js";
import { createQueue, ignore, untilAborted, withDeadline } from "../waiting.js";
import { type Checker, plain } from "./checker.js";
import { because, type Job, type Owner, outcomeOf, type Place } from "./job.js";
import type { Ledger } from "./ledger.js";
import { type Reports, shorten } from "./reports.js";

/** A handler's return value, or what it threw. */
type Ending = { value: unknown; threw?: undefined } | { value: unknown; threw: true };

/** What a handler's ending means, and the exception that only the journal may see. */
async function judge(
  { gate }: Session,
  job: Job,
  { tool, effect, arguments: text }: Verdict,
  { value, threw }: Ending,
): Promise<[Outcome, string?]> {
  const refuse = async (said: string): Promise<[Outcome]> => {
    const message = shorten(await gate.conceal(tool, said, text), MESSAGE_LENGTH);
    return [outcomeOf(job, "failed", because("tool_error", message))];
  };
  if (threw && value instanceof ToolError) {
    return refuse(value.message);
  }
  try {
    if (threw) {
      throw value;
    }
    const trimmed = await gate.trim(tool, plain(value), { arguments: text });
    // An MCP server reports a failure as a result, which a handler may pass on as it came.
    const { isError, content } = Object(value);
    return isError === true && Array.isArray(content)
      ? refuse(stringifyJson(trimmed.result))
      : [outcomeOf(job, "done", trimmed)];
  } catch (error) {
    complain(error);
    // A write that returned has happened, and "failed" would invite the model to repeat it.
    const outcome =
      threw || effect === "read"
        ? outcomeOf(job, "failed", because("failed", "The tool failed."))
        : outcomeOf(job, "done", { result: null });
    return [outcome, String(error)];
  }
}

export function pagePlace(link: Link, checker: Checker, ledger: Ledger, reports: Reports): Place {
  /** A check and the count that it allows are one step, or parallel calls would pass a limit. */
  const admissions = createQueue();
  const running = new Map<string, Promise<Outcome>>();

  async function callHandler(job: Job, verdict: Verdict, signal: AbortSignal): Promise<Ending> {
    const { handlers = {} } = link.options;
    try {
      if (!Object.hasOwn(handlers, verdict.tool)) {
        throw new TypeError(`The client has no handler for "${verdict.tool}".`);
      }
      const context = { signal, callId: job.key, user: await link.user() };
      return { value: await handlers[verdict.tool]?.(verdict.args, context) };
    } catch (value) {
      return { value, threw: true };
    }
  }

  function execute(job: Job, owner: Owner, verdict: Verdict): Promise<Outcome> {
    const { session } = link;
    const { timeoutMs } = link.tool(verdict.tool) as ResolvedTool;
    const isRead = verdict.effect === "read";
    const start = Date.now();
    const report = (outcome: Outcome, error?: string) =>
      reports.add(job, outcome, {
        arguments: verdict.arguments,
        error,
        durationMs: Math.max(0, Date.now() - start),
      });

    async function conclude(ending: Ending): Promise<Outcome> {
      const judged = await judge(session, job, verdict, ending);
      ledger.setOpen(job, false);
      if (judged[0].status === "done") {
        ledger.count(job, "done");
      }
      return report(...judged);
    }

    return withDeadline(timeoutMs, isRead ? owner.signal : undefined, async (signal) => {
      const handled = callHandler(job, verdict, signal);
      const ending = await untilAborted(signal, handled);
      if (ending) {
        return conclude(ending);
      }
      if (!isRead) {
        // An exception after the deadline may be the abort itself, and says nothing of the effect.
        handled.then((late) => (late.threw ? undefined : conclude(late))).catch(ignore);
      }
      const cause = because("timeout", "The tool did not answer in time.");
      return report(outcomeOf(job, isRead ? "failed" : "unknown", cause));
    });
  }

  /** The outcome of this job, or of an identical write, if it was started and not seen to end. */
  function repeatOf(job: Job): Promise<Outcome> | Outcome | undefined {
    const key = job.isSent ? job.key : ledger.original(job);
    return key ? (running.get(key) ?? outcomeOf(job, "unknown", { key })) : undefined;
  }

  async function deny(job: Job, { problems }: Verdict, text: string): Promise<Outcome> {
    const { gate } = link.session;
    const { tool } = job.verdict;
    const conceal = async (problem: Problem) => ({
      ...problem,
      message: link.tool(tool) ? await gate.conceal(tool, problem.message, text) : problem.message,
    });
    const denial = outcomeOf(job, "denied", { problems: await Promise.all(problems.map(conceal)) });
    return reports.add(job, denial, { arguments: text });
  }

  async function confirm(job: Job, owner: Owner, text: string): Promise<Outcome> {
    // In a list, so that the queue does not wait for the handler.
    const [outcome] = await admissions(async () => {
      const call = { name: job.verdict.tool, arguments: text };
      const verdict = await checker.check(call, { stage: "confirmed" });
      link.expectSession(job.token);
      const refusal = repeatOf(job) ?? (verdict.decision === "deny" && deny(job, verdict, text));
      if (refusal) {
        return [refusal];
      }
      job.isSent = true;
      owner.save();
      ledger.count(job, "started");
      ledger.setOpen(job, true);
      const execution = execute(job, owner, verdict).finally(() => running.delete(job.key));
      running.set(job.key, execution);
      return [execution];
    });
    return outcome as Outcome | Promise<Outcome>;
  }

  return {
    async submit(job, owner) {
      const { confirmBy, arguments: text } = job.verdict;
      if (confirmBy === "staff") {
        return outcomeOf(job, "denied", because("staff", "There is nobody here to approve this."));
      }
      return confirmBy
        ? (repeatOf(job) ?? outcomeOf(job, "needs_confirmation", { confirmBy, arguments: text }))
        : confirm(job, owner, text);
    },
    confirm,
    isCorrectable: ({ verdict }, text, { problems = [] }) =>
      (text !== verdict.arguments || Boolean(link.tool(verdict.tool)?.askVisitor.length)) &&
      problems.every(({ code }) => code !== "limit"),
    decline: (job) => reports.add(job, outcomeOf(job, "declined")),
    lookUp: ignore,
    untraced: "unknown",
  };
}
