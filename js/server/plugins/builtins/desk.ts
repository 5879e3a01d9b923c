// The inbox as staff work through it.
import { sql } from "kysely";
import { PERIODS } from "../../config/limits.js";
import { type StaffAct, staffEntry } from "../../journal/entry.js";
import { JOURNAL_LIMITS } from "../../journal/limits.js";
import type { Needle } from "../../journal/needle.js";
import { type Person, rowsLike } from "../../journal/traces.js";
import { type Backlog, backlogOf, COUNTED_ROWS } from "../../store/backlog.js";
import type { Database } from "../../store/connection.js";
import { increment, readCounters } from "../../store/counters.js";
import { digestOf } from "../../store/digest.js";
import type { Store } from "../../store/store.js";
import type { InboxRow } from "../../store/tables.js";
import { type Kept, keptOf } from "../kept-call.js";
import type { InboxKind } from "./inbox.js";

export interface InboxItem extends Kept {
  /** Names the item. The repeats of a question are one item, shown by the latest. */
  id: string;
  count: number;
  handledAt: number | undefined;
  handledBy: string | undefined;
}

interface Selection {
  kind: InboxKind;
  isHandled: boolean;
  offset: number;
  limit: number;
}

const ITEM = sql<string>`coalesce(topic, call_id)`;

function itemOf(row: InboxRow & { count?: number }): InboxItem {
  return {
    ...keptOf(row),
    id: row.topic ?? row.call_id,
    count: row.count ?? 1,
    handledAt: row.handled_at ?? undefined,
    handledBy: row.handled_by ?? undefined,
  };
}

function rowsOf(db: Database, kind: InboxKind, isHandled: boolean, order: "asc" | "desc") {
  return db
    .selectFrom("callgate_inbox")
    .where("kind", "=", kind)
    .where("handled_at", isHandled ? "is not" : "is", null)
    .orderBy("handled_at", order)
    .orderBy("created_at", order);
}

/** The most repeated first, among the newest rows. Call ids start with their time. */
function questions(db: Database, { kind, isHandled, offset, limit }: Selection) {
  const newest = rowsOf(db, kind, isHandled, "desc")
    .select([ITEM.as("item"), "call_id", "created_at"])
    .limit(COUNTED_ROWS);
  const topics = db
    .selectFrom(newest.as("newest"))
    .select(({ fn }) => [
      fn.max("call_id").as("latest"),
      fn.max("created_at").as("last_at"),
      fn.countAll<number>().as("count"),
    ])
    .groupBy("item");
  return db
    .selectFrom(topics.as("topics"))
    .innerJoin("callgate_inbox", "call_id", "latest")
    .selectAll()
    .orderBy("count", "desc")
    .orderBy("last_at", "desc")
    .orderBy("call_id")
    .limit(limit)
    .offset(offset);
}

export class InboxDesk {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  backlog(kind: InboxKind): Promise<Backlog> {
    const { db } = this.#store;
    return backlogOf(db, (order) =>
      rowsOf(db, kind, false, order).select([ITEM.as("item"), "created_at"]),
    );
  }

  /** The newest first, or the last handled. */
  async items(selection: Selection): Promise<InboxItem[]> {
    const { db } = this.#store;
    const { kind, isHandled, offset, limit } = selection;
    if (kind === "unanswered") {
      const rows = await questions(db, selection).execute();
      return rows.map((row) => itemOf({ ...row, created_at: row.last_at }));
    }
    const rows = rowsOf(db, kind, isHandled, "desc").selectAll().limit(limit).offset(offset);
    return (await rows.execute()).map(itemOf);
  }

  /** The contact details that a person left, newest first. */
  async contacts(person: Person): Promise<Kept[]> {
    const [column, id] =
      "user" in person
        ? (["user_id", person.user] as const)
        : (["session_id", person.session] as const);
    // The kind is tested as an expression, or the database may read every contact by that index.
    const rows = await this.#store.db
      .selectFrom("callgate_inbox")
      .selectAll()
      .where(column, "=", id)
      .where(sql`kind || ''`, "=", "contact")
      .limit(JOURNAL_LIMITS.changeRows)
      .orderBy(sql`created_at + 0`, "desc")
      .execute();
    return rows.map(keptOf);
  }

  /** The contact details that may hold one of the addresses. */
  async contactsHolding(addresses: Needle[]): Promise<Kept[]> {
    const contacts: Kept[] = [];
    for await (const row of rowsLike(this.#store.db, "callgate_inbox", addresses)) {
      if (row.kind === "contact") {
        contacts.push(keptOf(row as unknown as InboxRow));
      }
    }
    return contacts;
  }

  /** Journals that someone read these calls' personal values, at most once a day for each call. */
  async recordReading(callIds: string[], act: StaffAct): Promise<void> {
    const windows = [...new Set(callIds)].map((callId) => ({
      callId,
      name: `console read ${digestOf(act.by, callId)}`,
      periodMs: 0,
    }));
    async function unread(db: Database) {
      const counters = windows.length > 0 ? await readCounters(db, windows) : [];
      return windows.filter((_, index) => !counters[index]?.count);
    }

    if ((await unread(this.#store.db)).length > 0) {
      await this.#store.write(async (transaction) => {
        for (const { callId, name } of await unread(transaction.db)) {
          await transaction.db.deleteFrom("callgate_counters").where("name", "=", name).execute();
          await increment(transaction.db, name, Date.now() + PERIODS.day);
          transaction.append(staffEntry({ ...act, callId }));
        }
      });
    }
  }

  /** Marks or reopens an item's rows up to the time `through`. False if there was none to change. */
  async setHandled(
    change: { id: string; through: number; isHandled: boolean },
    act: StaffAct,
  ): Promise<boolean> {
    const { id, through, isHandled } = change;
    const state = isHandled
      ? { handled_at: Date.now(), handled_by: act.by }
      : { handled_at: null, handled_by: null };
    const isWaiting = isHandled ? sql<boolean>`handled_at is null` : sql<boolean>`handled_at > 0`;
    const rows = this.#store.db
      .selectFrom("callgate_inbox")
      .select("call_id")
      .where((row) => row.or({ call_id: id, topic: id }))
      .where(isWaiting)
      .where(sql`created_at + 0`, "<=", through)
      .limit(JOURNAL_LIMITS.changeRows);

    let isChanged = false;
    for (let page = await rows.execute(); page.length > 0; page = await rows.execute()) {
      const callIds = page.map((row) => row.call_id);
      await this.#store.write(async (transaction) => {
        const [changed] = await transaction.db
          .updateTable("callgate_inbox")
          .set(state)
          .where("call_id", "in", callIds)
          .where(isWaiting)
          .returning("call_id")
          .execute();
        if (changed && !isChanged) {
          transaction.append(staffEntry({ ...act, callId: changed.call_id }));
          isChanged = true;
        }
      });
    }
    return isChanged;
  }
}
