import { SqliteDialect, type SqliteStatement } from "kysely";
import Sqlite from "libsql";
import { FIXED } from "../limits.js";
import { DatabaseError, decodeRows, type Engine, encodeParameters } from "./connection.js";

const COMMITS_PER_CHECKPOINT = 100;
const CACHED_STATEMENTS = 500;

function guarded<T>(action: () => T): T {
  try {
    return action();
  } catch (cause) {
    throw new DatabaseError(cause);
  }
}

export async function openSqlite(path: string): Promise<Engine> {
  const database = new Sqlite(path);
  database.exec(`pragma busy_timeout = ${FIXED.sqliteBusyMs}`);
  // A commit rewrites an index page for each session in it, so small pages write much less.
  database.exec("pragma page_size = 2048; pragma cache_size = -8192");
  await useWriteAheadLog(database);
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

  const begin = "begin immediate";
  const adapter = {
    prepare(text: string): SqliteStatement {
      if (text === begin && ++commits % COMMITS_PER_CHECKPOINT === 0) {
        checkpoint("full");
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
    begin,
    rowNumber: "integer",
    scrub: () => checkpoint("truncate"),
  };
}

/** SQLite ignores its busy timeout when two processes switch a new file at once. */
async function useWriteAheadLog(database: Sqlite.Database): Promise<void> {
  const deadline = Date.now() + FIXED.sqliteBusyMs;
  for (;;) {
    try {
      database.exec("pragma journal_mode = wal");
      return;
    } catch (error) {
      if ((error as { code?: string }).code !== "SQLITE_BUSY" || Date.now() > deadline) {
        throw error;
      }
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
  }
}
