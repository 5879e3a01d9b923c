// What the console asks of the journal, beyond its public methods.
import type { JournalFunctions } from "../../core/journal.js";
import type { Store } from "../store/store.js";
import { activitySince, updateTotals } from "./activity.js";
import { type StaffAct, staffEntry } from "./entry.js";
import { type ErasureRequest, erase } from "./erasure.js";
import { exportLines } from "./export.js";
import type { Filter } from "./filter.js";
import type { Needle } from "./needle.js";
import { countEntries, endsOfChain, readPage, type Search } from "./search.js";
import { countStored, type Person, personOfSession, tracesOf } from "./traces.js";

/** How many ids are read after a prefix, since some collations sort other cases of it first. */
const NEIGHBOURS = 5;

export function journalDesk(store: Store, mask: JournalFunctions["mask"], closing: AbortSignal) {
  const { db } = store;
  const record = (act: StaffAct) =>
    store.write(async (transaction) => transaction.append(staffEntry(act)));

  return {
    record,
    /** `reach` is how many entries may be looked at. */
    page: (search: Search, reach?: number) => readPage(db, search, mask, reach),
    count: (filter: Filter, reach?: number) => countEntries(db, filter, mask, reach),

    /** Journals `act`, and gives the lines of what matched before it. */
    async export(filter: Filter, format: "csv" | "jsonl", act: StaffAct) {
      const { last } = await endsOfChain(db);
      await record(act);
      return exportLines(db, { ...filter, through: last }, format, mask);
    },

    updateTotals: () => updateTotals(store, closing),
    async activity(since: number) {
      await updateTotals(store, closing);
      return activitySince(db, since);
    },

    /** The journaled session whose id starts this way. */
    async sessionStartingWith(start: string): Promise<string | undefined> {
      const rows = await db
        .selectFrom("callgate_journal")
        .select("session_id")
        .distinct()
        .where("session_id", ">=", start)
        .orderBy("session_id")
        .limit(NEIGHBOURS)
        .execute();
      return rows.map((row) => row.session_id ?? "").find((id) => id.startsWith(start));
    },

    traces: (addresses: Needle[]) => tracesOf(db, addresses),
    personOfSession: (session: string) => personOfSession(db, session),
    countStored: (person: Person) => countStored(db, person),
    erase: (request: ErasureRequest) => erase(store, request),
  };
}
