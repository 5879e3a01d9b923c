// Erasure of a person. It leaves an entry in the chain that says what it took, which is how
// verification tells it from tampering.
import { sql } from "kysely";
import { userBucket } from "../sessions/caller.js";
import type { Store } from "../store/store.js";
import { OWNED_TABLES } from "../store/tables.js";
import type { Note } from "./entry.js";
import type { Removed } from "./types.js";

function runsOf(numbers: number[]): [number, number][] {
  const runs: [number, number][] = [];
  for (const number of numbers.sort((left, right) => left - right)) {
    const last = runs.at(-1);
    if (last?.[1] === number - 1) {
      last[1] = number;
    } else {
      runs.push([number, number]);
    }
  }
  return runs;
}

export async function erasePerson(
  store: Store,
  column: "user_id" | "session_id",
  id: string,
  by: string | undefined,
): Promise<Removed> {
  const removed = await store.write(async (transaction) => {
    const { db } = transaction;
    // Entries waiting for this same commit may be the person's too.
    await transaction.flush();
    const owners = [[column, id] as const];
    if (column === "user_id") {
      // What a user did before signing in names only the session.
      const sessions = await db
        .selectFrom("callgate_sessions")
        .select("session_id")
        .where("user_id", "=", id)
        .where("was_anonymous", "=", 1)
        .execute();
      owners.push(...sessions.map(({ session_id }) => ["session_id", session_id] as const));
    }

    const entries: { seq: number }[] = [];
    let rows = 0;
    for (const [key, value] of owners) {
      const blanked = await db
        .updateTable("callgate_journal")
        .set({ session_id: null, user_id: null, name: null, payload: null, salt: null })
        .where(key, "=", value)
        .returning("seq")
        .execute();
      for (const entry of blanked) {
        entries.push(entry);
      }
      for (const table of OWNED_TABLES) {
        const result = await db.deleteFrom(table).where(key, "=", value).executeTakeFirstOrThrow();
        rows += Number(result.numDeletedRows);
      }
      const owner = key === "user_id" ? userBucket(value) : value;
      const prefix = `${owner} `;
      await db
        .deleteFrom("callgate_counters")
        .where(sql`substr(name, 1, length(${prefix}))`, "=", prefix)
        .execute();
      await db.deleteFrom("callgate_leases").where("bucket", "=", owner).execute();
    }

    const note: Note = { count: entries.length, erased: runsOf(entries.map(({ seq }) => seq)) };
    transaction.append({
      event: "erasure",
      source: "server",
      note: JSON.stringify(note),
      payload: by === undefined ? null : JSON.stringify({ by }),
    });
    return { entries: entries.length, rows };
  });
  return (await store.scrub()) ? removed : { ...removed, scrubbed: false };
}
