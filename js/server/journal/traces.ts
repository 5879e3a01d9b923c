// Finding a person who is known only by an address, and what is held about them. Nothing indexes
// addresses, since an index would be one more copy, so every table is read, in batches.
import { setImmediate } from "node:timers/promises";
import { sql } from "kysely";
import type { Database } from "../store/connection.js";
import { OWNED_TABLES } from "../store/tables.js";
import type { Payload } from "./entry.js";
import { anyOf } from "./filter.js";
import { JOURNAL_LIMITS } from "./limits.js";
import { excerptOf, type Needle } from "./needle.js";
import { allRows } from "./search.js";

/** A signed-in person by id, or an anonymous one by session. */
export type Person = { user: string } | { session: string };

export type PersonalTable = (typeof OWNED_TABLES)[number] | "callgate_journal";

/** The column that names one row of each table that holds personal data. */
export const ROW_KEYS: Record<PersonalTable, string> = {
  callgate_sessions: "session_id",
  callgate_calls: "id",
  callgate_inbox: "call_id",
  callgate_facts: "call_id",
  callgate_outbox: "call_id",
  callgate_lines: "id",
  callgate_conversations: "session_id",
  callgate_journal: "seq",
};

/**
 * In the order of erasure. The journal follows the calls, which can add to it. Sessions go last, since
 * only they lead to what a user did before signing in, and an erasure that is cut short starts again.
 */
export const PERSONAL_TABLES: PersonalTable[] = [
  ...OWNED_TABLES.filter((table) => table !== "callgate_sessions"),
  "callgate_journal",
  "callgate_sessions",
];

/** A row that holds an address. */
export interface Trace {
  table: PersonalTable;
  key: string | number;
  /** Undefined for what is no visitor's, such as a note of staff. */
  owner: Person | undefined;
  /** The call that the row is about, if it is about one. `arguments` is JSON text. */
  call: { tool: string; arguments: string; isDone: boolean } | undefined;
  /** The words around the address. */
  excerpt: string;
}

/** What an erasure would take. */
export interface StoredCounts {
  sessions: number;
  entries: number;
  /** Calls, inbox items, facts and the like. */
  rows: number;
  /** When they were last journaled. */
  lastAt: number | undefined;
}

type Row = Record<string, string | number | null>;

/** The text of a row, but for the names of staff who acted on it, which may be addresses too. */
function textsOf(table: PersonalTable, row: Row): { all: string; args: string | undefined } {
  if (table !== "callgate_journal") {
    const all = Object.values({ ...row, handled_by: null, written_by: null }).join("\n");
    return { all, args: row.arguments?.toString() };
  }
  const payload = String(row.payload ?? "{}");
  const { by, arguments: args } = JSON.parse(payload) as Payload;
  const unsigned = by === undefined ? payload : payload.replace(`"by":${JSON.stringify(by)}`, "");
  return { all: [row.user_id, row.name, unsigned].join("\n"), args };
}

/** A table's columns are read from one of its rows, so that none is forgotten. */
async function textColumns(db: Database, table: PersonalTable): Promise<string[]> {
  if (table === "callgate_journal") {
    return ["user_id", "name", "payload"];
  }
  const row = (await db.selectFrom(table).selectAll().limit(1).executeTakeFirst()) ?? {};
  return Object.entries(row).flatMap(([name, value]) => (typeof value === "number" ? [] : [name]));
}

/** The rows of a table that may hold one of the addresses. */
export async function* rowsLike(db: Database, table: PersonalTable, needles: Needle[]) {
  const columns = await textColumns(db, table);
  const holds = columns.flatMap((column) => needles.map((needle) => needle.narrow(column)));
  const order = sql.ref<number>(table === "callgate_journal" ? "seq" : "created_at");

  let after = holds.length > 0 ? -Number.MAX_SAFE_INTEGER : Number.MAX_SAFE_INTEGER;
  while (after < Number.MAX_SAFE_INTEGER) {
    const rest = db.selectFrom(table).where(order, ">", after);
    const end = await rest
      .select(order.as("place"))
      .orderBy(order)
      .limit(1)
      .offset(JOURNAL_LIMITS.scanRows)
      .executeTakeFirst();
    after = end?.place ?? Number.MAX_SAFE_INTEGER;
    const stretch = rest.where(order, "<=", after);
    yield* (await stretch.where(anyOf(holds)).selectAll().execute()) as Row[];
    await setImmediate();
  }
}

/** Every row of every table that holds one of the addresses. */
export async function* tracesOf(db: Database, needles: Needle[]): AsyncGenerator<Trace> {
  for (const table of PERSONAL_TABLES) {
    for await (const row of rowsLike(db, table, needles)) {
      const { all, args } = textsOf(table, row);
      const needle = needles.find((each) => each.isIn(all));
      if (needle) {
        // A line of a chat, or one string of some JSON.
        const piece = all.split(/\n|\\*"/).find(needle.isIn) ?? all;
        const { user_id: user, session_id: session, tool, name } = row as Record<string, string>;
        yield {
          table,
          key: row[ROW_KEYS[table]] as string | number,
          owner: user ? { user } : session ? { session } : undefined,
          call:
            args === undefined
              ? undefined
              : { tool: tool ?? name ?? "", arguments: args, isDone: row.status === "done" },
          excerpt: excerptOf(piece, needle),
        };
      }
    }
  }
}

/** The user who signed in during a session, if one did, and else the session. */
export async function personOfSession(db: Database, session: string): Promise<Person> {
  for (const table of OWNED_TABLES) {
    const row = await db
      .selectFrom(table)
      .select("user_id")
      .where("session_id", "=", session)
      .limit(1)
      .executeTakeFirst();
    if (row?.user_id) {
      return { user: row.user_id };
    }
  }
  const { value: newest } = await allRows(db, { session, limit: 1 }).next();
  return newest?.user_id ? { user: newest.user_id } : { session };
}

/**
 * The sessions that a person's rows name, with what was done there before signing in. Beyond the
 * journal it reads one batch of each table, so an erasure asks again until there is none.
 */
export async function sessionsOf(db: Database, person: Person): Promise<string[]> {
  if ("session" in person) {
    return [person.session];
  }
  const sessions = new Set<string | null>();
  for (const table of OWNED_TABLES) {
    const rows = db.selectFrom(table).select("session_id").where("user_id", "=", person.user);
    for (const row of await rows.limit(JOURNAL_LIMITS.scanRows).execute()) {
      sessions.add(row.session_id);
    }
  }
  for await (const row of allRows(db, person)) {
    sessions.add(row.session_id);
  }
  return [...sessions].filter((session) => session !== null);
}

export async function countStored(db: Database, person: Person): Promise<StoredCounts> {
  const stored: StoredCounts = { sessions: 0, entries: 0, rows: 0, lastAt: undefined };
  for (const session of await sessionsOf(db, person)) {
    const before = stored.entries + stored.rows;
    for (const table of PERSONAL_TABLES) {
      const { count } = await db
        .selectFrom(table)
        .select(db.fn.countAll<number>().as("count"))
        .where("session_id", "=", session)
        .executeTakeFirstOrThrow();
      stored[table === "callgate_journal" ? "entries" : "rows"] += count;
    }
    stored.sessions += stored.entries + stored.rows > before ? 1 : 0;
    await setImmediate();
  }
  const { value: newest } = await allRows(db, { ...person, limit: 1 }).next();
  return { ...stored, lastAt: newest?.at };
}
