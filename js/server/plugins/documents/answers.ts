// Answers that staff wrote, which the search finds beside the documents. They are the company's own
// text, so no visitor owns them and retention leaves them alone.
import { type StaffAct, staffEntry } from "../../journal/entry.js";
import type { Store } from "../../store/store.js";
import type { AnswerRow } from "../../store/tables.js";

export class Answers {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  /** The newest first. */
  list(window?: { offset: number; limit: number }): Promise<AnswerRow[]> {
    const rows = this.#store.db
      .selectFrom("callgate_answers")
      .selectAll()
      .orderBy("created_at", "desc");
    return (window ? rows.limit(window.limit).offset(window.offset) : rows).execute();
  }

  /** Stores an answer in the place of any that has its id or its question. */
  save(answer: Pick<AnswerRow, "id" | "question" | "answer">, act: StaffAct): Promise<void> {
    return this.#store.write(async (transaction) => {
      const { db } = transaction;
      const { id, question } = answer;
      await db
        .deleteFrom("callgate_answers")
        .where((row) => row.or({ id, question }))
        .execute();
      const row = { ...answer, written_by: act.by, created_at: Date.now() };
      await db.insertInto("callgate_answers").values(row).execute();
      transaction.append(staffEntry(act));
    });
  }

  /** False if there was no such answer. */
  remove(id: string, act: StaffAct): Promise<boolean> {
    return this.#store.write(async (transaction) => {
      const rows = transaction.db.deleteFrom("callgate_answers").where("id", "=", id);
      const isRemoved = (await rows.executeTakeFirstOrThrow()).numDeletedRows > 0;
      if (isRemoved) {
        transaction.append(staffEntry(act));
      }
      return isRemoved;
    });
  }
}
