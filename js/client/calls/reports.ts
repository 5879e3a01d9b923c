// Tells the endpoint's journal of what it would not otherwise see: refusals, and page tools.
import { stringifyJson } from "../../core/json.js";
import type { Outcome } from "../../core/types.js";
import { hasCode } from "../errors.js";
import { isTransient } from "../http.js";
import { BRIEF_WAIT_MS, QUEUED_REPORTS, REPORT_LENGTH } from "../limits.js";
import type { Link } from "../link.js";
import { createQueue, ignore, within } from "../waiting.js";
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
  /** Reports that may hold `askVisitor` values, which are never written to storage. */
  readonly #unstorable = new WeakSet<object>();
  readonly #queue = createQueue();

  constructor(link: Link) {
    this.#link = link;
    globalThis.addEventListener?.("online", () => this.flush(), { signal: link.closing });
    this.flush().catch(ignore);
  }

  /** Queues a report of `outcome` and returns it, without waiting for the endpoint. */
  add(job: Job, outcome: Outcome, details: Details = {}): Outcome {
    const { key, status, problems, result } = outcome;
    if (this.#link.http && this.#unsent.length < QUEUED_REPORTS) {
      const resultText = stringifyJson(result);
      const body = {
        key,
        name: shorten(job.name, REPORT_LENGTH),
        arguments: shorten(details.arguments ?? job.arguments, REPORT_LENGTH),
        status,
        problems,
        repairs: job.verdict.repairs,
        result: resultText.length > REPORT_LENGTH ? shorten(resultText, REPORT_LENGTH) : result,
        error: details.error && shorten(details.error, REPORT_LENGTH),
        durationMs: details.durationMs,
      };
      if (this.#link.tool(job.verdict.tool)?.askVisitor.length) {
        this.#unstorable.add(body);
      }
      this.#unsent.push(body);
      this.#queue(() => this.#send());
    }
    return outcome;
  }

  /** Sends what is left, and waits a moment at most: a report never holds up the visitor. */
  async flush(): Promise<void> {
    if (this.#unsent.length + this.#stored().length > 0) {
      const sent = this.#queue(() => this.#send());
      await within(BRIEF_WAIT_MS, sent);
    }
  }

  #stored(): object[] {
    const { storage, session } = this.#link;
    return storage.read<object[]>("reports", session.token) ?? [];
  }

  /** Moves what could not be sent to storage, where the next try or the next page finds it. */
  #putAside(): void {
    const { storage, session } = this.#link;
    const bodies = this.#unsent.splice(0);
    this.#unsent.push(...bodies.filter((body) => this.#unstorable.has(body)));
    const storable = bodies.filter((body) => !this.#unstorable.has(body));
    const stored = [...this.#stored(), ...storable].slice(0, QUEUED_REPORTS);
    storage.write("reports", stored, session.token);
  }

  async #send(): Promise<void> {
    const link = this.#link;
    const stored = this.#stored();
    if (stored.length > 0 && !link.closing.aborted) {
      // The reports are taken out of storage, so that no other tab sends them too.
      link.storage.write("reports", undefined);
      this.#unsent.unshift(...stored);
    }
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
        if (hasEnded || isTransient(error)) {
          return link.closing.aborted ? undefined : this.#putAside();
        }
      }
      this.#unsent.shift();
    }
  }
}
