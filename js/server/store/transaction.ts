import { appendToChain, type Draft } from "./chain.js";
import type { Database } from "./connection.js";
import { update } from "./statements.js";

/** What some work returned, or what it threw. */
interface Attempt {
  value: unknown;
  threw: boolean;
}

/** What `Store.write` hands to its work. */
export class Transaction {
  readonly db: Database;
  readonly #revision: string | undefined;
  readonly #entries: Draft[] = [];
  /** How many of the entries are in the table already. */
  #flushed = 0;
  readonly #callbacks: (() => void)[] = [];

  constructor(db: Database, revision?: string) {
    this.db = db;
    this.#revision = revision;
  }

  /** Adds a journal entry, which is written with the commit. A call's gets the manifest's revision. */
  append(entry: Draft): void {
    const note = { revision: this.#revision, ...JSON.parse(entry.note ?? "{}") };
    this.#entries.push(entry.event === "call" ? { ...entry, note: JSON.stringify(note) } : entry);
  }

  /** Writes the entries added so far, for work that reads or changes the journal. */
  async flush(): Promise<void> {
    await appendToChain(this.db, this.#entries.slice(this.#flushed));
    this.#flushed = this.#entries.length;
  }

  /** Calls `callback`, which must not throw, once the transaction is durable. */
  afterCommit(callback: () => void): void {
    this.#callbacks.push(callback);
  }

  /** Runs `work`. If it throws, undoes that much and keeps the rest of the transaction. */
  async attempt(work: () => Promise<unknown>): Promise<Attempt> {
    const entries = this.#entries.length;
    const flushed = this.#flushed;
    const callbacks = this.#callbacks.length;
    let attempt: Attempt;

    await update(this.db, "savepoint attempt");
    try {
      attempt = { value: await work(), threw: false };
    } catch (error) {
      // Some failures, such as a full disk, end the whole transaction.
      await update(this.db, "rollback to attempt").catch(() => Promise.reject(error));
      this.#entries.length = entries;
      this.#flushed = flushed;
      this.#callbacks.length = callbacks;
      attempt = { value: error, threw: true };
    }
    await update(this.db, "release attempt");
    return attempt;
  }

  /** Only `Store` calls this. */
  async commit(): Promise<void> {
    await this.flush();
    await update(this.db, "commit");
    for (const callback of this.#callbacks) {
      callback();
    }
  }
}
