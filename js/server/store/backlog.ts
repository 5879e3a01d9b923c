// The size and age of a queue of work for staff, at a cost that does not grow with the queue.
import type { SelectQueryBuilder } from "kysely";
import type { Database } from "./connection.js";

/** How many of a queue's newest rows are counted. */
export const COUNTED_ROWS = 2000;

export interface Backlog {
  count: number;
  /** Whether the queue has more rows than were counted. */
  isPartial: boolean;
  oldestAt: number | undefined;
}

/** A queue's rows by age, in an order that an index has. Rows with the same `item` count as one. */
type Queue<Schema, Table extends keyof Schema> = (
  order: "asc" | "desc",
) => SelectQueryBuilder<Schema, Table, { item: string; created_at: number }>;

export async function backlogOf<Schema, Table extends keyof Schema>(
  db: Database,
  queue: Queue<Schema, Table>,
): Promise<Backlog> {
  const [oldest] = await queue("asc").limit(1).execute();
  if (!oldest) {
    return { count: 0, isPartial: false, oldestAt: undefined };
  }
  const { count, total } = await db
    .selectFrom(queue("desc").limit(COUNTED_ROWS).as("newest"))
    .select(({ fn }) => [
      fn.count<number>("item").distinct().as("count"),
      fn.countAll<number>().as("total"),
    ])
    .executeTakeFirstOrThrow();
  return { count, isPartial: total === COUNTED_ROWS, oldestAt: oldest.created_at };
}
