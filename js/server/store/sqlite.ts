import { existsSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { SqliteDialect, type SqliteStatement } from "kysely";
import Sqlite from "libsql";
import { FIXED } from "../config/limits.js";
import { DatabaseError, type Engine, LockedError, whenUnlocked } from "./connection.js";
import { Statements } from "./sqlite-statements.js";

const COMMITS_PER_CHECKPOINT = 100;
const BEGIN = "begin immediate";
const WAIT_FOR_LOCKS = `pragma busy_timeout = ${FIXED.sqliteBusyMs}`;

function guarded<T>(action: () => T): T {
  try {
    return action();
  } catch (cause) {
    throw new DatabaseError(cause);
  }
}

/** Runs a statement only if the write lock is free: SQLite's own wait blocks the event loop. */
function runIfUnlocked(database: Sqlite.Database, text: string): void {
  try {
    database.exec(`pragma busy_timeout = 0; ${text}`);
  } catch (cause) {
    const isLocked = (cause as { code?: string }).code?.startsWith("SQLITE_BUSY");
    throw isLocked ? new LockedError(cause) : new DatabaseError(cause);
  } finally {
    database.exec(WAIT_FOR_LOCKS);
  }
}

function noStream(): never {
  throw new Error("Read in pages: a stream would hold the only connection.");
}

function openFile(path: string): Sqlite.Database {
  try {
    // It will hold visitors' data, so other users may not read it. The log gets the same mode.
    if (!existsSync(path) && !/^(:memory:$|file:)/.test(path)) {
      writeFileSync(path, "", { flag: "a", mode: 0o600 });
    }
    return new Sqlite(path);
  } catch (cause) {
    // The driver gives only SQLite's error number.
    const folder = dirname(path);
    const message = existsSync(folder)
      ? "Expected a file that this user may read and write, or create."
      : `There is no folder at ${folder}.`;
    throw new Error(message, { cause });
  }
}

/**
 * The driver cannot finalize a statement, and a connection's files stay open until every statement
 * has been collected. Only Windows keeps others from moving or deleting an open file, so only there
 * is a collection forced.
 */
async function collectStatements(): Promise<void> {
  setFlagsFromString("--expose-gc");
  runInNewContext("globalThis.gc?.()");
  setFlagsFromString("--no-expose-gc");
  // Their finalizers run on the next turn of the loop.
  await setImmediate();
}

/**
 * A closed connection lingers until its statements are collected. Leaving WAL mode deletes the log
 * at once, so that the database is one file, which may be copied or replaced.
 */
function deleteLog(database: Sqlite.Database): void {
  try {
    runIfUnlocked(database, "pragma journal_mode = delete");
  } catch {
    // Another process has the file open, or it was moved. The log is empty, so nothing is lost.
  }
}

export async function openSqlite(path: string): Promise<Engine> {
  const database = openFile(path);
  database.exec(WAIT_FOR_LOCKS);
  // A commit rewrites an index page for each session in it, so small pages write much less.
  database.exec("pragma page_size = 2048; pragma cache_size = -8192");
  await whenUnlocked(() => runIfUnlocked(database, "pragma journal_mode = wal"));
  // This SQLite can lose a commit that races another process's automatic checkpoint. The
  // checkpoints below hold the write lock, which leaves no such race.
  database.exec("pragma wal_autocheckpoint = 0");
  database.exec("pragma synchronous = full; pragma secure_delete = on");

  const statements = new Statements(database);
  let commits = 0;

  /**
   * Answers whether it was complete. It blocks while it waits, so call it when the write lock has
   * just been seen free: then only another process's long read can hold it up, and not for long.
   */
  function checkpoint(mode: "full" | "truncate"): boolean {
    return guarded(() => {
      database.exec(`pragma busy_timeout = ${FIXED.checkpointWaitMs}`);
      try {
        const [row] = database.prepare(`pragma wal_checkpoint(${mode})`).all();
        return (row as { busy: number }).busy === 0;
      } finally {
        database.exec(WAIT_FOR_LOCKS);
      }
    });
  }

  function scrub(): void {
    runIfUnlocked(database, `${BEGIN}; rollback`);
    if (!checkpoint("truncate")) {
      throw new LockedError(new Error("another process is reading it"));
    }
  }

  function prepare(text: string): SqliteStatement {
    return {
      reader: statements.givesRows(text),
      all: (values) => statements.all(text, values),
      run: (values) => ({ changes: statements.run(text, values), lastInsertRowid: 0 }),
      iterate: noStream,
    };
  }

  const begin: SqliteStatement = {
    reader: false,
    all: () => [],
    iterate: noStream,
    run() {
      runIfUnlocked(database, BEGIN);
      if (++commits % COMMITS_PER_CHECKPOINT === 0) {
        guarded(() => database.exec("rollback"));
        checkpoint("full");
        runIfUnlocked(database, BEGIN);
      }
      return { changes: 0, lastInsertRowid: 0 };
    },
  };

  const adapter = {
    prepare: (text: string) => (text === BEGIN ? begin : prepare(text)),
    close() {
      statements.clear();
      try {
        scrub();
        deleteLog(database);
      } catch (error) {
        // The last process to close the file empties the log.
        if (!(error instanceof LockedError)) {
          throw error;
        }
      } finally {
        database.close();
      }
    },
  };

  return {
    dialect: new SqliteDialect({ database: adapter }),
    direct: statements,
    begin: BEGIN,
    rowNumber: "integer",
    scrub,
    ...(process.platform === "win32" && { release: collectStatements }),
  };
}
