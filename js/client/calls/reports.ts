// Tells the endpoint's journal of what it would not otherwise see: refusals, and page tools.
import { stringifyJson } from "../../core/json.js";
import type { Outcome } from "../../core/types.js";
import type { Connection } from "../connection.js";
import { hasCode } from "../errors.js";
import { isTransient } from "../http.js";
import { BRIEF_WAIT_MS, QUEUED_REPORTS, REPORT_LENGTH } from "../limits.js";
import { createQueue, ignore, within } from "../waiting.js";
import type { Job } from "./job.js";

export interface Details {
  /** As confirmed. */
  arguments?: string;
  /** The handler's exception. */
  error?: string | undefined;
  durationMs?: number;
}

/** Cuts a text to `REPORT_LENGTH`, never in the middle of a surrogate pair. */
function shorten(text: string): string {
  return text.slice(0, REPORT_LENGTH).replace(/[\ud800-\udbff]$/, "");
}

export class Reports {
  readonly #connection: Connection;
  readonly #unsent: object[] = [];
  /** Reports that may hold `askVisitor` values, which are never written to storage. */
  readonly #unstorable = new WeakSet<object>();
  readonly #queue = createQueue();

  constructor(connection: Connection) {
    this.#connection = connection;
    globalThis.addEventListener?.("online", () => this.flush(), { signal: connection.closing });
    this.flush().catch(ignore);
  }

  /** Queues a report of `outcome` and returns it, without waiting for the endpoint. */
  add(job: Job, outcome: Outcome, details: Details = {}): Outcome {
    const { key, status, problems, result } = outcome;
    if (this.#connection.http && this.#unsent.length < QUEUED_REPORTS) {
      const resultText = stringifyJson(result);
      const body = {
        key,
        name: shorten(job.name),
        arguments: shorten(details.arguments ?? job.arguments),
        status,
        problems,
        repairs: job.verdict.repairs,
        result: resultText.length > REPORT_LENGTH ? shorten(resultText) : result,
        error: details.error && shorten(details.error),
        durationMs: details.durationMs,
      };
      if (this.#connection.tool(job.verdict.tool)?.askVisitor.length) {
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
    return this.#connection.read<object[]>("reports") ?? [];
  }

  /** Moves what could not be sent to storage, where the next try or the next page finds it. */
  #storeUnsent(): void {
    const bodies = this.#unsent.splice(0);
    this.#unsent.push(...bodies.filter((body) => this.#unstorable.has(body)));
    const storable = bodies.filter((body) => !this.#unstorable.has(body));
    this.#connection.write("reports", [...this.#stored(), ...storable].slice(0, QUEUED_REPORTS));
  }

  async #send(): Promise<void> {
    const connection = this.#connection;
    const stored = this.#stored();
    if (stored.length > 0 && !connection.closing.aborted) {
      // The reports are taken out of storage, so that no other tab sends them too.
      connection.storage.write("reports", undefined);
      this.#unsent.unshift(...stored);
    }
    let mayRenew = true;
    for (let body = this.#unsent[0]; body; body = this.#unsent[0]) {
      try {
        const { token } = connection.session;
        await connection.ask("/reports", { token, body, keepalive: true }, []);
      } catch (error) {
        const hasEnded = hasCode(error, "session_ended");
        if (hasEnded && mayRenew) {
          mayRenew = false;
          continue;
        }
        if (hasEnded || isTransient(error)) {
          return connection.closing.aborted ? undefined : this.#storeUnsent();
        }
      }
      this.#unsent.shift();
    }
  }
}
