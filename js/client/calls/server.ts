// Calls that the endpoint runs. Their keys make every request here safe to repeat.
import type { Outcome } from "../../core/types.js";
import { toVerdict } from "../../core/verdict.js";
import type { Connection } from "../connection.js";
import { hasCode } from "../errors.js";
import { ignore } from "../waiting.js";
import type { Checker } from "./checker.js";
import type { Executor, Job } from "./job.js";

export function serverExecutor(connection: Connection, checker: Checker): Executor {
  const verifies = (job: Job) => connection.tool(job.verdict.tool)?.builtin === "verify";

  async function ask(job: Job, path: string, body?: object): Promise<Outcome> {
    const parts = { token: job.token, body, extraMs: connection.tool(job.verdict.tool)?.timeoutMs };
    const outcome = await connection.ask<Outcome>(`/calls${path}`, parts);
    if (outcome.status === "done" && verifies(job)) {
      // The visitor is now a guest, whose tools the rest of this reply must be checked against.
      await connection.refresh();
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
        language: verifies(job) ? connection.language() : undefined,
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
      // An edit that the page refused never reached the endpoint, which must journal the reason.
      if (refused !== undefined && (await checker.checkEdit(job, refused)).decision === "deny") {
        await ask(job, `/${job.key}/preview`, { arguments: refused }).catch(ignore);
      }
      return ask(job, `/${job.key}/decline`, {});
    },
    find,
    statusIfMissing: "declined",
  };
}
