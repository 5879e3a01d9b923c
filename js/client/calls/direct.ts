// Calls from the page's own code or a browser agent, outside the conversation.
import type { Call, Outcome } from "../../core/types.js";
import type { Connection } from "../connection.js";
import { hasCode } from "../errors.js";
import { BRIEF_WAIT_MS } from "../limits.js";
import { newKey } from "../storage.js";
import { ignore, within } from "../waiting.js";
import { asText } from "./checker.js";
import { hasEnded, type Job } from "./job.js";
import type { CallRunner } from "./runner.js";

/** Returns the function behind `client.run`. */
export function directCalls(connection: Connection, runner: CallRunner) {
  const { ledger, checker } = runner;
  /** The keys of the calls that are being polled, so that each outcome is announced only once. */
  const followed = new Set<string>();

  async function jobFor(call: Call): Promise<Job> {
    const written = asText(call);
    const proposed = { at: Date.now() };
    let verdict = await checker.check(written, { proposed });
    if (verdict.problems[0]?.code === "unknown_tool") {
      // The visitor may have signed in, or the tool been deployed, since the manifest was loaded.
      await within(BRIEF_WAIT_MS, connection.refresh().catch(ignore));
      verdict = await checker.check(written, { proposed });
    }
    const { token } = connection.session;
    const job = { ...written, key: newKey(), token, strict: false, checkedAt: proposed.at };
    return { ...job, verdict, identity: await checker.identity(verdict) };
  }

  async function follow(job: Job): Promise<void> {
    followed.add(job.key);
    const outcome = await runner.follow(job, () => true).finally(() => followed.delete(job.key));
    if (outcome) {
      runner.record(job, outcome);
      connection.announce({ type: "outcome", outcome });
    }
  }

  async function run(call: Call, signal: AbortSignal, mayRenew = true): Promise<Outcome> {
    const job = await jobFor(call);
    const isForwarded = job.verdict.decision !== "deny" && !checker.runsHere(job.verdict);
    // If this write was sent before and its response lost, reusing its key fetches that response.
    const original = isForwarded ? await ledger.original(job.verdict) : undefined;
    job.key = original ?? job.key;

    let outcome: Outcome;
    try {
      const save = () => isForwarded && ledger.open(job);
      outcome = await runner.run(job, { signal, emit: ignore, save });
    } catch (error) {
      // Unless an earlier try went unanswered, a request that met an ended session ran nothing.
      if (mayRenew && hasCode(error, "session_ended") && !error.cause && !original) {
        return run(call, signal, false);
      }
      throw error;
    }

    if (isForwarded && job.isSent) {
      ledger.close(job);
    }
    if (hasEnded(outcome)) {
      runner.record(job, outcome);
    } else if (!followed.has(outcome.key)) {
      follow(job).catch(ignore);
    }
    await runner.reports.flush();
    return outcome;
  }

  return run;
}
