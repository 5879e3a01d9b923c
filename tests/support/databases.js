// Empty databases of either engine, which last until the test process ends.
import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import Sqlite from "libsql";
import { newSchema, ownDatabase, queryPostgres } from "./postgres.js";

export const ENGINES = ["sqlite", "postgres"];

let folder;
let postgres;

/** A value for the `database` option. */
export async function newDatabase(engine = "sqlite") {
  if (engine === "postgres") {
    postgres ??= ownDatabase();
    return newSchema(await postgres);
  }
  if (!folder) {
    folder = mkdtempSync(join(tmpdir(), "callgate-sqlite-"));
    process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  }
  return join(folder, `${randomUUID()}.db`);
}

/**
 * Await this just before a connection of the test's own takes SQLite's lock. An endpoint in this
 * process, upkeep included, ends each transaction within one turn of the event loop, and could not
 * end it while that connection blocked the thread.
 */
export const betweenTransactions = () => setImmediate();

/** Runs one statement behind the endpoint's back, and resolves to its rows. */
export async function query(database, text) {
  if (database.startsWith("postgres://")) {
    return queryPostgres(database, text);
  }
  await betweenTransactions();
  const connection = new Sqlite(database);
  try {
    connection.exec("pragma busy_timeout = 10000");
    if (text.startsWith("select")) {
      return connection.prepare(text).all();
    }
    connection.exec(text);
    return [];
  } finally {
    connection.close();
  }
}

/** Everything in every table, as one text to search. */
export async function dump(database) {
  const tables = await query(
    database,
    database.startsWith("postgres://")
      ? "select tablename as name from pg_tables where schemaname = current_schema()"
      : "select name from sqlite_master where type = 'table'",
  );
  const rows = [];
  for (const { name } of tables) {
    rows.push(await query(database, `select * from ${name}`));
  }
  return JSON.stringify(rows);
}
