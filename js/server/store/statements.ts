// Plain SQL, for the few statements that every call runs: building them with Kysely each time took
// longer than running them. Both engines read `$1`, if the numbers first appear in order.
import { CompiledQuery } from "kysely";
import type { Database, Direct } from "./connection.js";
import type { Tables } from "./tables.js";

/** The Kysely handle that may bypass Kysely just now: a transaction's own, or else the store's. */
export const DIRECT = new WeakMap<Database, Direct>();

export async function select<Row>(db: Database, text: string, values: unknown[]): Promise<Row[]> {
  const rows = DIRECT.get(db)?.all(text, values) as Row[] | undefined;
  return rows ?? (await db.executeQuery<Row>(CompiledQuery.raw(text, values))).rows;
}

/** For a query of at most one row, which SQLite's driver reads in half the time. */
export async function selectOne<Row>(
  db: Database,
  text: string,
  values: unknown[],
): Promise<Row | undefined> {
  const direct = DIRECT.get(db);
  return direct ? (direct.first(text, values) as Row) : (await select<Row>(db, text, values))[0];
}

/** For a query that seldom finds a row: SQLite's driver is much slower to give a list than a row. */
export async function selectRare<Row>(
  db: Database,
  text: string,
  values: unknown[],
): Promise<Row[]> {
  return (await selectOne(db, `${text} limit 1`, values)) ? select(db, text, values) : [];
}

/** Gives the number of rows changed. */
export async function update(db: Database, text: string, values: unknown[] = []): Promise<number> {
  return (
    DIRECT.get(db)?.run(text, values) ??
    Number((await db.executeQuery(CompiledQuery.raw(text, values))).numAffectedRows)
  );
}

/** `$first, ...`, `count` in all. */
export function placeholders(count: number, first = 1): string {
  return Array.from({ length: count }, (_, index) => `$${first + index}`).join(", ");
}

/** Inserts a few whole rows, which all have the same members. `ending` is an `on conflict` clause. */
export function inserter<Table extends keyof Tables>(
  table: Table,
  ending = "",
): (db: Database, rows: Tables[Table][]) => Promise<number> {
  let columns: (keyof Tables[Table])[] | undefined;
  const texts: string[] = [];

  function textFor(count: number, names: PropertyKey[]): string {
    const tuple = (row: number) => `(${placeholders(names.length, row * names.length + 1)})`;
    const tuples = Array.from({ length: count }, (_, row) => tuple(row));
    return `insert into ${table} (${names.join(", ")}) values ${tuples.join(", ")} ${ending}`;
  }

  return (db, rows) => {
    columns ??= Object.keys(rows[0] ?? {}) as (keyof Tables[Table])[];
    const values: unknown[] = [];
    for (const row of rows) {
      for (const column of columns) {
        values.push(row[column]);
      }
    }
    const text = texts[rows.length] ?? textFor(rows.length, columns);
    texts[rows.length] = text;
    return update(db, text, values);
  };
}
