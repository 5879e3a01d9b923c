// What differs between SQLite and PostgreSQL. Everything above this interface is shared.
import { setTimeout as sleep } from "node:timers/promises";
import type { Dialect, Kysely } from "kysely";
import { FIXED } from "../config/limits.js";
import type { Tables } from "./tables.js";

export type Database = Kysely<Tables>;

/** Runs SQL at once, on an engine that has one connection and never waits. */
export interface Direct {
  all(text: string, values: readonly unknown[]): unknown[];
  first(text: string, values: readonly unknown[]): unknown;
  /** Gives the number of rows changed. */
  run(text: string, values: readonly unknown[]): number;
}

export interface Engine {
  dialect: Dialect;
  direct?: Direct;
  /** Starts a transaction that holds the database's one write lock, across processes. */
  begin: string;
  /** The column type for a 64-bit primary key. */
  rowNumber: string;
  /** Removes deleted text from the database's files, or throws a `LockedError`. */
  scrub?(): void;
  /** Frees what the driver still holds once the connection is closed. */
  release?(): Promise<void>;
}

/** The database did not answer, or refused. The endpoint answers 503. */
export class DatabaseError extends Error {
  override name = "DatabaseError";

  constructor(cause: unknown) {
    const { message, code } = cause as NodeJS.ErrnoException;
    super(`The database failed: ${message || code}`, { cause });
  }
}

/** Another connection is in the way. Nothing was started, so it is safe to try again. */
export class LockedError extends DatabaseError {}

/** Tries `action` until it finds the lock free or the wait is over. Other work goes on meanwhile. */
export async function whenUnlocked(action: () => void | Promise<void>): Promise<void> {
  const deadline = performance.now() + FIXED.sqliteBusyMs;
  for (;;) {
    try {
      return await action();
    } catch (error) {
      if (!(error instanceof LockedError) || performance.now() > deadline) {
        throw error;
      }
      await sleep(FIXED.sqliteRetryMs);
    }
  }
}

// PostgreSQL refuses NUL, SQLite cuts text at it, and UTF-8 has no lone surrogates. They are stored
// as a Unicode noncharacter and four hexadecimal digits, so that any string comes back as it was.
const UNSTORABLE = /[\0\p{Surrogate}\uFDD0]/gu;
const MAY_BE_UNSTORABLE = /[\0\uD800-\uDFFF\uFDD0]/;
const ESCAPED = /\uFDD0([0-9a-f]{4})/g;

function escapeUnit(unit: string): string {
  return `\uFDD0${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

export function encodeParameters(parameters: readonly unknown[]): unknown[] {
  return parameters.map((value) =>
    typeof value === "string" && MAY_BE_UNSTORABLE.test(value)
      ? value.replace(UNSTORABLE, escapeUnit)
      : value,
  );
}

/** Undoes `encodeParameters`, in place. */
export function decodeRows(rows: Record<string, unknown>[]): void {
  for (const row of rows) {
    for (const column in row) {
      const value = row[column];
      if (typeof value === "string" && value.includes("\uFDD0")) {
        row[column] = value.replace(ESCAPED, (_, hex) =>
          String.fromCharCode(Number.parseInt(hex, 16)),
        );
      }
    }
  }
}
