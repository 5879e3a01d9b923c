// Answers that staff wrote, which the search finds beside the documents. They are the company's own
// text, so no visitor owns them and retention leaves them alone.
import { type StaffAct, staffEntry } from "../../journal/entry.js";
import { randomId } from "../../store/digest.js";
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

  /** Adds an answer or, given the id of one, puts this in its place. */
  save(
    answer: Pick<AnswerRow, "question" | "answer">,
    act: StaffAct,
    replaced = "",
  ): Promise<void> {
    return this.#store.write(async (transaction) => {
      const row = { ...answer, id: randomId(), written_by: act.by, created_at: Date.now() };
      await transaction.db.deleteFrom("callgate_answers").where("id", "=", replaced).execute();
      await transaction.db.insertInto("callgate_answers").values(row).execute();
      transaction.append(staffEntry(act));
    });
  }

  remove(id: string, act: StaffAct): Promise<void> {
    return this.#store.write(async (transaction) => {
      await transaction.db.deleteFrom("callgate_answers").where("id", "=", id).execute();
      transaction.append(staffEntry(act));
    });
  }
}
