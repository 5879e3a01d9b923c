// Background upkeep. Every instance does it, and each step is safe beside another instance's.
import { setTimeout as sleep } from "node:timers/promises";
import { FIXED, PERIODS } from "./config/limits.js";
import type { CarrierParts } from "./internals.js";
import { lastRemoval, prune, retentionStart } from "./journal/retention.js";
import type { Plugin } from "./plugins/plugin.js";
import { readClock, redate } from "./store/clock.js";
import { forgetHolds, readSeq } from "./store/holds.js";

interface Needs extends CarrierParts {
  plugins: Plugin[];
  retentionDays: number;
}

export class Maintenance {
  readonly #needs: Needs;
  /** The last removal whose text is known to have left the database's files. */
  #scrubbed: string | undefined;
  /** The journal's last `seq` when retention last ran. Holds released by then are of no more use. */
  #lastSeq: number | undefined;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  /** Runs until the endpoint closes, without keeping the process alive. */
  async keepUp(): Promise<void> {
    await Promise.all([
      this.#every(FIXED.sweepMs, () => this.#sweep()),
      this.#every(FIXED.retentionSweepMs, () => this.#applyRetention()),
    ]);
  }

  /** Does all that is due now, for a host where no timer can be relied on. */
  async runOnce(): Promise<void> {
    await this.#sweep();
    await Promise.all(this.#needs.plugins.map((plugin) => plugin.flush?.()));
    await this.#applyRetention();
  }

  async #every(periodMs: number, step: () => Promise<void>): Promise<void> {
    const { closing, report } = this.#needs;
    while (!closing.aborted) {
      await step().catch((error) => report(error, "maintenance"));
      // The sleep rejects only on closing, which ends the loop.
      await sleep(periodMs, undefined, { signal: closing, ref: false }).catch(() => {});
    }
  }

  /** Now, or the time before the clock leapt (store/clock.ts). */
  async #trustedTime(): Promise<number> {
    const { store, report } = this.#needs;
    const { time, hasLeapt } = await store.write(({ db }) => readClock(db));
    if (hasLeapt) {
      const [before, now] = [time, Date.now()].map((each) => new Date(each).toISOString());
      const message =
        `The clock says ${now}, and this database was last used at ${before}. In case the clock ` +
        `is wrong, nothing more is deleted for ${FIXED.clockDoubtMs / PERIODS.day} days.`;
      report(new Error(message), "maintenance");
    }
    return time;
  }

  async #sweep(): Promise<void> {
    const { store, calls } = this.#needs;
    const time = await this.#trustedTime();
    // This journals the counts of refusals, so it comes before their counters go.
    await calls.sweep(time);
    await store.write(async ({ db }) => {
      for (const table of ["callgate_counters", "callgate_staff_sessions"] as const) {
        await db.deleteFrom(table).where("expires_at", "<=", time).execute();
      }
    });

    // Erased text stays in SQLite's files while another process reads them, so this tries again.
    const removal = await lastRemoval(store.db);
    if (removal !== this.#scrubbed && (await store.scrub({ wait: false }))) {
      this.#scrubbed = removal;
    }
  }

  async #applyRetention(): Promise<void> {
    const { store, sessions, plugins, retentionDays, closing } = this.#needs;
    const time = await this.#trustedTime();
    await store.write(({ db }) => redate(db));
    await store.write(async ({ db }) => {
      const seq = await readSeq(db);
      await forgetHolds(db, this.#lastSeq ?? seq);
      this.#lastSeq = seq;
    });
    await sessions.deleteExpired(time);
    for (const plugin of plugins) {
      await plugin.tidy?.();
    }
    await prune(store, retentionStart(retentionDays, time), closing);
  }
}
