// Background upkeep. Every instance does it, and each step is safe beside another instance's.
import { setTimeout as sleep } from "node:timers/promises";
import { lapseOverdue } from "./calls/lapse.js";
import { journalOverflow } from "./calls/refusals.js";
import { DEFAULT_RETENTION_DAYS, FIXED } from "./config/limits.js";
import { retentionStart } from "./journal/journal.js";
import { prune } from "./journal/removal.js";
import { forgetEndedSessions } from "./plugins/builtins/facts.js";
import type { Runtime } from "./runtime.js";

async function sweep({ store }: Runtime): Promise<void> {
  await lapseOverdue(store);
  await store.write(async (transaction) => {
    const now = Date.now();
    await journalOverflow(transaction, now);
    const tables = ["callgate_counters", "callgate_leases", "callgate_staff_sessions"] as const;
    for (const table of tables) {
      await transaction.db.deleteFrom(table).where("expires_at", "<=", now).execute();
    }
  });
}

async function applyRetention({ store, options, closing }: Runtime): Promise<void> {
  await store.write(async ({ db }) => {
    await db.deleteFrom("callgate_sessions").where("expires_at", "<=", Date.now()).execute();
    await forgetEndedSessions(db);
  });
  await prune(store, retentionStart(options.retentionDays ?? DEFAULT_RETENTION_DAYS), closing);
}

async function every(
  runtime: Runtime,
  periodMs: number,
  step: (runtime: Runtime) => Promise<void>,
): Promise<void> {
  const { closing } = runtime;
  while (!closing.aborted) {
    await step(runtime).catch((error) => runtime.report(error, "maintenance"));
    // It rejects only on closing, which the loop sees.
    await sleep(periodMs, undefined, { signal: closing, ref: false }).catch(() => {});
  }
}

/** Runs until the endpoint closes, without keeping the process alive. */
export async function maintain(runtime: Runtime): Promise<void> {
  await Promise.all([
    every(runtime, FIXED.sweepMs, sweep),
    every(runtime, FIXED.retentionSweepMs, applyRetention),
  ]);
}
