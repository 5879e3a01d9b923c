// The database's schema, in SQL that SQLite and PostgreSQL both read. A released migration is
// never edited: add another to the list.
import { sql } from "kysely";
import type { Database } from "./connection.js";

/** A table with the columns of `Owned`, indexed for erasure and retention. */
function ownedTable(name: string, columns: string): string[] {
  return [
    `create table ${name} (
      session_id text not null, user_id text, created_at bigint not null, ${columns})`,
    `create index ${name}_user on ${name} (user_id) where user_id is not null`,
    `create index ${name}_created on ${name} (created_at)`,
  ];
}

/** An index that leaves out the rows where the column is null, for a column that can be. */
function index(table: string, column: string, ...then: string[]): string {
  const columns = [column, ...then].join(", ");
  return `create index ${table}_${column} on ${table} (${columns}) where ${column} is not null`;
}

/**
 * SQLite never uses a partial index whose column cannot be null, and schema 1 has these. They are
 * made again, whole.
 */
const UNUSED_BY_SQLITE = [
  ["callgate_journal", "at", "seq"],
  ["callgate_counters", "expires_at"],
  ["callgate_inbox", "kind", "handled_at", "created_at"],
  ["callgate_inbox", "session_id"],
  ["callgate_facts", "session_id"],
  ["callgate_outbox", "session_id"],
  ["callgate_outbox", "tool", "due_at"],
].flatMap(([table, ...columns]) => [
  `drop index ${table}_${columns[0]}`,
  `create index ${table}_${columns[0]} on ${table} (${columns.join(", ")})`,
]);

/** `rowNumber` is the type that makes a primary key the table's own order. */
const MIGRATIONS: ((rowNumber: string) => string[])[] = [
  (rowNumber) => [
    ...ownedTable(
      "callgate_sessions",
      `audience text not null, identity text not null, expires_at bigint not null,
      primary key (session_id)`,
    ),

    ...ownedTable(
      "callgate_calls",
      `id text primary key, key text not null, fingerprint text not null, repeats text,
      tool text not null, status text not null, outcome text not null, work text, open_for text,
      proposed text, confirmed text, staff_queue text, due_at bigint, unique (session_id, key)`,
    ),
    index("callgate_calls", "open_for"),
    index("callgate_calls", "staff_queue", "created_at"),
    index("callgate_calls", "due_at"),

    `create table callgate_counters (
      name text primary key, count bigint not null, expires_at bigint not null)`,
    index("callgate_counters", "expires_at"),

    `create table callgate_leases (
      id text primary key, bucket text not null, expires_at bigint not null)`,

    `create table callgate_journal (
      seq ${rowNumber} primary key, at bigint not null, event text not null, source text not null,
      call_id text, tool text, audience text, decision text, status text, duration_ms bigint,
      note text, digest text, hash text not null,
      session_id text, user_id text, name text, salt text, payload text)`,
    ...["at", "call_id", "tool", "name", "status", "session_id", "user_id"].map((column) =>
      index("callgate_journal", column, "seq"),
    ),
    "create index callgate_journal_notes on callgate_journal (event, seq) where note is not null",

    ...ownedTable(
      "callgate_inbox",
      `call_id text primary key, kind text not null, tool text not null, arguments text not null,
      personal text not null, topic text, handled_at bigint`,
    ),
    index("callgate_inbox", "kind", "handled_at", "created_at"),
    index("callgate_inbox", "session_id"),
    index("callgate_inbox", "topic"),

    ...ownedTable("callgate_facts", "call_id text primary key, fact text not null"),
    index("callgate_facts", "session_id"),

    ...ownedTable(
      "callgate_outbox",
      `call_id text primary key, tool text not null, audience text not null,
      arguments text not null, personal text not null, attempts integer not null, due_at bigint,
      error text`,
    ),
    index("callgate_outbox", "session_id"),
    index("callgate_outbox", "tool", "due_at"),

    `create table callgate_staff_sessions (
      id text primary key, name text not null, expires_at bigint not null)`,
  ],
  (rowNumber) => [
    ...(rowNumber === "integer" ? UNUSED_BY_SQLITE : []),

    `create table callgate_model_use (
      day text primary key, requests bigint not null, estimated bigint not null,
      input bigint not null, output bigint not null)`,

    "alter table callgate_sessions add column secret text",
    "alter table callgate_sessions add column was_anonymous integer",
    "alter table callgate_calls add column started_at bigint",
    "alter table callgate_calls add column started_with text",
    "alter table callgate_calls add column unheard integer",
    "update callgate_calls set unheard = 1 where staff_queue = 'needs_confirmation'",

    `create table callgate_answers (
      id text primary key, question text not null, answer text not null, written_by text not null,
      created_at bigint not null)`,

    "alter table callgate_outbox add column notice text",

    ...ownedTable(
      "callgate_conversations",
      `thread text not null, handed_over integer not null, held_until bigint not null,
      heard bigint not null, page text, primary key (session_id)`,
    ),
    "create index callgate_conversations_thread on callgate_conversations (thread)",

    ...ownedTable(
      "callgate_lines",
      `id text primary key, seq bigint not null, speaker text not null, source text not null,
      text text not null, written_by text`,
    ),
    "create index callgate_lines_session_id on callgate_lines (session_id, seq)",

    "create table callgate_clock (believed bigint not null, doubted bigint)",

    "alter table callgate_inbox add column handled_by text",
    "create table callgate_tallies (seq bigint primary key, totals text not null)",
  ],
  () => [
    "create table callgate_keys (name text primary key, value text not null)",
    "alter table callgate_sessions add column guest text",
    "alter table callgate_sessions add column challenge text",

    "create table callgate_holds (digest text primary key, call_id text, released bigint not null)",
    `create table callgate_once (
      digest text not null, call_id text not null, primary key (digest, call_id))`,

    "alter table callgate_conversations add column seen bigint not null default 0",
    "alter table callgate_conversations add column active_at bigint not null default 0",
    `update callgate_conversations set
      active_at = coalesce((select max(line.created_at) from callgate_lines as line
        where line.session_id = callgate_conversations.session_id), created_at),
      seen = coalesce((select max(line.seq) from callgate_lines as line
        where line.session_id = callgate_conversations.session_id and line.speaker = 'staff'), 0)`,
    "create index callgate_conversations_active_at on callgate_conversations (active_at, session_id)",
  ],
];

/**
 * Hosts such as Supabase grant new tables to roles that anyone can use. Row-level security with no
 * policy shows those roles no row, and does not apply to the tables' owner.
 */
async function hideFromOtherRoles(db: Database, rowNumber: string): Promise<void> {
  const tables = MIGRATIONS.flatMap((statements) => statements(rowNumber)).flatMap(
    (statement) => /^create table (\w+)/.exec(statement)?.[1] ?? [],
  );
  for (const table of ["callgate_migrations", ...tables]) {
    await sql.raw(`alter table if exists ${table} enable row level security`).execute(db);
  }
}

/** Brings the schema up to date. The caller holds the write lock, so instances take turns. */
export async function migrate(db: Database, rowNumber: string, create: boolean): Promise<void> {
  await sql`create table if not exists callgate_migrations (version integer primary key)`.execute(
    db,
  );
  const applied = await db.selectFrom("callgate_migrations").select("version").execute();
  const found = Math.max(0, ...applied.map((row) => row.version));
  if (found === 0 && !create) {
    throw new Error("No callgate endpoint has used it.");
  }
  if (found > MIGRATIONS.length) {
    throw new Error(
      `Its schema is version ${found}, and this callgate knows up to ${MIGRATIONS.length}. Upgrade callgate.`,
    );
  }

  for (const [offset, statements] of MIGRATIONS.slice(found).entries()) {
    for (const statement of statements(rowNumber)) {
      await sql.raw(statement).execute(db);
    }
    await db
      .insertInto("callgate_migrations")
      .values({ version: found + offset + 1 })
      .execute();
  }
  const isPostgres = rowNumber !== "integer";
  if (isPostgres && found < MIGRATIONS.length) {
    await hideFromOtherRoles(db, rowNumber);
  }
}
