// The model's requests and tokens, by day. The rows name nobody, so they are kept.
import type { Database } from "./connection.js";
import type { ModelUseRow } from "./tables.js";

/** The day in UTC, such as "2030-01-31". */
export function dayOf(time: number): string {
  return new Date(time).toISOString().slice(0, 10);
}

/** The days from `first` to `last` on which the model was asked, latest first. */
export function modelUse(db: Database, first: string, last: string): Promise<ModelUseRow[]> {
  return db
    .selectFrom("callgate_model_use")
    .selectAll()
    .where("day", ">=", first)
    .where("day", "<=", last)
    .orderBy("day", "desc")
    .execute();
}

/** Adds to a day's counts. An amount below zero corrects an estimate. */
export async function addModelUse(db: Database, change: ModelUseRow): Promise<void> {
  await db
    .insertInto("callgate_model_use")
    .values(change)
    .onConflict((conflict) =>
      conflict.column("day").doUpdateSet((sum) => ({
        requests: sum("callgate_model_use.requests", "+", change.requests),
        estimated: sum("callgate_model_use.estimated", "+", change.estimated),
        input: sum("callgate_model_use.input", "+", change.input),
        output: sum("callgate_model_use.output", "+", change.output),
      })),
    )
    .execute();
}
