import { existsSync } from "node:fs";
import { type JournalFunctions, loadJournalFunctions } from "../../core/journal.js";
import type { WasmSource } from "../../core/load.js";
import { refuseUnknownKeys } from "../../core/options.js";
import { checkRetention, expectOption } from "../config/check.js";
import { userIdOf } from "../sessions/caller.js";
import { openStore, type Store } from "../store/store.js";
import { erase } from "./erasure.js";
import { exportLines } from "./export.js";
import { FILTER_KEYS } from "./filter.js";
import { pruneDays } from "./retention.js";
import { readPage } from "./search.js";
import type { Journal } from "./types.js";
import { verifyChain } from "./verify.js";

export function createJournal(store: Store, { mask }: JournalFunctions): Journal {
  return {
    async search(search = {}) {
      refuseUnknownKeys("a journal search", search, [...FILTER_KEYS, "order", "limit", "cursor"]);
      return (await readPage(store.db, search, mask)).entries;
    },

    async *export(options = {}) {
      refuseUnknownKeys("a journal export", options, [...FILTER_KEYS, "format"]);
      const { format = "jsonl", ...filter } = options;
      yield* exportLines(store.db, filter, format, mask);
    },

    async verify(options = {}) {
      refuseUnknownKeys("the options of verify", options, ["checkpoint"]);
      const { checkpoint } = options;
      const isPlace = Number.isInteger(checkpoint?.seq) && typeof checkpoint?.hash === "string";
      expectOption(checkpoint === undefined || isPlace, "checkpoint", "{ seq, hash }");
      return verifyChain(store.db, checkpoint);
    },

    async erase(person) {
      refuseUnknownKeys("an erasure", person, ["user", "session", "by"]);
      const { user, session, by } = { ...person } as Record<string, unknown>;
      if ((user === undefined) === (session === undefined)) {
        throw new TypeError("An erasure names either a `user` or a `session`.");
      }
      const asker = by === undefined ? undefined : userIdOf(by, "by");
      const named =
        user === undefined
          ? { session: userIdOf(session, "session") }
          : { user: userIdOf(user, "user") };
      return erase(store, { people: [named], by: asker });
    },

    async prune(options) {
      refuseUnknownKeys("the options of prune", options, ["retentionDays"]);
      checkRetention(options?.retentionDays);
      return pruneDays(store, options.retentionDays);
    },
  };
}

/** Opens the journal of an existing database, with no manifest. Endpoints may be using it. */
export async function openJournal(options: {
  database: string;
  wasm?: WasmSource;
}): Promise<Journal & { close(): Promise<void> }> {
  refuseUnknownKeys("the options of openJournal", options, ["database", "wasm"]);
  const { database, wasm } = options;
  // A mistyped name must not read as an empty journal that verifies.
  if (typeof database === "string" && !database.includes("://") && !existsSync(database)) {
    throw new Error(`There is no database at ${database}.`);
  }
  const functions = await loadJournalFunctions(wasm);
  const store = await openStore(database, { create: false });
  return { ...createJournal(store, functions), close: () => store.close() };
}
