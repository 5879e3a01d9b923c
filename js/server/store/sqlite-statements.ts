// SQLite's prepared statements, kept by their text.
import type Sqlite from "libsql";
import { DatabaseError, type Direct, decodeRows, encodeParameters } from "./connection.js";

const CACHED_STATEMENTS = 500;

type Row = Record<string, unknown>;

interface Prepared {
  statement: Sqlite.Statement<unknown[]>;
  /** Empty for a statement that gives no rows. */
  columns: string[];
}

/** Rows are read as arrays, since the driver would make each column's name anew for every row. */
function rowOf(columns: string[], values: unknown): Row {
  const row: Row = {};
  for (const [index, column] of columns.entries()) {
    row[column] = (values as unknown[])[index];
  }
  return row;
}

export class Statements implements Direct {
  readonly #database: Sqlite.Database;
  readonly #prepared = new Map<string, Prepared>();

  constructor(database: Sqlite.Database) {
    this.#database = database;
  }

  givesRows(text: string): boolean {
    return this.#use(text, ({ columns }) => columns.length > 0);
  }

  all(text: string, values: readonly unknown[]): Row[] {
    return this.#use(text, ({ statement, columns }) => {
      const rows = statement.all(encodeParameters(values)).map((row) => rowOf(columns, row));
      decodeRows(rows);
      return rows;
    });
  }

  first(text: string, values: readonly unknown[]): Row | undefined {
    return this.#use(text, ({ statement, columns }) => {
      const found = statement.get(encodeParameters(values));
      const rows = found ? [rowOf(columns, found)] : [];
      decodeRows(rows);
      return rows[0];
    });
  }

  run(text: string, values: readonly unknown[]): number {
    return this.#use(text, ({ statement }) => statement.run(encodeParameters(values)).changes);
  }

  clear(): void {
    this.#prepared.clear();
  }

  #use<Result>(text: string, action: (prepared: Prepared) => Result): Result {
    try {
      return action(this.#prepared.get(text) ?? this.#prepare(text));
    } catch (cause) {
      // A statement that has failed once would go on giving the same error.
      this.#prepared.delete(text);
      throw new DatabaseError(cause);
    }
  }

  #prepare(text: string): Prepared {
    if (this.#prepared.size >= CACHED_STATEMENTS) {
      this.clear();
    }
    const statement = this.#database.prepare(text);
    const columns = statement.columns().map(({ name }) => name);
    const prepared = { statement: columns.length > 0 ? statement.raw() : statement, columns };
    this.#prepared.set(text, prepared);
    return prepared;
  }
}
