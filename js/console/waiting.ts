// How much waits for staff, for the navigation and the overview.
import { sql } from "kysely";
import type { ResolvedTool } from "../core/manifest.js";
import type { ConsoleParts } from "../server/internals.js";

export interface Waiting {
  inbox: number;
  approvals: number;
  unknown: number;
  webhooks: number;
  /** The inbox's open items, by built-in. */
  kinds: Map<string, number>;
}

/** What makes inbox rows one item: the repeats of a question share a topic. */
export const INBOX_ITEM = sql<string>`coalesce(topic, call_id)`;

export function hasWebhook(tool: ResolvedTool | undefined): boolean {
  return typeof tool?.run === "object" && "webhook" in tool.run;
}

/** The webhooks that have failed, and those that nothing will try, since their tool is gone. */
export function stuckWebhooks({ store, gate }: ConsoleParts) {
  const served = gate.manifest.tools.filter(hasWebhook).map(({ name }) => name);
  return store.db
    .selectFrom("callgate_outbox")
    .$if(served.length > 0, (query) =>
      query.where((row) => row("error", "is not", null).or("tool", "not in", served)),
    );
}

export async function countWaiting(runtime: ConsoleParts): Promise<Waiting> {
  const { db } = runtime.store;
  const count = db.fn.countAll<number>().as("count");
  const inbox = await db
    .selectFrom("callgate_inbox")
    .select(["kind", db.fn.count<number>(INBOX_ITEM).distinct().as("count")])
    .where("handled_at", "is", null)
    .groupBy("kind")
    .execute();
  const calls = await db
    .selectFrom("callgate_calls")
    .select(["staff_queue", count])
    .where("staff_queue", "is not", null)
    .groupBy("staff_queue")
    .execute();
  const webhooks = await stuckWebhooks(runtime).select(count).executeTakeFirstOrThrow();

  const queued = (status: string) => calls.find((row) => row.staff_queue === status)?.count ?? 0;
  return {
    inbox: inbox.reduce((total, row) => total + row.count, 0),
    approvals: queued("needs_confirmation"),
    unknown: queued("unknown"),
    webhooks: webhooks.count,
    kinds: new Map(inbox.map((row) => [row.kind, row.count])),
  };
}
