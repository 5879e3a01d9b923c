// Tells the endpoint's journal of what it would not otherwise see: refusals, and page tools.
import { stringifyJson } from "../../core/json.js";
import type { Outcome } from "../../core/types.js";
import { hasCode } from "../errors.js";
import { isPassing } from "../http.js";
import { COURTESY_MS, QUEUED_REPORTS, REPORT_LENGTH } from "../limits.js";
import type { Link } from "../link.js";
import { createQueue, within } from "../waiting.js";
import type { Job } from "./job.js";

export interface Details {
  /** As confirmed. */
  arguments?: string;
  /** The handler's exception. */
  error?: string | undefined;
  durationMs?: number;
}

/** Never ends in half a surrogate pair. */
export function shorten(text: string, length: number): string {
  return text.slice(0, length).replace(/[\ud800-\udbff]$/, "");
}

export class Reports {
  readonly #link: Link;
  readonly #unsent: object[] = [];
  readonly #queue = createQueue();

  constructor(link: Link) {
    this.#link = link;
    globalThis.addEventListener?.("online", () => this.flush(), { signal: link.closing });
  }

  /** Answers `outcome`, without waiting for the endpoint. */
  add(job: Job, outcome: Outcome, details: Details = {}): Outcome {
    const { key, status, problems, result } = outcome;
    if (this.#link.http && this.#unsent.length < QUEUED_REPORTS) {
      const resultText = stringifyJson(result);
      this.#unsent.push({
        key,
        name: shorten(job.name, REPORT_LENGTH),
        arguments: shorten(details.arguments ?? job.arguments, REPORT_LENGTH),
        status,
        problems,
        repairs: job.verdict.repairs,
        result: resultText.length > REPORT_LENGTH ? shorten(resultText, REPORT_LENGTH) : result,
        error: details.error && shorten(details.error, REPORT_LENGTH),
        durationMs: details.durationMs,
      });
      this.#queue(() => this.#send());
    }
    return outcome;
  }

  /** Sends what is left, and waits a moment at most: a report never holds up the visitor. */
  async flush(): Promise<void> {
    if (this.#unsent.length > 0) {
      const sent = this.#queue(() => this.#send());
      await within(COURTESY_MS, sent);
    }
  }

  async #send(): Promise<void> {
    const link = this.#link;
    let mayRenew = true;
    for (let body = this.#unsent[0]; body; body = this.#unsent[0]) {
      try {
        await link.ask("/reports", { token: link.session.token, body, keepalive: true }, []);
      } catch (error) {
        const hasEnded = hasCode(error, "session_ended");
        if (hasEnded && mayRenew) {
          mayRenew = false;
          continue;
        }
        if (hasEnded || isPassing(error)) {
          return;
        }
      }
      this.#unsent.shift();
    }
  }
}
