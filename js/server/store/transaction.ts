import { CompiledQuery } from "kysely";
import { appendToChain, type Draft } from "./chain.js";
import type { Database } from "./connection.js";

const SAVEPOINT = CompiledQuery.raw("savepoint attempt");
const UNDO = CompiledQuery.raw("rollback to attempt");
const RELEASE = CompiledQuery.raw("release attempt");
const COMMIT = CompiledQuery.raw("commit");

export type Attempt<T> = { ok: true; value: T } | { ok: false; error: unknown };

/** What `Store.write` hands to its work. */
export class Transaction {
  readonly db: Database;
  readonly #entries: Draft[] = [];
  /** How many of the entries are in the table already. */
  #flushed = 0;
  readonly #callbacks: (() => void)[] = [];

  constructor(db: Database) {
    this.db = db;
  }

  /** Adds a journal entry, which is written with the commit. */
  append(entry: Draft): void {
    this.#entries.push(entry);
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
  async attempt<T>(work: () => Promise<T>): Promise<Attempt<T>> {
    const entries = this.#entries.length;
    const flushed = this.#flushed;
    const callbacks = this.#callbacks.length;
    let attempt: Attempt<T>;

    await this.db.executeQuery(SAVEPOINT);
    try {
      attempt = { ok: true, value: await work() };
    } catch (error) {
      // Some failures, such as a full disk, end the whole transaction.
      await this.db.executeQuery(UNDO).catch(() => Promise.reject(error));
      this.#entries.length = entries;
      this.#flushed = flushed;
      this.#callbacks.length = callbacks;
      attempt = { ok: false, error };
    }
    await this.db.executeQuery(RELEASE);
    return attempt;
  }

  /** For the store alone. */
  async commit(): Promise<void> {
    await this.flush();
    await this.db.executeQuery(COMMIT);
    for (const callback of this.#callbacks) {
      callback();
    }
  }
}
