// Calls that the endpoint runs. Their keys make every request here safe to repeat.
import type { Outcome } from "../../core/types.js";
import { hasCode } from "../errors.js";
import type { Link } from "../link.js";
import { type Job, type Place, waitsForVisitor } from "./job.js";

export function serverPlace(link: Link): Place {
  function ask(job: Job, path: string, body?: object): Promise<Outcome> {
    const extraMs = link.tool(job.verdict.tool)?.timeoutMs;
    return link.ask(`/calls${path}`, { token: job.token, body, extraMs });
  }

  async function lookUp(job: Job): Promise<Outcome | undefined> {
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
    async submit(job, owner) {
      job.isSent = true;
      owner.save();
      const { key, name, strict } = job;
      return ask(job, "", { key, name, arguments: job.arguments, ...(strict && { strict }) });
    },
    confirm: (job, _, text) => ask(job, `/${job.key}/confirm`, { arguments: text }),
    isCorrectable: async (job) => waitsForVisitor(await lookUp(job)),
    decline: (job) => ask(job, `/${job.key}/decline`, {}),
    lookUp,
    untraced: "declined",
  };
}
