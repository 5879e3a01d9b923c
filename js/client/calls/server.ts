// Calls that the endpoint runs. Their keys make every request here safe to repeat.
import type { Outcome } from "../../core/types.js";
import { toVerdict } from "../../core/verdict.js";
import { hasCode } from "../errors.js";
import type { Link } from "../link.js";
import { ignore } from "../waiting.js";
import type { Checker } from "./checker.js";
import type { Executor, Job } from "./job.js";

export function serverExecutor(link: Link, checker: Checker): Executor {
  const verifies = (job: Job) => link.tool(job.verdict.tool)?.builtin === "verify";

  async function ask(job: Job, path: string, body?: object): Promise<Outcome> {
    const extraMs = link.tool(job.verdict.tool)?.timeoutMs;
    const outcome = await link.ask<Outcome>(`/calls${path}`, { token: job.token, body, extraMs });
    if (outcome.status === "done" && verifies(job)) {
      // The visitor is now a guest, whose tools the rest of this reply must be checked against.
      await link.refresh();
    }
    return outcome;
  }

  async function find(job: Job): Promise<Outcome | undefined> {
    try {
      return await ask(job, `/${job.key}`);
    } catch (error) {
      if (hasCode(error, "endpoint") && error.status === 404) {
        return undefined;
      }
      throw error;
    }
  }

  return {
    async submit(job, waiter) {
      job.isSent = true;
      waiter.save();
      const { key, name, strict } = job;
      return ask(job, "", { key, name, arguments: job.arguments, ...(strict && { strict }) });
    },
    confirm: (job, _, { arguments: text, preview }) =>
      ask(job, `/${job.key}/confirm`, {
        arguments: text,
        preview,
        language: verifies(job) ? link.language() : undefined,
      }),
    async checkEdit(job, text, { preview, choices, escalation }) {
      const verdict = await checker.checkEdit(job, text, true);
      if (verdict.decision === "deny" || !(preview || choices || escalation)) {
        return verdict;
      }
      const found = await ask(job, `/${job.key}/preview`, { arguments: text });
      return toVerdict({ ...verdict, confirmBy: undefined, ...(found as object) });
    },
    async decline(job, refused) {
      // The endpoint knows of its own refusals, but not of one by a rule that the page has.
      if (refused !== undefined && (await checker.checkEdit(job, refused)).decision === "deny") {
        await ask(job, `/${job.key}/preview`, { arguments: refused }).catch(ignore);
      }
      return ask(job, `/${job.key}/decline`, {});
    },
    find,
    statusIfMissing: "declined",
  };
}
