import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { SqliteDialect, type SqliteStatement } from "kysely";
import Sqlite from "libsql";
import { FIXED } from "../config/limits.js";
import {
  DatabaseError,
  decodeRows,
  type Engine,
  encodeParameters,
  LockedError,
  whenUnlocked,
} from "./connection.js";

const COMMITS_PER_CHECKPOINT = 100;
const CACHED_STATEMENTS = 500;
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
    // A checkpoint must still wait, or it would go ahead without the lock.
    database.exec(WAIT_FOR_LOCKS);
  }
}

function openFile(path: string): Sqlite.Database {
  try {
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

  const statements = new Map<string, SqliteStatement>();
  let commits = 0;

  function checkpoint(mode: "full" | "truncate"): void {
    guarded(() => database.exec(`pragma wal_checkpoint(${mode})`));
  }

  function prepare(text: string): SqliteStatement {
    const statement = guarded(() => database.prepare(text));
    return {
      reader: statement.reader,
      all: (parameters) =>
        guarded(() => {
          const rows = statement.all(encodeParameters(parameters)) as Record<string, unknown>[];
          decodeRows(rows);
          return rows;
        }),
      run: (parameters) => guarded(() => statement.run(encodeParameters(parameters))),
      iterate() {
        throw new Error("Read in pages: a stream would hold the only connection.");
      },
    };
  }

  const begin: SqliteStatement = {
    ...prepare(BEGIN),
    run() {
      runIfUnlocked(database, BEGIN);
      // A checkpoint blocks until it has the lock, so it comes when that has just been seen free.
      if (++commits % COMMITS_PER_CHECKPOINT === 0) {
        guarded(() => database.exec("rollback"));
        checkpoint("full");
        runIfUnlocked(database, BEGIN);
      }
      return { changes: 0, lastInsertRowid: 0 };
    },
  };

  const adapter = {
    prepare(text: string): SqliteStatement {
      if (text === BEGIN) {
        return begin;
      }
      if (statements.size >= CACHED_STATEMENTS) {
        statements.clear();
      }
      const statement = statements.get(text) ?? prepare(text);
      statements.set(text, statement);
      return statement;
    },
    close() {
      statements.clear();
      try {
        checkpoint("truncate");
      } finally {
        database.close();
      }
    },
  };

  return {
    dialect: new SqliteDialect({ database: adapter }),
    begin: BEGIN,
    rowNumber: "integer",
    scrub: () => checkpoint("truncate"),
  };
}
