// The database, with grouped commits. Writers take turns, in this process and across processes, so
// a transaction may read, decide and write with no race. Those that queue up meanwhile share one
// durable commit, each behind its own savepoint.
import { setImmediate } from "node:timers/promises";
import { CompiledQuery, Kysely } from "kysely";
import { FIXED } from "../config/limits.js";
import { inThisSpan } from "../telemetry.js";
import {
  type Database,
  DatabaseError,
  type Engine,
  LockedError,
  whenUnlocked,
} from "./connection.js";
import { migrate } from "./migrations.js";
import { DIRECT } from "./statements.js";
import type { Tables } from "./tables.js";
import { Transaction } from "./transaction.js";

interface Job {
  work(transaction: Transaction): Promise<unknown>;
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

export class Store {
  /** For reading outside a transaction. Inside `write`, use the transaction's own. */
  readonly db: Database;
  /** A digest of the endpoint's manifest, which is journaled with each call. */
  revision: string | undefined;
  readonly #engine: Engine;
  readonly #queue: Job[] = [];
  #draining: Promise<void> | undefined;
  #closed = false;

  constructor(engine: Engine) {
    this.#engine = engine;
    this.db = new Kysely<Tables>({ dialect: engine.dialect });
    this.#allowDirect(this.db);
  }

  /**
   * Runs `work` once, alone, and resolves when it is durable. If it throws, it is undone. It holds
   * up every other writer, so it must wait for nothing but `transaction.db`.
   */
  write<T>(work: (transaction: Transaction) => Promise<T>): Promise<T> {
    if (this.#closed) {
      return Promise.reject(new DatabaseError(new Error("it is closed")));
    }
    return new Promise((resolve, reject) => {
      this.#queue.push({ work: inThisSpan(work), resolve, reject });
      this.#draining ??= this.#drain();
    });
  }

  /** Clears deleted text out of the files. It answers false if another process is in the way. */
  async scrub({ wait = true } = {}): Promise<boolean> {
    const attempt = () => this.db.connection().execute(async () => this.#engine.scrub?.());
    try {
      await (wait ? whenUnlocked(attempt) : attempt());
      return true;
    } catch (error) {
      if (error instanceof LockedError) {
        return false;
      }
      throw error;
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#draining;
    DIRECT.delete(this.db);
    await this.db.destroy();
    await this.#engine.release?.();
  }

  /** Lets requests join the group for as long as they keep arriving. It never waits idle. */
  async #gather(): Promise<void> {
    let seen: number;
    do {
      seen = this.#queue.length;
      await setImmediate();
    } while (this.#queue.length > seen && this.#queue.length < FIXED.writesPerCommit);
  }

  async #drain(): Promise<void> {
    while (this.#queue.length > 0) {
      await this.#gather();
      const group = this.#queue.splice(0, FIXED.writesPerCommit);
      try {
        // The connection is given back between tries, so that reads are answered.
        await whenUnlocked(() => this.db.connection().execute((db) => this.#commit(db, group)));
      } catch (error) {
        // Those waiting fail too, or an outage would make each wait out its own timeout in turn.
        for (const job of [...group, ...this.#queue.splice(0)]) {
          job.reject(error);
        }
      }
    }
    this.#draining = undefined;
  }

  async #commit(db: Database, group: Job[]): Promise<void> {
    const transaction = new Transaction(db, this.revision);
    // Other readers now wait their turn, or they would see what may yet be undone.
    DIRECT.delete(this.db);
    this.#allowDirect(db);
    try {
      await db.executeQuery(CompiledQuery.raw(this.#engine.begin));
      for (const job of group) {
        const { value, threw } = await transaction.attempt(() => job.work(transaction));
        transaction.afterCommit(() => (threw ? job.reject(value) : job.resolve(value)));
      }
      await transaction.commit();
    } catch (error) {
      // There may be nothing left to roll back, and the first error is the one to report.
      await db.executeQuery(CompiledQuery.raw("rollback")).catch(() => {});
      throw error;
    } finally {
      DIRECT.delete(db);
      this.#allowDirect(this.db);
    }
  }

  /** Lets the plain statements of `db` go straight to SQLite's connection. */
  #allowDirect(db: Database): void {
    if (this.#engine.direct) {
      DIRECT.set(db, this.#engine.direct);
    }
  }
}

function isPostgres(database: string): boolean {
  return /^postgres(ql)?:\/\//.test(database);
}

/** Opens a SQLite file or a `postgres://` URL, and brings its schema up to date. */
export async function openStore(database: string, { create = true } = {}): Promise<Store> {
  if (typeof database !== "string" || database === "") {
    throw new TypeError("`database` must be the path of a SQLite file or a postgres:// URL.");
  }
  if (!isPostgres(database) && /^[a-z][a-z0-9+]+:\/\//i.test(database)) {
    const [scheme] = database.split(":");
    throw new TypeError(`\`database\` must be a file or a postgres:// URL, not ${scheme}://.`);
  }

  let store: Store | undefined;
  try {
    const engine = isPostgres(database)
      ? (await import("./postgres.js")).openPostgres(database)
      : await (await import("./sqlite.js")).openSqlite(database);
    store = new Store(engine);
    await store.write(({ db }) => migrate(db, engine.rowNumber, create));
    return store;
  } catch (cause) {
    await store?.close().catch(() => {});
    // A URL may hold a password.
    const name = isPostgres(database) ? "the PostgreSQL database" : database;
    throw new Error(`Cannot open ${name}. ${(cause as Error).message}`, { cause });
  }
}
