// Background upkeep. Every instance does it, and each step is safe beside another instance's.
import { setTimeout as sleep } from "node:timers/promises";
import type { Calls } from "./calls/calls.js";
import { FIXED } from "./config/limits.js";
import type { Report } from "./config/report.js";
import { retentionStart } from "./journal/journal.js";
import { prune } from "./journal/removal.js";
import type { Plugin } from "./plugins/plugin.js";
import type { Sessions } from "./sessions/sessions.js";
import type { Store } from "./store/store.js";

interface Needs {
  store: Store;
  calls: Calls;
  sessions: Sessions;
  plugins: Plugin[];
  retentionDays: number;
  report: Report;
  closing: AbortSignal;
}

async function sweep({ store, calls }: Needs): Promise<void> {
  // Counts of refusals are journaled before their counters go, so the time is read first.
  const now = Date.now();
  await calls.sweep();
  await store.write(async ({ db }) => {
    for (const table of ["callgate_counters", "callgate_staff_sessions"] as const) {
      await db.deleteFrom(table).where("expires_at", "<=", now).execute();
    }
  });
}

async function applyRetention(needs: Needs): Promise<void> {
  await needs.sessions.deleteExpired();
  for (const plugin of needs.plugins) {
    await plugin.tidy?.();
  }
  await prune(needs.store, retentionStart(needs.retentionDays), needs.closing);
}

async function every(
  needs: Needs,
  periodMs: number,
  step: (needs: Needs) => Promise<void>,
): Promise<void> {
  const { closing, report } = needs;
  while (!closing.aborted) {
    await step(needs).catch((error) => report(error, "maintenance"));
    // It rejects only on closing, which the loop sees.
    await sleep(periodMs, undefined, { signal: closing, ref: false }).catch(() => {});
  }
}

/** Runs until the endpoint closes, without keeping the process alive. */
export async function maintain(needs: Needs): Promise<void> {
  await Promise.all([
    every(needs, FIXED.sweepMs, sweep),
    every(needs, FIXED.retentionSweepMs, applyRetention),
  ]);
}
