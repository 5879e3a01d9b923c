// Who is signed in to the console. It is in the database, so any instance honours it.
import { type StaffAct, staffEntry } from "../journal/entry.js";
import { countOne, increment, type Quota, readCounters } from "../store/counters.js";
import type { Store } from "../store/store.js";

export type SignInResult =
  { status: "signedIn" } | { status: "wrong" } | { status: "throttled"; retryAfterMs: number };

function revealCounter(id: string): string {
  return `console reveal ${id}`;
}

export class StaffSessions {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  /** The name of whoever is signed in under `id`, until that sign-in ends. */
  async nameOf(id: string): Promise<string | undefined> {
    const session = await this.#store.db
      .selectFrom("callgate_staff_sessions")
      .select("name")
      .where("id", "=", id)
      .where("expires_at", ">", Date.now())
      .executeTakeFirst();
    return session?.name;
  }

  /**
   * Opens `session`, or counts a failure if there is none. Failures are read and counted under one
   * lock, so a burst gets no extra guesses.
   */
  admit(
    failures: Quota,
    session: { id: string; lifeMs: number; act: StaffAct } | undefined,
  ): Promise<SignInResult> {
    return this.#store.write(async (transaction) => {
      const { db } = transaction;
      const counters = await readCounters(db, [failures]);
      const spent = counters.find((counter) => counter.count >= failures.limit);
      if (spent) {
        return { status: "throttled", retryAfterMs: spent.expires_at - Date.now() };
      }
      if (!session) {
        await countOne(db, counters);
        return { status: "wrong" };
      }
      const { id, lifeMs, act } = session;
      await db
        .insertInto("callgate_staff_sessions")
        .values({ id, name: act.by, expires_at: Date.now() + lifeMs })
        .execute();
      transaction.append(staffEntry(act));
      return { status: "signedIn" };
    });
  }

  async end(id: string): Promise<void> {
    await this.#store.write(({ db }) =>
      db.deleteFrom("callgate_staff_sessions").where("id", "=", id).execute(),
    );
  }

  async seesPersonal(id: string): Promise<boolean> {
    const [reveal] = await readCounters(this.#store.db, [{ name: revealCounter(id), periodMs: 0 }]);
    return Boolean(reveal?.count);
  }

  /** Lifts the mask for a while, in the commit that journals it. Without `reveal`, puts it back. */
  setReveal(id: string, reveal?: { lifeMs: number; act: StaffAct }): Promise<void> {
    return this.#store.write(async (transaction) => {
      const name = revealCounter(id);
      await transaction.db.deleteFrom("callgate_counters").where("name", "=", name).execute();
      if (reveal) {
        await increment(transaction.db, name, Date.now() + reveal.lifeMs);
        transaction.append(staffEntry(reveal.act));
      }
    });
  }
}
