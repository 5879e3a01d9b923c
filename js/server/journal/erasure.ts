// Erasure of people. Rows are found outside the write lock and changed a few at a time, so that
// visitors' calls go on. Each commit that blanks entries adds one that lists them, which is how
// verification tells an erasure from tampering, even one that was cut short.
import { setImmediate } from "node:timers/promises";
import { sql } from "kysely";
import { type OpenCall, storedCall } from "../calls/record.js";
import { userBucket } from "../sessions/caller.js";
import type { Database } from "../store/connection.js";
import type { Store } from "../store/store.js";
import { NO_SESSION } from "../store/tables.js";
import type { Transaction } from "../store/transaction.js";
import type { Note } from "./entry.js";
import { JOURNAL_LIMITS } from "./limits.js";
import type { Needle } from "./needle.js";
import {
  PERSONAL_TABLES,
  type Person,
  type PersonalTable,
  ROW_KEYS,
  sessionsOf,
  type Trace,
  tracesOf,
} from "./traces.js";
import type { Removed } from "./types.js";

export interface ErasureRequest {
  people: Person[];
  /** Any other row that holds this address goes too, whoever it belongs to. */
  address?: Needle;
  by: string | undefined;
}

function runsOf(numbers: number[]): [number, number][] {
  const runs: [number, number][] = [];
  for (const number of numbers.toSorted((left, right) => left - right)) {
    const last = runs.at(-1);
    if (last?.[1] === number - 1) {
      last[1] = number;
    } else {
      runs.push([number, number]);
    }
  }
  return runs;
}

function* inBatches<Item>(items: Item[]): Generator<Item[]> {
  for (let start = 0; start < items.length; start += JOURNAL_LIMITS.changeRows) {
    yield items.slice(start, start + JOURNAL_LIMITS.changeRows);
  }
}

/**
 * Strips of everything personal those of these calls that are writes under way or `unknown`. They
 * must stay, since money may have moved and they hold their records. Answers how many there were.
 */
async function anonymizeUnfinished(db: Database, ids: string[]): Promise<number> {
  const calls = db.selectFrom("callgate_calls").selectAll().where("id", "in", ids);
  const rows = await calls.where("status", "in", ["running", "unknown"]).execute();
  const writes = rows.map(storedCall).filter((call) => call.work?.isWrite);
  for (const { row, work } of writes as OpenCall[]) {
    const { requester, isWrite, decision, definition, claims } = work;
    const nobody = { sessionId: NO_SESSION, userId: null, audience: requester.audience };
    const kept = { requester: nobody, arguments: "{}", personal: [] };
    await db
      .updateTable("callgate_calls")
      .set({
        ...{ session_id: NO_SESSION, user_id: null, key: row.id, fingerprint: "", outcome: "{}" },
        ...{ open_for: null, proposed: null, confirmed: null, unheard: null, started_with: null },
        work: JSON.stringify({ ...kept, isWrite, decision, definition, claims }),
      })
      .where("id", "=", row.id)
      .execute();
  }
  return writes.length;
}

class Eraser {
  readonly removed = { entries: 0, rows: 0 };
  unsettled = 0;
  readonly #store: Store;
  readonly #by: string | undefined;
  /** The names under which the people have counters. */
  readonly #owners = new Set<string>();

  constructor(store: Store, by: string | undefined) {
    this.#store = store;
    this.#by = by;
  }

  /** Goes round again until it finds nothing, since a call under way may write meanwhile. */
  async erasePerson(person: Person): Promise<void> {
    if ("user" in person) {
      this.#owners.add(userBucket(person.user));
    }
    let before: number;
    do {
      before = this.removed.entries + this.removed.rows;
      for (const sessions of inBatches(await sessionsOf(this.#store.db, person))) {
        await this.#eraseSessions(sessions);
      }
    } while (this.removed.entries + this.removed.rows > before);
  }

  async eraseMentions(address: Needle): Promise<void> {
    const traces: Trace[] = [];
    for await (const trace of tracesOf(this.#store.db, [address])) {
      traces.push(trace);
    }
    for (const table of PERSONAL_TABLES) {
      const keys = traces.filter((trace) => trace.table === table).map(({ key }) => key);
      for (const batch of inBatches(keys)) {
        await this.#remove(table, batch);
      }
    }
  }

  /**
   * A counter's name starts with its owner's. Every name is read, since no range of names selects a
   * prefix under every collation.
   */
  async eraseCounters(): Promise<void> {
    const store = this.#store;
    const counters = store.db.selectFrom("callgate_counters").select("name").orderBy("name");
    for (let after: string | undefined = ""; after !== undefined; await setImmediate()) {
      const page = counters.where("name", ">", after).limit(JOURNAL_LIMITS.scanRows);
      const names: string[] = (await page.execute()).map(({ name }) => name);
      const owned = names.filter((name) => this.#owners.has(name.split(" ")[0] ?? ""));
      if (owned.length > 0) {
        await store.write(({ db }) =>
          db.deleteFrom("callgate_counters").where("name", "in", owned).execute(),
        );
      }
      after = names.at(-1);
    }
    for (const owners of inBatches([...this.#owners])) {
      await store.write(({ db }) =>
        db.deleteFrom("callgate_leases").where("bucket", "in", owners).execute(),
      );
    }
  }

  record(transaction: Transaction, blanked: number[]): void {
    const note: Note = { count: blanked.length, erased: runsOf(blanked) };
    transaction.append({
      event: "erasure",
      source: "server",
      note: JSON.stringify(note),
      payload: this.#by === undefined ? null : JSON.stringify({ by: this.#by }),
    });
  }

  async #eraseSessions(sessions: string[]): Promise<void> {
    for (const session of sessions) {
      this.#owners.add(session);
    }
    const continued = await this.#sharingConversations(sessions);
    for (const table of PERSONAL_TABLES) {
      const isConversation = table === "callgate_lines" || table === "callgate_conversations";
      const page = this.#store.db
        .selectFrom(table)
        .select(sql.ref<Trace["key"]>(ROW_KEYS[table]).as("key"))
        .where("session_id", "in", isConversation ? continued : sessions)
        .limit(JOURNAL_LIMITS.changeRows);
      for (let rows = await page.execute(); rows.length > 0; rows = await page.execute()) {
        const keys = rows.map(({ key }) => key);
        await this.#remove(table, keys);
      }
    }
  }

  /** A conversation that went on in another session is one conversation, and goes whole. */
  async #sharingConversations(sessions: string[]): Promise<string[]> {
    const conversations = this.#store.db.selectFrom("callgate_conversations");
    const threads = conversations.select("thread").where("session_id", "in", sessions);
    const rows = await conversations.select("session_id").where("thread", "in", threads).execute();
    return [...new Set([...sessions, ...rows.map((row) => row.session_id)])];
  }

  async #remove(table: PersonalTable, keys: Trace["key"][]): Promise<void> {
    const isChosen = sql<boolean>`${sql.ref(ROW_KEYS[table])} in (${sql.join(keys)})`;
    if (table === "callgate_sessions") {
      // Once these rows are gone, an erasure that is started again could not name their counters.
      await this.eraseCounters();
    }
    await this.#store.write(async (transaction) => {
      const { db } = transaction;
      if (table === "callgate_calls") {
        this.unsettled += await anonymizeUnfinished(db, keys as string[]);
        await db.deleteFrom(table).where(isChosen).where("session_id", "<>", NO_SESSION).execute();
        return;
      }
      if (table !== "callgate_journal") {
        await db.deleteFrom(table).where(isChosen).execute();
        return;
      }
      await db
        .updateTable(table)
        .set({ session_id: null, user_id: null, name: null, payload: null, salt: null })
        .where(isChosen)
        .execute();
      this.record(transaction, keys as number[]);
    });
    this.removed[table === "callgate_journal" ? "entries" : "rows"] += keys.length;
  }
}

export async function erase(store: Store, request: ErasureRequest): Promise<Removed> {
  const eraser = new Eraser(store, request.by);
  // An empty write waits for the queued ones, whose entries may be the person's too.
  await store.write(async () => {});
  for (const person of request.people) {
    await eraser.erasePerson(person);
  }
  if (request.address) {
    await eraser.eraseMentions(request.address);
  }
  await eraser.eraseCounters();
  if (eraser.removed.entries === 0) {
    await store.write(async (transaction) => eraser.record(transaction, []));
  }
  const { removed, unsettled } = eraser;
  const isScrubbed = await store.scrub();
  return {
    ...removed,
    ...(unsettled > 0 && { unsettled }),
    ...(!isScrubbed && { scrubbed: false }),
  };
}
