// Asks the visitor about a waiting call, through the page's `confirm` callback.
import { sourceText } from "../../core/json.js";
import { waitsForVisitor } from "../../core/life.js";
import type { Outcome, Preview, Problem } from "../../core/types.js";
import { toVerdict } from "../../core/verdict.js";
import { type Connection, logError } from "../connection.js";
import type { ConfirmRequest } from "../types.js";
import { onAbort, untilAborted } from "../waiting.js";
import type { Consent, Executor, Job } from "./job.js";

/** The HTTP status of a preview that is asked for a call which no longer waits for the visitor. */
const NOT_WAITING = 409;

export interface CardContent {
  pending: Outcome;
  /** The arguments as the visitor last left them. */
  text: string;
  problems: Problem[];
  /** The preview that they had confirmed, if it has changed since. */
  changed?: Preview | undefined;
}

/**
 * What the visitor confirmed, with the preview that they saw. If they decline, or an edit finds that
 * the call no longer waits, as when it has expired, this is the call's outcome.
 */
export async function askVisitor(
  connection: Connection,
  executor: Executor,
  job: Job,
  { pending, text, problems, changed }: CardContent,
  stop: AbortSignal,
): Promise<(Consent & { shown: Preview | undefined }) | Outcome> {
  const tool = connection.tool(job.verdict.tool);
  if (!tool || stop.aborted) {
    return executor.decline(job);
  }
  const { gate, manifest } = connection.session;
  const withdrawal = new AbortController();
  const unlistenToSession = onAbort(connection.sessionEnd, () => withdrawal.abort());
  const unlistenToStop = onAbort(stop, () => withdrawal.abort());
  const { preview, choices, escalation, codeSentTo } = pending;
  const previews = [preview];
  let ended: Outcome | undefined;
  /** The latest edit, if a rule refuses it. */
  let refused: string | undefined;
  const request: ConfirmRequest = {
    key: job.key,
    tool,
    outline: async () => gate.outline(tool.name),
    arguments: text,
    args: toVerdict({ ...job.verdict, arguments: text }).args,
    problems,
    ...(preview && { preview }),
    ...(choices && { choices }),
    ...(escalation && { escalation }),
    ...(codeSentTo && { codeSentTo }),
    ...(changed && { changed }),
    ...(manifest.links && { links: manifest.links }),
    async check(edited) {
      try {
        const verdict = await executor.checkEdit(job, sourceText(edited), pending);
        previews.push(verdict.preview);
        refused = verdict.problems.some(({ code }) => code === "rule")
          ? sourceText(edited)
          : undefined;
        return verdict;
      } catch (error) {
        const outcome = Object(error).status === NOT_WAITING ? await executor.find(job) : undefined;
        if (outcome && !waitsForVisitor(outcome)) {
          ended = outcome;
          withdrawal.abort();
        }
        throw error;
      }
    },
    signal: withdrawal.signal,
  };
  const asked = (async () => connection.options.confirm?.(request))().catch(logError);
  const answer = await untilAborted(withdrawal.signal, asked);
  unlistenToSession();
  unlistenToStop();
  connection.expectSession(job.token);

  const given = Object(answer === true ? { arguments: text } : answer);
  // A dialog's own answer, such as { approved: false, arguments }, must not pass for a yes.
  if (given.arguments === undefined || Object.values(given).includes(false)) {
    return ended ?? executor.decline(job, refused);
  }
  const id = given.preview ?? preview?.id;
  const shown = previews.find((each) => each?.id === id) ?? preview;
  return { arguments: sourceText(given.arguments), preview: id, shown };
}
